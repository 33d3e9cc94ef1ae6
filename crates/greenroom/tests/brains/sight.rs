//! Seeing.

use crate::support::problems;
use crate::yard::{Yard, watch, watch_with};

#[test]
fn what_it_sees_steers_the_brain_in_the_same_tick() {
    watch(
        "{}",
        r#"place ann 0 0 -5
        tick 2
        expect guard.sees(ann) and guard.alert == "unaware" and guard.target == none
        tick
        expect guard.alert == "suspicious" and guard.brain.state == "investigate"
        expect guard.target == ann and guard.place == vec3(0, 0, -5)
        tick 3
        expect guard.brain.state == "search"
        tick 3
        expect guard.brain.state == "combat""#,
    );
}

#[test]
fn a_target_is_gained_in_the_inner_cone_and_lost_outside_the_outer() {
    watch(
        "{ sight: { range: 10, lose_range: 14, angle: 60, lose_angle: 100 } }",
        "place ann 0 0 -11
        place bob 5 0 -5
        tick
        expect not guard.sees(ann) and not guard.sees(bob)
        place ann 0 0 -10
        place bob 2 0 -5
        tick
        place ann 0 0 -14
        place bob 5 0 -5
        tick
        expect guard.sees(ann) and guard.sees(bob)
        place ann 0 0 -14.1
        place bob 7 0 -5
        tick
        expect not guard.sees(ann) and not guard.sees(bob)",
    );
}

#[test]
fn a_guard_at_the_edge_of_sight_does_not_flicker() {
    let mut yard = Yard::new("{ sight: { range: 10, gain: 100 }, suspicion: { decay: 100 } }");
    let mut entered = Vec::new();
    for z in [-9.99, -10.01].repeat(50) {
        yard.put(yard.ann, 0.0, z);
        entered.extend(yard.tick(1));
    }
    assert_eq!(entered, ["combat"]);
}

#[test]
fn a_sleeping_guard_sees_what_it_turns_to_and_what_spawns() {
    watch(
        "{}",
        "place ann 0 0 5
        wait 1s
        expect not guard.sees(ann)
        place guard 0 0 0 heading=180
        tick
        expect guard.sees(ann)
        place guard 500 0 0
        wait 30s
        spawn cat player at=[500, 0, 3]
        tick
        expect guard.sees(cat)",
    );
}

#[test]
fn the_host_answers_for_the_line_of_sight() {
    watch(
        "{}",
        "answer line_of_sight false
        answer line_of_sight bob guard true
        place ann 0 0 -5
        place bob 0 0 -5
        wait 1s
        expect not guard.sees(ann) and guard.sees(bob)
        answer line_of_sight true
        answer line_of_sight bob false
        tick
        expect guard.sees(ann) and not guard.sees(bob)",
    );
}

#[test]
fn visibility_scales_the_gain_and_none_hides() {
    watch(
        "{}",
        "set ann.visibility = 0.5
        set bob.visibility = 0
        place ann 0 0 -5
        place bob 0 0 -5
        wait 1s
        expect guard.suspicion(ann) == 0.5 and not guard.sees(bob)
        set bob.visibility = 1
        tick
        expect guard.sees(bob)",
    );
}

#[test]
fn targets_are_chosen_by_tag() {
    watch_with(
        &[("guard.brain.yaml", "senses: { targets: [rat, cat] }")],
        "tom: { tags: [cat], at: [0, 0, -3] }",
        "place ann 0 0 -2
        wait 1s
        expect guard.target == tom and not guard.sees(ann)",
    );
}

#[test]
fn a_paused_guard_sees_nothing_until_it_resumes() {
    watch(
        "{}",
        "pause guard
        place ann 0 0 -5
        wait 5s
        expect not guard.sees(ann)
        resume guard
        wait 0.5s
        expect guard.suspicion(ann) == 0.5",
    );
}

#[test]
fn each_mistake_in_senses_gets_one_diagnostic_with_a_hint() {
    for (senses, code, hint) in [
        ("{ sihgt: {} }", "E005", "`sight`"),
        ("{ sight: 12 }", "E007", "a map"),
        ("{ sight: { angle: 400 } }", "E007", "from 0 to 360"),
        ("{ sight: { range: 10, lose_range: 8 } }", "E011", "at least 10"),
        ("{ suspicion: { alert: { rise: 0.4 } } }", "E011", "lower `fall`"),
        ("{ suspicion: { alert: { rise: 0.95 } } }", "E011", "`rise: 0.95`"),
        ("{ every: 2 }", "E007", "`2s`"),
        ("{}\nstates: { idle: { enter: noise loudnes=2 } }", "E008", "`loudness`"),
    ] {
        let found = problems(&[("guard.brain.yaml", &format!("senses: {senses}"))]);
        let [only] = &found[..] else { panic!("{senses}\n{found}") };
        assert!(only.code() == code && only.help().is_some_and(|help| help.contains(hint)), "{found}");
    }
}
