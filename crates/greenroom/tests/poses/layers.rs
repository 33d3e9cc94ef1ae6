//! Layers, weights and masks.

use greenroom::Time;
use greenroom::pose::Pose;

use crate::puppet::{ARM, HAND, HIPS, LEG, SPINE, stage};
use crate::stage::{Dice, gap};
use crate::{assert_near, x, yaw};

#[track_caller]
fn assert_places(pose: &Pose, expected: [f32; 5]) {
    for (joint, expected) in [HIPS, SPINE, ARM, HAND, LEG].into_iter().zip(expected) {
        assert_near(x(pose, joint), expected, 1e-4);
    }
}

#[test]
fn a_pose_between_ticks_is_the_one_that_a_tick_would_give() {
    let mut stage = stage("layers: { states: { a: { clip: rise }, b: { clip: sink } } }");
    stage.wait(250);
    assert_places(&stage.pose_ahead(Time::from_millis(250)), [5.0; 5]);
    stage.fade("base", "b", 200);
    for millis in [5, 100, 300] {
        let ahead = stage.pose_ahead(Time::from_millis(millis));
        stage.wait(millis);
        assert!(gap(&ahead, &stage.pose()) < 1e-5);
    }
}

#[test]
fn an_override_layer_counts_by_its_weight_and_its_masks() {
    let mut stage = stage(
        "
vars: { w: 1.0 }
layers:
  - { states: { a: { clip: one } } }
  - { name: top, weight: w, mask: soft, states: { a: { clip: five }, b: { clip: five, mask: arms }, c: {} } }",
    );
    assert_places(&stage.pose(), [1.0, 3.0, 5.0, 1.0, 1.0]);
    assert_near(yaw(&stage.pose(), SPINE), 30.0, 1e-3);
    stage.set("w", 0.5);
    stage.wait(10);
    assert_places(&stage.pose(), [1.0, 2.0, 3.0, 1.0, 1.0]);
    stage.fade("top", "b", 0);
    assert_places(&stage.pose(), [1.0, 1.0, 3.0, 1.0, 1.0]);
    stage.fade("top", "c", 0);
    assert_places(&stage.pose(), [1.0; 5]);
}

#[test]
fn a_tree_mixes_its_children_whatever_their_signs_and_a_synced_layer_its_own() {
    let mut stage = stage(
        "
layers:
  - { name: body, states: { a: { tree: { type: 1d, by: 0.5, children: [{ clip: one, at: 0 }, { clip: two, at: 1 }] } } } }
  - { name: limp, sync: body, mask: arms, motions: { a: { clip: five } } }",
    );
    assert_places(&stage.pose(), [1.5, 1.5, 5.0, 5.0, 1.5]);
    assert_near(yaw(&stage.pose(), LEG), 15.0, 1e-3);
}

#[test]
fn direct_weights_that_pass_1_are_scaled_down() {
    let tree = "{ type: direct, children: [{ clip: one, weight: 1 }, { clip: five, weight: 1 }] }";
    assert_places(&stage(&format!("layers: {{ states: {{ a: {{ tree: {tree} }} }} }}")).pose(), [3.0; 5]);
}

#[test]
fn an_additive_layer_adds_the_change_since_its_first_frame_and_never_accumulates() {
    let mut stage = stage(
        "
layers:
  - { states: { a: { clip: one } } }
  - { name: top, mode: additive, weight: 0.5, mask: upper, states: { a: { clip: rise }, b: { clip: rise }, c: {} } }",
    );
    assert_places(&stage.pose(), [1.0; 5]);
    stage.wait(500);
    for _ in 0..3 {
        assert_places(&stage.pose(), [1.0, 2.0, 2.0, 2.0, 1.0]);
        assert_near(yaw(&stage.pose(), ARM), 20.0, 1e-2);
    }
    let mut dice = Dice(1);
    for _ in 0..300 {
        stage.fade("top", dice.pick(&["a", "b", "c"]), 900);
        stage.wait(dice.pick(&[10, 100, 800]));
        assert!((0.999..=3.001).contains(&x(&stage.pose(), ARM)));
    }
    stage.fade("top", "c", 100);
    stage.wait(100);
    assert_places(&stage.pose(), [1.0; 5]);
}

const ARMS_BODY_EMPTY: &str = "
layers:
  - { states: { a: { clip: one } } }
  - { name: top, states: { arms: { clip: five, mask: arms }, body: { clip: two }, empty: {} } }";

#[test]
fn a_frozen_pose_keeps_a_weight_for_each_joint() {
    let mut stage = stage(ARMS_BODY_EMPTY);
    stage.fade("top", "body", 200);
    stage.wait(100);
    assert_places(&stage.pose(), [1.5, 1.5, 3.5, 3.5, 1.5]);
    stage.fade("top", "empty", 200);
    stage.wait(100);
    assert_places(&stage.pose(), [1.25, 1.25, 2.25, 2.25, 1.25]);

    assert_places(&stage.fresh_pose(), [1.25, 1.25, 2.25, 2.25, 1.25]);
}

#[test]
fn arms_to_body_to_empty_never_snaps_or_drifts_to_the_rest_pose() {
    let (mut stage, mut dice) = (stage(ARMS_BODY_EMPTY), Dice(2));
    for _ in 0..500 {
        let before = stage.pose();
        stage.fade("top", dice.pick(&["arms", "body", "empty"]), 300);
        let after = stage.pose();
        assert!(gap(&before, &after) < 1e-5);
        assert!((0.999..=2.001).contains(&x(&after, LEG)) && (0.999..=5.001).contains(&x(&after, ARM)));
        stage.wait(dice.pick(&[5, 20, 150]));
    }
}

#[test]
fn rotations_that_drift_past_half_a_turn_apart_do_not_jump() {
    let mut blended = stage("layers: { states: { a: { clip: one }, b: { clip: whirl } } }");
    blended.fade("base", "b", 1000);
    let layered = stage(
        "layers: [{ states: { a: { clip: one } } }, { name: top, weight: 0.5, states: { a: { clip: whirl } } }]",
    );
    for mut stage in [blended, layered] {
        for _ in 0..100 {
            let before = stage.pose();
            stage.wait(10);
            assert!(gap(&before, &stage.pose()) < 0.15);
        }
    }
}
