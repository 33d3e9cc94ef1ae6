//! Suspicion, memory and the choice of a target.

use crate::yard::{Yard, watch};

#[test]
fn levels_fall_lower_than_they_rise_and_the_last_known_place_is_kept() {
    watch(
        "{ suspicion: { decay: 0.1 } }",
        r#"place ann 0 0 -5
        wait 2s
        place ann 0 0 50
        wait 2.9s
        expect guard.alert == "combat"
        tick
        expect guard.brain.state == "search" and guard.target == ann and guard.place == vec3(0, 0, -5)
        wait 2.9s
        expect guard.alert == "alert"
        tick
        expect guard.alert == "suspicious"
        wait 3s
        expect guard.alert == "unaware" and guard.target == none and guard.brain.state == "idle""#,
    );
}

#[test]
fn a_guard_at_a_threshold_of_suspicion_does_not_flicker() {
    let mut yard = Yard::new("{ suspicion: { decay: 1 } }");
    yard.put(yard.ann, 0.0, -5.0);
    let mut entered = yard.tick(3);
    for z in [50.0, -5.0].repeat(30) {
        yard.put(yard.ann, 0.0, z);
        entered.extend(yard.tick(1));
    }
    assert_eq!(entered, ["investigate"]);
}

/// What the guard makes of one visit, every half second.
fn story(senses: &str, rate: u32, is_kept_awake: bool) -> Vec<String> {
    let mut yard = Yard { rate, ..Yard::new(senses) };
    let half_second = |half: u32| {
        match half {
            3 => yard.put(yard.ann, 0.0, -5.0),
            7 => yard.put(yard.ann, 0.0, 50.0),
            9 => yard.runtime.noise(Some(yard.ann), [1.0, 0.0, 1.0], 1.0).unwrap(),
            50 => yard.runtime.noise(None, [1.0, 0.0, 1.0], 1.0).unwrap(),
            _ => {}
        }
        for tick in 0..rate / 2 {
            if is_kept_awake {
                yard.runtime.set(yard.guard, "can_flee", tick % 2 == 0).unwrap();
            }
            yard.tick(1);
        }
        format!("{:?} {:?}", yard.suspicion(), yard.alert())
    };
    (0..80).map(half_second).collect()
}

#[test]
fn neither_the_tick_rate_nor_sleep_changes_the_result() {
    for senses in ["{ sight: { gain: 0.37 } }", "{ sight: { gain: 0.37 }, every: 130ms }"] {
        let usual = story(senses, 60, false);
        assert!(usual.iter().any(|line| line.contains("alert")));
        for (rate, is_kept_awake) in [(10, false), (64, false), (144, false), (60, true)] {
            assert_eq!(story(senses, rate, is_kept_awake), usual, "{senses} at {rate}");
        }
    }
}

#[test]
fn suspicion_follows_the_guards_own_pace() {
    watch(
        "{ suspicion: { decay: 0.1 } }",
        r#"set guard.time_scale = 0.5
        place ann 0 0 -5
        wait 1s
        expect guard.suspicion(ann) == 0.5
        set guard.time_scale = 2
        place ann 0 0 50
        wait 1.9s
        expect guard.alert == "suspicious"
        tick
        expect guard.alert == "unaware""#,
    );
}

#[test]
fn the_target_changes_only_by_a_margin() {
    watch(
        "{ suspicion: { decay: 0.1, switch_margin: 0.25 } }",
        "place ann 0 0 -5
        tick
        place bob 0 0 -2
        wait 2s
        place ann 0 0 50
        wait 2.5s
        expect guard.target == ann
        tick
        expect guard.target == bob and guard.place == vec3(0, 0, -2)",
    );
}

#[test]
fn the_dead_and_the_departed_are_forgotten_wherever_they_are() {
    watch(
        "{ suspicion: { decay: 0 } }",
        r#"place ann 0 0 -5
        place bob 0 0 -5
        wait 1s
        place ann 0 0 500
        place bob 0 0 500
        wait 5s
        set ann.health = 0
        tick
        expect guard.target == bob and guard.suspicion(ann) == 0
        despawn bob
        place ann 0 0 -5
        tick 2
        expect guard.alert == "unaware" and guard.brain.state == "idle" and not guard.sees(ann)"#,
    );
}

#[test]
fn what_the_game_writes_stands_until_the_senses_have_news() {
    watch(
        "{}",
        r#"set guard.alert = combat
        set guard.target = bob
        answer line_of_sight false
        place ann 0 0 -5
        wait 1s
        expect guard.alert == "combat" and guard.target == bob"#,
    );
}

#[test]
fn a_reset_forgets_everything_and_looks_again() {
    let mut yard = Yard::new("{}");
    yard.put(yard.ann, 0.0, -5.0);
    yard.tick(10);
    yard.runtime.reset_brain(yard.guard).unwrap();
    assert_eq!(yard.suspicion(), 0.0);
    assert_eq!(yard.tick(3), ["investigate"]);
}
