//! Enters and exits, and changes of state that code asks for.

use proptest::prelude::*;

use crate::hero::Hero;

const FIGHTER: &str = "
triggers: [swing, hurt]
layers:
  any: { to: flinch, if: hurt, blend: 0.2s, to_self: true, ordered: false }
  states:
    idle: { transitions: { to: slash, if: swing, blend: 0.5s, interrupt: next } }
    slash:
      enter: emit whoosh
      exit: emit sheathe
      transitions: [{ to: slash, if: swing, blend: 0.3s }, { to: idle, exit_time: 0.3 }]
    flinch: { transitions: { to: idle, exit_time: 1, blend: 0.2s } }";

#[test]
fn enter_comes_as_a_transition_starts_and_exit_as_it_completes() {
    let mut hero = Hero::new(&FIGHTER.replace("interrupt: next", "interrupt: none"));
    assert_eq!(hero.news(), ["enter idle"]);
    hero.fire(&["swing"]);
    hero.tick(4);
    assert_eq!(hero.news(), ["0.5s to slash", "enter slash", "emit whoosh"]);
    hero.tick(1);
    assert_eq!(hero.news(), ["exit idle"]);
}

#[test]
fn a_dropped_next_state_exits_at_once() {
    let mut hero = Hero::new(FIGHTER);
    hero.fire(&["swing"]);
    hero.news();
    hero.fire(&["hurt"]);
    assert_eq!(hero.news(), ["emit sheathe", "exit slash", "0.2s to flinch, not slash", "enter flinch"]);
}

#[test]
fn play_cuts_to_a_state_whose_transitions_then_apply() {
    let mut hero = Hero::new(FIGHTER);
    hero.fire(&["swing"]);
    hero.news();
    hero.runtime.play(hero.id, "base", "flinch").unwrap();
    assert_eq!(hero.news(), ["exit idle", "emit sheathe", "exit slash", "enter flinch"]);
    assert_eq!([hero.shown(), hero.tick(9), hero.tick(1)], ["flinch", "flinch", "flinch > idle"]);
}

#[test]
fn a_cross_fade_wakes_a_sleeping_animator() {
    let mut hero = Hero::new(FIGHTER);
    hero.tick(5);
    hero.fade("flinch", 300);
    assert_eq!([hero.shown(), hero.tick(2), hero.tick(1)], ["idle > flinch", "idle > flinch", "flinch"]);
}

const STATES: [&str; 3] = ["idle", "slash", "flinch"];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_enter_has_exactly_one_exit(pokes in prop::collection::vec((0..5u8, 0..STATES.len()), 0..40)) {
        let mut hero = Hero::new(FIGHTER);
        for (what, which) in pokes {
            match what {
                0 => hero.runtime.play(hero.id, "base", STATES[which]).unwrap(),
                1 => hero.fade(STATES[which], which as u64 * 200),
                2 => _ = hero.tick(which as u32 * 3),
                _ => _ = hero.fire(&[["swing", "hurt"][which % 2]]),
            }
        }
        hero.runtime.despawn(hero.id).unwrap();
        let news = hero.news();
        for state in STATES {
            let mut playing = 0;
            for line in &news {
                playing += i32::from(*line == format!("enter {state}")) - i32::from(*line == format!("exit {state}"));
                prop_assert!((0..=2).contains(&playing));
            }
            prop_assert_eq!(playing, 0);
        }
    }
}
