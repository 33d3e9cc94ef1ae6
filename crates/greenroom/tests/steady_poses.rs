//! Posing allocates nothing. The allocator counts all threads, so this program has one test.
#![cfg(feature = "gltf")]

#[path = "poses/gltf.rs"]
mod gltf;
#[path = "poses/puppet.rs"]
mod puppet;
#[path = "poses/stage.rs"]
mod stage;

use std::alloc::System;
use std::hint::black_box;

use greenroom::pose::Matrix;
use greenroom::{Effects, Time};
use stage::{Dice, Stage};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const ANIMATOR: &str = "
root_motion: hips
triggers: [a, b]
layers:
  - any: [{ to: a, if: a, blend: 1s, inertial: true }, { to: b, if: b, blend: 1s }]
    states:
      a: { clip: rise }
      b: { tree: { type: 1d, by: 0.5, children: [{ clip: sink, at: 0 }, { clip: two, at: 1 }] } }
  - { name: top, mode: additive, mask: upper, states: { a: { clip: rise }, b: {} } }
";

#[test]
fn poses_matrices_and_root_motion_allocate_nothing_through_any_number_of_interruptions() {
    let mut stage = puppet::stage(ANIMATOR);
    let (mut pose, mut matrices) = (stage.pose(), [Matrix::IDENTITY; 5]);
    let (Stage { mut runtime, actor, mut poser }, mut dice, mut effects) = (stage, Dice(8), Effects::new());
    let mut play = |ticks| {
        for _ in 0..ticks {
            runtime.trigger(actor, dice.pick(&["a", "b"])).unwrap();
            runtime.cross_fade(actor, "top", dice.pick(&["a", "b"]), Time::SECOND).unwrap();
            runtime.tick(Time::per_second(60), &(), &mut effects);
            effects.drain().for_each(drop);
            let view = runtime.animator(actor).unwrap();
            if dice.below(4) > 0 {
                poser.pose(view, Time::from_millis(5), &mut pose).unwrap();
            }
            pose.to_model(view.skeleton().unwrap(), &mut matrices);
            black_box(view.root_motion());
        }
    };
    play(50);
    let region = Region::new(ALLOCATOR);
    play(1_000);
    let change = region.change();
    assert_eq!(change.allocations + change.reallocations, 0);
}
