use greenroom::{EffectKind, Fields, Role, Time};

use crate::game::Game;

fn with_stages(stages: &str) -> Game {
    Game::new(&[("base", &format!("{{ base: true, stages: [{stages}] }}"))])
}

#[test]
fn stages_run_one_at_a_time_in_chain_order_and_empty_entries_are_skipped() {
    let mut game = Game::new(&[
        ("base", "{ base: true, stages: [~, { name: Boot, task: boot }, {}] }"),
        ("mode", "{ parent: base, stages: [map, { name: Fade, duration: 0.2s }] }"),
    ]);
    let progress =
        |game: &Game| game.experience().stage().map(|stage| (stage.name.as_str(), stage.index, stage.total));
    assert_eq!(game.state(), "none");
    assert!(game.set_experience("mode"));
    assert_eq!((game.state(), progress(&game)), ("resolving", None));
    game.tick();
    assert_eq!(
        (game.state(), game.running(), progress(&game)),
        ("loading", vec!["boot"], Some(("Boot", 0, 3)))
    );
    assert_eq!((game.experience().requested(), game.current()), (Some("mode".into()), None));
    assert!(game.experience().includes("base") && !game.experience().includes("menu"));
    game.finish_task("boot");
    assert_eq!((game.running(), progress(&game)), (vec!["map"], Some(("map", 1, 3))));
    game.finish_task("map");
    game.tick();
    assert_eq!(progress(&game), Some(("Fade", 2, 3)));
    game.tick();
    assert_eq!((game.state(), game.current(), progress(&game)), ("ready", Some("mode"), None));
    assert_eq!(game.log_of(&["state"]), ["state resolving", "state loading", "state ready"]);
}

#[test]
fn the_stage_delay_comes_before_each_stage() {
    let mut game = with_stages("a, b");
    game.set_stage_delay(Time::SECOND);
    game.ask("base");
    for task in ["a", "b"] {
        game.tick_for(999);
        assert!(game.running().is_empty());
        assert_eq!(game.experience().stage().unwrap().name, task);
        game.tick_for(1);
        game.finish_task(task);
    }
    assert_eq!(game.state(), "ready");
}

#[test]
fn a_machine_runs_only_the_stages_of_its_role() {
    for (role, expected) in [
        (Role::Standalone, "any rule show"),
        (Role::ListenHost, "any rule show"),
        (Role::DedicatedServer, "any rule"),
        (Role::Client, "any show"),
    ] {
        let mut game =
            with_stages("{ name: any }, { name: rule, on: authority }, { name: show, on: player }");
        game.set_role(role);
        game.ask("base");
        assert_eq!(game.log_of(&["begin"]).join(" ").replace("begin ", ""), expected);
        game.clear_experience();
        assert_eq!(game.log_of(&["undo"]).len(), expected.split(' ').count());
    }
}

#[test]
fn a_games_own_stage_gets_its_arguments_and_its_undo_names_the_same_task() {
    let mut game = with_stages("{ task: weather, with: { kind: fog, density: 0.5 } }");
    game.ask("base");
    let started = game.tasks()[0].clone();
    assert_eq!((started.actor, started.args), (None, Fields::new().with("kind", "fog").with("density", 0.5)));
    game.finish_task("weather");
    game.clear_experience();
    let undone =
        |effect: &_| matches!(effect, EffectKind::StageUndone { task, .. } if *task == Some(started.id));
    assert!(game.effects().iter().any(undone));
}

#[test]
fn a_failure_undoes_each_stage_that_began_in_reverse() {
    let mut game = with_stages("a, b, c");
    game.ask("base");
    game.finish_task("a");
    game.log();
    game.fail_task("b");
    assert_eq!(game.log(), ["state deactivating", "undo b", "undo a", "state failed", "failed base"]);
    assert_eq!((game.failure(), game.chain().as_str()), ("the stage `b` of `base` failed: no disk", ""));
    game.activate("base");
}

#[test]
fn a_timeout_cancels_the_task_and_its_late_result_is_ignored() {
    let mut game = with_stages("{ task: a, timeout: 1s }");
    game.ask("base");
    let late = game.task("a");
    game.tick_for(999);
    assert_eq!(game.state(), "loading");
    game.tick_for(1);
    assert_eq!(game.log_of(&["cancel", "undo", "failed"]), ["cancel a", "undo a", "failed base"]);
    assert!(game.failure().ends_with("timed out"));
    game.ask("base");
    game.finish(late, Fields::new());
    game.tick();
    assert_eq!((game.state(), game.running()), ("loading", vec!["a"]));
}

#[test]
fn a_duration_races_its_timeout_the_same_at_any_tick_rate() {
    for (duration, state) in [("1s", "ready"), ("2s", "failed")] {
        let mut game = with_stages(&format!("{{ duration: {duration}, timeout: 1s }}"));
        game.ask("base");
        game.tick_for(5000);
        assert_eq!(game.state(), state);
    }
}

#[test]
fn an_undo_task_is_waited_for_and_may_fail() {
    let mut game = with_stages("{ task: a, undo: un_a }, { task: b, undo: un_b }");
    game.ask("base");
    game.finish_task("a");
    game.fail_task("b");
    assert_eq!((game.state(), game.running()), ("deactivating", vec!["un_b"]));
    game.fail_task("un_b");
    assert_eq!((game.running(), game.log_of(&["warning"]).len()), (vec!["un_a"], 1));
    game.finish_task("un_a");
    assert_eq!(game.state(), "failed");
}

#[test]
fn a_timeout_bounds_the_undo_too_and_the_rest_are_still_undone() {
    let mut game = with_stages("{ task: a, undo: un_a }, { task: b, undo: un_b, timeout: 1s }");
    game.activate("base");
    game.tick_for(5000);
    game.clear_experience();
    game.tick_for(999);
    assert_eq!(game.running(), ["un_b"]);
    game.tick_for(1);
    assert_eq!(
        game.log_of(&["cancel", "warning"]),
        ["cancel un_b", "warning undoing the stage `b` timed out"]
    );
    game.tick_for(5000);
    game.finish_task("un_a");
    assert_eq!(game.state(), "none");
}

#[test]
fn loading_goes_on_while_the_game_is_paused() {
    let mut game = with_stages("0.1s");
    game.set_game_paused(true);
    game.ask("base");
    game.tick();
    assert_eq!(game.state(), "ready");
}
