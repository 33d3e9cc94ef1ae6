//! The commands of a scenario.

use greenroom::scenario::{LineKind, Report};

use crate::support::scenario;
use crate::{assert_one, check_steps, lines, passes, script};

pub(crate) const FILES: [(&str, &str); 8] = [
    (
        "door.chart.yaml",
        "
vars: { knocks: 0, by: { type: actor }, word: none, spot: [0, 0, 0] }
events: { knock: { times: int, by: actor, word: name } }
states:
  shut:
    machines: bell
    on:
      knock: { do: [knocks += event.times, by = event.by, word = event.word] }
      push: open
  open:
    enter: emit creak
    after: { 1s: shut }
    states: { ajar: {} }",
    ),
    ("bell.chart.yaml", "vars: { rings: 0 }\nstates: { still: { on: { knock: { do: rings += 1 } } } }"),
    ("guard.brain.yaml", "states: { patrol: { min_time: 1s } }"),
    (
        "guard.animator.yaml",
        "
triggers: [wave, hurt]
layers:
  - any: [{ to: flinch, if: hurt, blend: 1s }]
    states: { idle: { transitions: [{ to: waving, if: wave, blend: 0.4s }] }, waving: {}, flinch: {} }",
    ),
    (
        "lever.object.yaml",
        "
state: up
hold: 0.2s
sides: [{ actions: [{ state: up, task: pull, then: down }, { state: down, then: up }] }]",
    ),
    ("player.actor.yaml", "vars: { keys: 0 }\ninteractor: {}"),
    ("base.experience.yaml", "base: true\nchildren: [arena]"),
    ("arena.experience.yaml", "title: Arena"),
];

pub(crate) const ACTORS: &str = "door: { charts: door }, guard: { brain: guard, animator: guard }, \
                                 lever: { object: lever }, hero: { from: player, at: [0, 0, 1] }";

#[track_caller]
pub(crate) fn play(steps: &str) -> Report {
    passes(&FILES, ACTORS, steps)
}

#[test]
fn only_tick_and_wait_advance_time_and_wait_rounds_up() {
    let ticks = |steps: &str| play(&format!("{steps} \n expect true")).timeline().last().unwrap().tick;
    assert_eq!(ticks("send door push \n set door.knocks = 1 \n press hero \n expect door.in(shut)"), 0);
    assert_eq!([ticks("tick"), ticks("tick 3"), ticks("tick 0")], [1, 3, 0]);
    assert_eq!([ticks("wait 0.3s"), ticks("wait 0.31s"), ticks("wait 1ms"), ticks("wait 0s")], [3, 4, 1, 0]);
}

#[test]
fn send_carries_fields_of_any_type() {
    play(
        "send door knock times=1 + 2 by=hero word='hello' \n tick \n expect door.knocks == 3 and door.by == hero",
    );
    play("send door knock word=hello times=-1 \n tick \n expect door.word == 'hello' and door.knocks == -1");
}

#[test]
fn send_takes_each_option() {
    let counts = |sends: &str, knocks: u8, rings: u8| {
        play(&format!("{sends} \n tick \n expect door.knocks == {knocks} and door.rings == {rings}"))
    };
    counts("send door knock times=1 \n send door knock times=2 queue=all", 3, 2);
    counts("send door knock times=1 \n send door knock times=2 queue=keep_first", 1, 1);
    counts("send door knock times=1 \n send door knock queue=keep_last times=2", 2, 1);
    counts("send door knock times=1 expire=50ms", 0, 0);
    counts("send door knock times=1 expire=0.1 s", 1, 1);
    counts("send door knock times=1 handlers=false", 0, 0);
    counts("send door knock times=1 submachines=false", 1, 0);
    counts("send door/shut knock times=1", 1, 1);
    counts("send door/shut knock times=1 scope=state", 0, 1);
}

#[test]
fn set_takes_any_expression() {
    play(
        "set hero.keys = 2
         set door.knocks = hero.keys * 2
         set door.knocks+=1
         set door.spot = [1, 2, 3]
         set door.word = open-sesame
         set guard.health = 1
         expect door.knocks == 5 and door.spot.y == 2 and door.word == 'open-sesame'
         set door.word = guard.brain.state
         expect door.word == 'idle'",
    );
}

#[test]
fn pauses_stop_one_actor_or_the_game() {
    for (pause, resume) in [
        ("pause door", "resume door"),
        ("pause door cut scene", "resume door cut scene"),
        ("pause", "resume"),
    ] {
        play(&format!(
            "{pause} \n send door push \n tick \n expect door.in(shut) and door.paused
             {resume} \n tick \n expect door.in(open)"
        ));
    }
}

#[test]
fn spawn_brings_in_an_actor_and_despawn_removes_it() {
    play("spawn ann player keys=2 \n spawn bob from=player \n expect ann.keys == 2 and bob.keys == 0");
    play("spawn player \n expect player.keys == 0");
    play("spawn gate chart=door brain=guard \n expect gate.in(shut) and gate.brain.state == 'idle'");
    play("spawn ann at=[0, 0, -2] from=player keys=1 heading=180 \n tick \n expect ann.focus == lever");
    play(
        "set door.knocks = 1 \n despawn door \n expect not exists(door) \n spawn door \n expect door.knocks == 0",
    );
}

#[test]
fn request_force_lock_and_unlock_are_answered_at_once() {
    play(
        "lock guard cut scene
         request guard patrol
         expect guard.brain.answer == 'narrative'
         unlock guard cut scene
         request guard patrol
         expect guard.brain.answer == 'entered'
         request guard investigate
         expect guard.brain.answer == 'queued'
         request guard combat priority=critical
         expect guard.brain.state == 'combat'
         force guard idle
         expect guard.brain.state == 'idle'
         request guard stunned duration=0.3s
         wait 0.5s
         expect guard.brain.state != 'stunned'",
    );
}

#[test]
fn place_keeps_the_heading_unless_it_is_given() {
    play(
        "place hero 0 0 -1.5
         tick
         expect hero.focus == none
         place hero 0 0 -1.5 heading=-180
         place hero 0 0 -2
         tick
         expect hero.focus == lever and distance(hero, [0, 0, 0]) == 2",
    );
}

#[test]
fn a_refusal_shows_in_the_timeline_and_the_scenario_goes_on() {
    for steps in [
        "request guard search",
        "place hero 0 0 50 \n press hero",
        "send door push \n tick \n send door push \n tick",
        "experience nowhere \n tick",
    ] {
        let report = play(&format!("{steps} \n expect true"));
        assert_eq!((lines(&report, LineKind::Refusal).len(), report.expectations()), (1, 1), "{report}");
    }
}

#[test]
fn what_does_not_exist_is_an_error_before_anything_runs() {
    for (step, text, likely) in [
        ("snd door push", "snd", "send"),
        ("send dor push", "dor", "door"),
        ("send door/shot push", "shot", "shut"),
        ("send door knock time=1", "time", "times"),
        ("set door.knock = 1", "door.knock", "knocks"),
        ("request guard combta", "combta", "combat"),
        ("trigger guard wav", "wav", "wave"),
        ("expect door.in(opne)", "door.in(opne)", "open"),
        ("expect hero.focus == levr", "levr", "lever"),
        ("expect hero.use.phaze == none", "hero.use.phaze", "use.phase"),
    ] {
        assert_one(&check_steps(&FILES, ACTORS, step), "E008", text, &format!("did you mean `{likely}`?"));
    }
    for step in ["request door idle", "lock door x", "trigger door wave", "press door", "release door"] {
        assert_one(&check_steps(&FILES, ACTORS, step), "E007", "door", "has no");
    }
}

#[test]
fn a_command_that_is_cut_short_says_what_it_lacks() {
    for step in [
        "send door",
        "set door",
        "set door.knocks",
        "lock guard",
        "place hero 1 2",
        "place hero 1 2 3 heading",
        "wait",
    ] {
        let found = check_steps(&FILES, ACTORS, step);
        assert!(
            matches!(&found[..], [only] if only.code() == "E009" && only.help().is_some()),
            "{step}: {found:?}"
        );
    }
}

#[test]
fn an_event_that_nothing_handles_is_a_warning() {
    assert_one(play("send door psuh \n tick").diagnostics(), "W003", "psuh", "did you mean `push`?");
}

#[test]
fn a_despawned_actor_is_an_error_when_the_step_runs() {
    let report = scenario(&FILES, &script(ACTORS, "despawn door \n send door push")).run();
    assert_one(report.diagnostics(), "E014", "send door push", "no living actor");
}
