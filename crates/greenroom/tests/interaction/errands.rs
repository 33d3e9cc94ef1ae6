//! What an AI does: naming a target, reserving it and finding one.

use crate::stage::stage;

const BED: &str = "{ hold: 0.5s, sides: [{ actions: [{ task: sleep }] }] }";

#[track_caller]
fn run(thing: &str, steps: &str) {
    stage(None, thing, &[], "", steps);
}

#[test]
fn a_named_target_need_not_be_the_focus() {
    stage(
        None,
        "priority: 5\nsides: [{ actions: [{ do: user.keys += 1 }] }]",
        &[("bed.object.yaml", BED)],
        "  bed: { object: bed }",
        r#"
  - use ann bed
  - expect ann.focus == thing and ann.use.target == bed
  - place bob 0 0 9
  - use bob bed
  - expect bob.use.refusal == "distance"
"#,
    );
}

#[test]
fn a_reservation_keeps_a_slot_through_the_walk_and_the_hold() {
    run(
        BED,
        r#"
  - place ann 0 0 30
  - reserve ann thing
  - press bob
  - expect bob.use.refusal == "in_use" and ann.use.phase == "reserved"
  - use ann thing
  - expect ann.use.refusal == "distance" and thing.object.user == ann
  - place ann 0 0 1
  - use ann thing
  - reserve bob thing
  - expect bob.use.refusal == "in_use"
  - wait 0.5s
  - finish sleep
  - tick
  - expect thing.object.users == 0
"#,
    );
}

#[test]
fn no_reservation_outlives_an_abort_or_its_lease() {
    for end in [
        "abort ann",
        "force ann stunned",
        "force ann dead",
        "despawn ann",
        "set thing.object.state = broken",
        "wait 2.1s",
        "reserve ann other",
        "use ann other",
        "use ann thing\n  - release ann",
    ] {
        let steps = format!(
            "\n  - reserve ann thing for=2s\n  - expect thing.object.users == 1\n  - {end}\n  - expect thing.object.users == 0"
        );
        stage(None, BED, &[], "  other: { object: thing }", &steps);
    }
}

#[test]
fn the_nearest_is_one_that_could_be_used() {
    stage(
        None,
        BED,
        &[],
        "  far: { object: thing, tags: [prop], at: [90, 0, 0] }\n  plain: { object: thing }",
        r#"
  - expect ann.nearest(prop) == thing
  - reserve bob thing
  - expect ann.nearest(prop) == far and bob.nearest(prop) == thing
  - set far.object.enabled = false
  - expect ann.nearest(prop) == none
"#,
    );
}

#[test]
fn the_use_action_takes_a_name_a_tag_or_a_variable() {
    stage(
        None,
        "sides: [{ actions: [{ do: user.keys += 1 }, { verb: kick, do: user.keys += 10 }] }]",
        &[(
            "ai.chart.yaml",
            "vars: { goal: { type: actor } }\nstates: { s: { on: { a: { do: use thing }, b: { do: use prop verb=kick }, c: { do: use ann goal } } } }",
        )],
        "  ogre: { from: player, charts: [ai], at: [0, 0, 1], vars: { goal: thing } }",
        r#"
  - send ogre a
  - tick 2
  - expect ogre.keys == 1
  - send ogre b
  - tick 2
  - expect ogre.keys == 11
  - send ogre c
  - tick 2
  - expect ann.keys == 1
"#,
    );
}
