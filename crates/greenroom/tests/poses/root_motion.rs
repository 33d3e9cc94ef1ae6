//! Movement that clips give to the game.

use greenroom::pose::RootMotion;
use greenroom::{ActorId, Runtime, Time};
use serde_json::json;

use crate::gltf::{Gltf, about};
use crate::stage::Stage;
use crate::{assert_near, yaw};

const RATES: [u32; 3] = [7, 30, 144];

/// `walk` goes 2 along +Z unevenly and bobs. `veer` goes 1 along +Z and ends a quarter turn to the left.
fn walker(rest: &str) -> Stage {
    let gltf = Gltf::new(json!([{ "name": "root", "children": [1] }, { "name": "arm" }]))
        .animation("walk")
        .channel(
            (0, "translation"),
            "LINEAR",
            &[0.0, 0.2, 0.5],
            &[[0.0; 3], [0.0, 0.3, 1.5], [0.0, 0.0, 2.0]],
        )
        .animation("veer")
        .slide(0, [0.0; 3], [0.0, 0.0, 1.0])
        .spin(0, 0.0, 90.0);
    let head = "
root_motion: root
masks: { arms: [arm] }
clips: { walk: { animation: walk, loop: true }, step: { animation: walk }, veer: { animation: veer, loop: true } }
";
    Stage::new(gltf.glb(), &format!("{head}{rest}"))
}

fn playing(state: &str) -> Stage {
    walker(&format!("layers: {{ states: {{ a: {state}, b: {{ clip: veer }} }} }}"))
}

fn travel(stage: &mut Stage, rate: u32, seconds: u32) -> RootMotion {
    (0..rate * seconds).fold(RootMotion::default(), |sum, _| {
        stage.tick(Time::per_second(rate));
        sum.then(stage.view().root_motion())
    })
}

#[track_caller]
fn assert_moved(found: RootMotion, [x, z, turn]: [f32; 3], error: f32) {
    assert_near(found.translation.x, x, error);
    assert_eq!(found.translation.y, 0.0);
    assert_near(found.translation.z, z, error);
    assert_near(found.turn, turn, error * 50.0);
}

#[test]
fn the_sum_is_the_same_at_any_rate_across_loops_and_backwards() {
    let cases = [
        ("{ clip: walk }", [0.0, 12.0, 0.0]),
        ("{ clip: walk, speed: -1 }", [0.0, -12.0, 0.0]),
        ("{ clip: walk, speed: 0.2 }", [0.0, 2.75, 0.0]),
        ("{ clip: walk, offset: 0.3 }", [0.0, 12.0, 0.0]),
        ("{ clip: step }", [0.0, 2.0, 0.0]),
        ("{ clip: step, speed: -1 }", [0.0, -2.0, 0.0]),
        // Three sides of a square.
        ("{ clip: veer }", [1.0, 0.0, -270.0]),
        ("{ clip: veer, speed: -1 }", [0.0, 1.0, 270.0]),
    ];
    for (state, expected) in cases {
        for rate in [1].into_iter().chain(RATES) {
            assert_moved(travel(&mut playing(state), rate, 3), expected, 1e-4);
        }
    }
}

#[test]
fn one_step_may_cover_many_loops() {
    let mut stage = playing("{ clip: walk, speed: 1000 }");
    stage.wait(100);
    assert_moved(stage.view().root_motion(), [0.0, 400.0, 0.0], 1e-3);
}

#[test]
fn trees_and_crossfades_give_nearly_the_same_sum_at_any_rate() {
    let tree = "{ tree: { type: 1d, by: 0.4, children: [{ clip: walk, at: 0 }, { clip: veer, at: 1 }] } }";
    let sums = RATES.map(|rate| {
        let mut stage = playing(tree);
        let before = travel(&mut stage, rate, 1);
        // It ends in the middle of a tick.
        stage.fade("base", "b", 730);
        before.then(travel(&mut stage, rate, 2))
    });
    for RootMotion { translation, turn, .. } in sums {
        assert_moved(sums[0], [translation.x, translation.z, turn], 1e-4);
    }
}

#[test]
fn it_is_blended_by_weight() {
    for rate in RATES {
        let mut stage = walker("layers: { states: { a: { clip: veer }, b: {} } }");
        stage.fade("base", "b", 500);
        assert_near(travel(&mut stage, rate, 1).turn, -22.5, 1e-2);
    }
    let layered = |layer: &str| {
        let layers = format!("layers: [{{ states: {{ a: {{ clip: walk }} }} }}, {{ name: top, {layer} }}]");
        travel(&mut walker(&layers), 30, 1).translation.z
    };
    assert_near(layered("weight: 0.25, states: { a: { clip: walk, speed: 2 } }"), 5.0, 1e-4);
    assert_near(layered("mode: additive, weight: 0.5, states: { a: { clip: walk } }"), 6.0, 1e-4);
    assert_near(layered("mask: arms, states: { a: { clip: veer } }"), 4.0, 1e-4);
    assert_near(layered("states: { a: { clip: veer, mask: arms } }"), 4.0, 1e-4);
    assert_near(layered("states: { a: {} }"), 4.0, 1e-4);
}

#[test]
fn the_tick_that_ends_in_a_cut_still_counts() {
    let mut stage = playing("{ clip: walk }");
    stage.wait(200);
    stage.runtime.play(stage.actor, "base", "b").unwrap();
    assert_moved(stage.view().root_motion(), [0.0, 1.5, 0.0], 1e-5);
}

#[test]
fn a_paused_actor_does_not_move() {
    let mut stage = playing("{ clip: walk }");
    stage.wait(100);
    stage.runtime.pause(stage.actor, "menu").unwrap();
    assert_moved(travel(&mut stage, 30, 1), [0.0; 3], 0.0);
}

/// One whole `step`, with `meddle` called between each tick and the reading of it.
fn meddled_step(mut stage: Stage, rate: u32, meddle: impl Fn(&mut Stage, u32)) -> RootMotion {
    (0..rate * 4).fold(RootMotion::default(), |sum, tick| {
        stage.tick(Time::per_second(rate));
        let before = stage.view().root_motion();
        meddle(&mut stage, tick);
        assert_eq!(stage.view().root_motion(), before, "tick {tick} at {rate} Hz");
        sum.then(before)
    })
}

#[test]
fn pausing_and_resuming_leave_the_last_tick_as_it_was() {
    let switches: [fn(&mut Runtime, ActorId, bool); 3] = [
        |runtime, actor, on| {
            if on { runtime.pause(actor, "menu") } else { runtime.resume(actor, "menu") }.unwrap()
        },
        |runtime, _, on| runtime.set_game_paused(on),
        |runtime, actor, on| {
            runtime.set_game_paused(true);
            runtime.set_runs_while_paused(actor, !on).unwrap();
        },
    ];
    for switch in switches {
        for rate in RATES {
            let sum = meddled_step(playing("{ clip: step }"), rate, |stage, tick| {
                if matches!(tick, 0 | 4) {
                    switch(&mut stage.runtime, stage.actor, tick == 0);
                }
            });
            assert_moved(sum, [0.0, 2.0, 0.0], 1e-4);
        }
    }
}

#[test]
fn the_sum_is_the_same_through_hit_stop_and_changes_of_pace() {
    let animator = "
root_motion: root
clips: { step: { animation: step, events: { 20%: pause for=0.01s, 50%: pause for=0.33s } } }
layers: { states: { a: { clip: step } } }";
    let model =
        Gltf::new(json!([{ "name": "root" }])).animation("step").slide(0, [0.0; 3], [0.0, 0.0, 2.0]).glb();
    for scales in [[1.0; 3], [0.5, 0.0, 2.0], [3.0, 0.25, 0.7]] {
        for rate in RATES {
            let sum = meddled_step(Stage::new(model.clone(), animator), rate, |stage, tick| {
                if let Some(&scale) = scales.get(tick as usize / 2) {
                    stage.set("time_scale", scale);
                }
            });
            assert_moved(sum, [0.0, 2.0, 0.0], 1e-4);
        }
    }
}

#[test]
fn it_can_be_read_ahead_of_a_tick() {
    let mut stage = playing("{ clip: walk }");
    stage.wait(100);
    assert_moved(stage.view().root_motion_ahead(Time::from_millis(40)), [0.0, 0.3, 0.0], 1e-5);
}

#[test]
fn the_pose_keeps_the_height_and_loses_the_rest() {
    let pose = playing("{ clip: walk }").pose_ahead(Time::from_millis(200));
    assert_eq!(pose.get(0).translation, [0.0, 0.3, 0.0]);
    assert_near(yaw(&playing("{ clip: veer }").pose_ahead(Time::from_millis(600)), 0), 0.0, 1e-3);
}

#[test]
fn the_pose_and_the_motion_add_up_to_the_clip_under_a_tilted_and_scaled_parent() {
    let gltf = Gltf::new(json!([
        { "rotation": about(0, -90.0), "scale": [2, 2, 2], "translation": [1, 0, 0], "children": [1] },
        { "name": "root", "children": [2] },
        { "name": "hand", "translation": [1, 2, 3] },
    ]))
    .animation("go")
    .slide(1, [0.5, 0.0, 1.0], [1.0, -3.0, 2.0])
    .channel((1, "rotation"), "LINEAR", &[0.0, 1.0], &[about(0, 20.0), about(2, 120.0)]);
    let animator =
        "root_motion: root\nclips: { go: { animation: go } }\nlayers: { states: { a: { clip: go } } }";
    let (mut stage, model) = (Stage::new(gltf.glb(), animator), gltf.model());
    let moved = travel(&mut stage, 7, 1);

    let mut whole = stage.pose();
    let hand = whole.joint_to_model(model.skeleton(), 2).position();
    model.clip("go").unwrap().sample(Time::SECOND, &mut whole);
    let expected = whole.joint_to_model(model.skeleton(), 2).position();
    let (sin, cos) = moved.turn.to_radians().sin_cos();
    assert_near(moved.translation.x + hand.x * cos - hand.z * sin, expected.x, 1e-4);
    assert_near(moved.translation.z + hand.x * sin + hand.z * cos, expected.z, 1e-4);
    assert_near(hand.y, expected.y, 1e-4);
}
