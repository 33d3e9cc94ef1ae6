//! An untraced animator skips the steps in which nothing happens. A traced one skips none, and they must agree.

use greenroom::{EffectKind, Effects, Runtime, Time};
use proptest::prelude::*;

use crate::support::library;

const WALKER: &str = "
vars: { x: 0.0, pace: 1.0, shift: 0.0, tired: false }
clips:
  walk: { length: 1.3s, loop: true, events: { 0%: emit start, 25%: emit left, 75%: emit right } }
  run: { length: 0.7s, loop: true, events: { 40%: [emit stamp, tired = x > 2.5], 100%: emit end } }
  glide: { length: 2s, loop: true }
  sit: { length: 1s, events: { 50%: emit sat } }
layers:
  - name: legs
    any: [{ to: sit, if: tired and x < 1, blend: 0.1s }]
    states:
      move:
        speed: pace
        offset: shift
        tree:
          by: x
          children:
            - { clip: walk, at: 0 }
            - { clip: run, at: 1, offset: 0.3 }
            - { at: 2, tree: { by: pace, children: [{ clip: glide, at: 0 }, { clip: run, at: 1, speed: -1 }] } }
            - { clip: run, at: 3, speed: 2 }
      sit: { clip: sit, enter: tired = false, transitions: [{ to: move, if: x >= 1, exit_time: 0.6 }] }
  - { name: arms, sync: legs, weight: x - 1, motions: { move: { clip: walk } } }
";

#[test]
fn a_walker_stays_awake_while_his_pace_changes_and_then_sleeps_until_his_next_step() {
    let mut runtime = Runtime::new(library(&[("walker.animator.yaml", WALKER)]));
    let walker = runtime.spawn("walker").unwrap();
    let mut tick = |pace: f32| {
        let mut effects = Effects::new();
        runtime.set(walker, "pace", pace).unwrap();
        runtime.tick(Time::from_millis(100), &(), &mut effects);
        let is_left = |kind: &EffectKind| matches!(kind, EffectKind::Emitted { name, .. } if *name == "left");
        (runtime.awake_count(), effects.iter().any(|effect| is_left(&effect.kind)))
    };
    // The left foot lands 0.325 s into the walk.
    let ticks = [0.25, 0.75, 1.0, 1.0, 1.0, 1.0].map(&mut tick);
    assert_eq!(ticks, [(0, false), (1, false), (1, false), (0, false), (0, true), (0, false)]);
}

fn write() -> impl Strategy<Value = (&'static str, f32)> {
    let value = |low: i8, high: i8| (low..=high).prop_map(|quarters| f32::from(quarters) / 4.0);
    prop_oneof![8 => (Just("x"), value(0, 12)), 2 => (Just("pace"), value(-2, 8)), 1 => (Just("shift"), value(-6, 6))]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(32) })]

    #[test]
    fn tracing_changes_neither_the_events_nor_the_state(
        steps in prop::collection::vec((write(), prop::sample::select(vec![0, 25, 25, 25, 70, 1500])), 150),
    ) {
        let library = library(&[("walker.animator.yaml", WALKER)]);
        let [plain, traced] = [false, true].map(|is_traced| {
            let (mut runtime, mut effects) = (Runtime::new(library.clone()), Effects::new());
            let walker = runtime.spawn("walker").unwrap();
            runtime.set_tracing(is_traced);
            Vec::from_iter(steps.iter().map(|&((var, value), millis)| {
                runtime.set(walker, var, value).unwrap();
                runtime.tick(Time::from_millis(millis), &(), &mut effects);
                let news = effects.drain().filter(|effect| !matches!(effect.kind, EffectKind::Traced(_)));
                (Vec::from_iter(news), runtime.checksum())
            }))
        });
        for (plain, traced) in plain.iter().zip(&traced) {
            prop_assert_eq!(plain, traced);
        }
    }
}
