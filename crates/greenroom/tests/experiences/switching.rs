use greenroom::{Effects, Runtime, Tier, Time};

use crate::game::Game;
use crate::support;

fn in_the_menu() -> Game {
    let mut game = Game::new(&[
        ("base", "{ base: true, children: [menu, coop, slow, absent], stages: { name: core } }"),
        ("menu", "stages: [{ feature: music }, { feature: cursor }]"),
        ("coop", "stages: [{ feature: music }, map]"),
        ("slow", "stages: { task: heavy, undo: unload }"),
    ]);
    game.activate("menu");
    game
}

#[test]
fn the_whole_incoming_chain_runs_before_the_old_one_is_undone() {
    let mut game = in_the_menu();
    game.ask("coop");
    assert_eq!(game.log_of(&["begin", "undo"]), ["begin core", "begin music", "begin map"]);
    assert_eq!((game.current(), game.chain().as_str()), (Some("menu"), "base coop"));
    game.finish_task("map");
    assert_eq!(game.log_of(&["begin", "undo"]), ["undo cursor", "undo music", "undo core"]);
    assert_eq!((game.state(), game.current()), ("ready", Some("coop")));
}

#[test]
fn what_both_use_stays_up_throughout() {
    let mut game = in_the_menu();
    game.ask("coop");
    game.finish_task("map");
    assert_eq!(game.log_of(&["feature"]), ["feature -cursor"]);
    game.clear_experience();
    assert_eq!(game.log_of(&["feature"]), ["feature -music"]);
}

#[test]
fn setting_the_running_tag_restarts_it() {
    let mut game = in_the_menu();
    game.ask("menu");
    assert_eq!(
        game.log_of(&["begin", "undo", "feature"]),
        ["begin core", "begin music", "begin cursor", "undo cursor", "undo music", "undo core"]
    );
}

#[test]
fn a_request_is_refused_while_resolving_loading_or_deactivating() {
    let mut game = in_the_menu();
    let refused = |game: &mut Game, state: &str| {
        assert!(!game.set_experience("coop"));
        let warning = format!("warning `coop` is refused as busy: the experience is still {state}");
        assert_eq!(game.log_of(&["warning", "failed"]), [warning]);
    };
    game.set_experience("slow");
    refused(&mut game, "resolving");
    game.tick();
    refused(&mut game, "loading");
    game.finish_task("heavy");
    game.clear_experience();
    refused(&mut game, "deactivating");
}

#[test]
fn a_tag_that_cannot_be_activated_leaves_a_running_experience_as_it_is() {
    let mut game = in_the_menu();
    assert!(!game.set_experience("absent"));
    assert_eq!(game.log(), ["failed absent"]);
    game.ask("copo");
    assert_eq!(game.failure(), "there is no experience named `copo`; did you mean `coop`?");
    assert_eq!((game.state(), game.chain().as_str()), ("ready", "base menu"));
}

#[test]
fn with_nothing_running_it_fails_the_state() {
    let mut game = in_the_menu();
    game.clear_experience();
    game.set_experience("absent");
    assert_eq!(game.state(), "failed");
    game.clear_experience();
    assert_eq!(game.state(), "none");
}

#[test]
fn a_failed_switch_undoes_only_the_incoming_stages() {
    let mut game = in_the_menu();
    game.ask("coop");
    game.fail_task("map");
    assert_eq!(
        game.log_of(&["undo", "feature", "failed"]),
        ["undo map", "undo music", "undo core", "failed coop"]
    );
    assert_eq!((game.state(), game.chain().as_str()), ("ready", "base menu"));
    assert_eq!(game.experience().requested(), Some("menu".into()));
}

#[test]
fn clearing_during_a_switch_undoes_the_incoming_stages_first() {
    let mut game = in_the_menu();
    game.ask("coop");
    game.clear_experience();
    assert_eq!(
        game.log_of(&["cancel", "undo"]),
        ["cancel map", "undo map", "undo music", "undo core", "undo cursor", "undo music", "undo core"]
    );
    assert_eq!((game.state(), game.current(), game.chain().as_str()), ("none", None, ""));
}

#[test]
fn clearing_lets_an_undo_task_end_first() {
    let mut game = in_the_menu();
    game.ask("slow");
    game.fail_task("heavy");
    game.clear_experience();
    assert_eq!((game.running(), game.log_of(&["failed"]).len()), (vec!["unload"], 1));
    game.finish_task("unload");
    assert_eq!(game.log_of(&["undo"]), ["undo core", "undo cursor", "undo music", "undo core"]);
    assert_eq!(game.state(), "none");
}

#[test]
fn clearing_with_nothing_set_does_nothing() {
    let mut game = Game::new(&[("base", "{ base: true, default: base }")]);
    game.clear_experience();
    assert!(game.log().is_empty());
    game.tick();
    assert_eq!(game.state(), "ready");
}

#[test]
fn shutting_down_clears_without_waiting_and_tells_the_waiters() {
    let mut game = in_the_menu();
    game.activate("slow");
    game.set_experience("menu");
    let ticket = game.when_ready(Tier::Normal);
    assert_eq!(
        game.shut_down(),
        [
            &format!("{ticket} hears no"),
            "state deactivating",
            "undo heavy",
            "task unload",
            "undo core",
            "state none"
        ]
    );
}

#[test]
fn an_action_switches_with_values_and_clears() {
    let mut runtime = Runtime::new(support::library(&[
        ("base.experience.yaml", "{ base: true, children: results }"),
        ("results.experience.yaml", ""),
        (
            "match.chart.yaml",
            "
states:
  playing:
    on:
      win: { do: experience results won=true }
      quit: { do: experience clear }
",
        ),
    ]));
    let actor = runtime.spawn("match").unwrap();
    let send = |runtime: &mut Runtime, event: &str| {
        runtime.send(actor, event).unwrap();
        (0..2).for_each(|_| runtime.tick(Time::SECOND, &(), &mut Effects::new()));
    };
    send(&mut runtime, "win");
    assert_eq!(runtime.experience().current(), Some("results".into()));
    assert_eq!(runtime.experience().values().unwrap().get("won"), Some(true));
    send(&mut runtime, "quit");
    assert_eq!(runtime.experience().current(), None);
}
