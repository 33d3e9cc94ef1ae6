use greenroom::{Startup, StartupChoice};

use crate::game::Game;
use crate::support;

fn game() -> Game {
    Game::new(&[
        ("base", "{ base: true, default: menu, maps: { manor: coop }, children: [menu, coop] }"),
        ("menu", ""),
        ("coop", ""),
    ])
}

fn choice(startup: Startup) -> (&'static str, &'static str) {
    let mut game = game();
    game.set_startup(startup);
    let choice = game.startup_choice().unwrap();
    assert_eq!((game.state(), game.log().len()), ("none", 0));
    (choice.experience.as_str(), choice.source.as_str())
}

#[test]
fn the_first_source_that_names_one_wins() {
    let mut startup = Startup::new().map("cellar").developer("dev");
    assert_eq!(choice(startup.clone()), ("menu", "the base's default"));
    startup = startup.map("manor");
    assert_eq!(choice(startup.clone()), ("coop", "the map's entry"));
    startup = startup.development(true);
    assert_eq!(choice(startup.clone()), ("dev", "the developer setting"));
    startup = startup.args(["game", "-Experience=arg"]);
    assert_eq!(choice(startup.clone()), ("arg", "the command line"));
    assert_eq!(choice(startup.url("manor?Experience=url")), ("url", "the URL"));
}

#[test]
fn options_are_read_as_people_write_them() {
    for url in
        ["?experience=a%20b#top", "https://game.example/?x=1&Experience=a b", "manor?listen?Experience=a b"]
    {
        assert_eq!(choice(Startup::new().url(url)).0, "a b");
    }
    for args in [&["--experience", "x"][..], &["--experience=x"], &["-v", "-EXPERIENCE=\"x\""]] {
        assert_eq!(choice(Startup::new().args(args.iter().copied())).0, "x");
    }
    let silent =
        Startup::new().url("?Experience=&MyExperience=x").args(["experience=x", "--experience", "-v"]);
    assert_eq!(choice(silent).0, "menu");
}

#[test]
fn the_first_tick_chooses_and_says_who_chose() {
    let mut game = game();
    assert_eq!(game.state(), "none");
    game.tick();
    assert_eq!(game.log()[0], "chose menu by the base's default");
    assert_eq!(game.current(), Some("menu"));
    game.clear_experience();
    game.tick();
    assert_eq!(game.state(), "none");
}

#[test]
fn an_experience_set_before_play_wins() {
    let mut game = game();
    game.set_startup(Startup::new().url("?Experience=menu"));
    game.ask("coop");
    assert!(game.log_of(&["chose", "warning"]).is_empty());
    assert_eq!(game.current(), Some("coop"));
}

#[test]
fn an_invalid_choice_fails_and_names_its_source() {
    let mut game = game();
    game.set_startup(Startup::new().args(["-Experience=racing"]));
    game.tick();
    assert_eq!(game.state(), "failed");
    assert_eq!(game.failure(), "there is no experience named `racing` (chosen by the command line)");
}

#[test]
fn a_game_can_replace_the_choice() {
    let mut game = game();
    game.set_startup_chooser(|startup, tree| {
        tree.get("coop")
            .map(|saved| StartupChoice::new(saved.tag, "the save"))
            .or_else(|| startup.choose(tree))
    });
    game.tick();
    assert_eq!(game.log()[0], "chose coop by the save");
}

#[test]
fn with_nothing_to_choose_nothing_is_said() {
    for project in [&[][..], &[("base", "base: true")]] {
        let mut game = Game::new(project);
        game.tick();
        assert_eq!((game.state(), game.log().len()), ("none", 0));
    }
}

#[test]
fn the_choice_waits_for_the_first_actors() {
    support::play(
        &[
            ("base.experience.yaml", "{ base: true, default: base, children: coop }"),
            ("coop.experience.yaml", ""),
            ("lobby.chart.yaml", "states: { open: { enter: experience coop } }"),
        ],
        "steps: [spawn lobby, tick, expect experience.current == \"coop\"]",
    );
}
