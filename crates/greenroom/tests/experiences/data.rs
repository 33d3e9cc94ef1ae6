use greenroom::Data;

use crate::game::Game;

fn game() -> Game {
    Game::new(&[
        ("base", "{ base: true, data: { lives: 1 }, payload: { lives: 2, theme: dark } }"),
        ("mode", "{ parent: base, stages: map, payload: { lives: 4 }, data: { lives: 3 } }"),
        ("mod", "{ parent: base, extends: mode, stages: fog, data: { lives: 5 } }"),
    ])
}

fn lives(game: &Game) -> Vec<(&'static str, i64)> {
    game.experience()
        .all_data("lives")
        .map(|found| (found.by.as_str(), found.value.as_int().unwrap()))
        .collect()
}

#[test]
fn lookups_go_backwards_through_the_chain_data_before_payload() {
    let mut game = game();
    game.activate("mode");
    assert_eq!(lives(&game), [("mod", 5), ("mode", 3), ("mode", 4), ("base", 1), ("base", 2)]);
    assert_eq!(game.experience().data("lives").unwrap().by, "mod");
    assert_eq!(game.experience().data("theme").unwrap().value.as_str(), Some("dark"));
    assert_eq!(game.experience().data("score"), None);
}

#[test]
fn a_value_is_read_only_as_its_own_type_but_a_whole_number_is_a_float_too() {
    let mut game = Game::new(&[("base", "{ base: true, data: { hard: true, lives: 3, pace: 1.5 } }")]);
    game.activate("base");
    let read = |key| {
        game.experience().data(key).map(|it| (it.value.as_bool(), it.value.as_int(), it.value.as_float()))
    };
    assert_eq!(read("hard"), Some((Some(true), None, None)));
    assert_eq!(read("lives"), Some((None, Some(3), Some(3.0))));
    assert_eq!(read("pace"), Some((None, None, Some(1.5))));
}

#[test]
fn data_loads_just_before_its_stages() {
    let mut game = game();
    game.set_experience("mode");
    assert_eq!(lives(&game), []);
    game.tick();
    assert_eq!(lives(&game)[0], ("mode", 3));
    game.finish_task("map");
    assert_eq!(lives(&game)[0], ("mod", 5));
    assert_eq!(
        game.log_of(&["data", "begin"]),
        ["data +base", "data +mode", "begin map", "data +mod", "begin fog"]
    );
}

#[test]
fn shared_data_stays_loaded_through_a_switch_and_its_failure() {
    let mut game = game();
    game.activate("base");
    game.set_experience("mode");
    assert_eq!(lives(&game), [("base", 1), ("base", 2)]);
    game.tick();
    game.fail_task("map");
    assert_eq!(game.log_of(&["data"]), ["data +mode", "data -mode"]);
    assert_eq!(lives(&game), [("base", 1), ("base", 2)]);
}

#[test]
fn data_keeps_the_types_that_were_written() {
    let mut game =
        Game::new(&[("base", "{ base: true, data: { rules: { all: [true, 2, 0.5, '2', no, ~] } } }")]);
    game.activate("base");
    let text = |text: &str| Data::Text(text.into());
    let all = vec![Data::Bool(true), Data::Int(2), Data::Float(0.5), text("2"), text("no"), Data::Nothing];
    assert_eq!(game.experience().data("rules").unwrap().value.get("all"), Some(&Data::List(all)));
}
