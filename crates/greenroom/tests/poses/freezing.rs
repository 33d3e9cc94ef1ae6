//! Interruptions: the frozen pose, and inertia.

use greenroom::Time;
use serde_json::json;

use crate::gltf::Gltf;
use crate::puppet::{ARM, CLIPS, puppet, stage};
use crate::stage::{Dice, Stage, change, gap, swerve};
use crate::{assert_near, x};

const STATES: [&str; 4] = ["up", "down", "arms", "empty"];
const MILLI: Time = Time::from_millis(1);

fn animator(inertial: bool) -> String {
    let any = STATES.map(|to| {
        format!("{{ to: {to}, if: {to}, blend: 1s, to_self: true, ordered: false, inertial: {inertial} }}")
    });
    format!(
        "
triggers: [up, down, arms, empty]
layers:
  - {{ states: {{ a: {{ clip: one }} }} }}
  - name: top
    any: [{}]
    states: {{ up: {{ clip: rise }}, down: {{ clip: sink }}, arms: {{ clip: rise, mask: arms }}, empty: {{}} }}",
        any.join(", ")
    )
}

/// Interrupts until the animator's list has had to drop much of the pose.
fn churned(dice: &mut Dice) -> Stage {
    let mut stage = stage(&animator(false));
    for _ in 0..60 {
        stage.fade("top", dice.pick(&STATES[..2]), 1000);
        stage.pose();
        stage.wait(10 + dice.below(20) as u64);
    }
    stage
}

#[test]
fn a_frozen_pose_stands_still_while_the_next_state_fades_in() {
    let mut stage = stage("layers: { states: { a: { clip: rise }, b: { clip: one }, c: { clip: two } } }");
    stage.fade("base", "b", 1000);
    stage.wait(500);
    stage.fade("base", "c", 1000);
    assert_near(x(&stage.pose(), ARM), 3.0, 1e-5);
    stage.wait(500);
    assert_near(x(&stage.pose(), ARM), 2.5, 1e-5);
}

#[test]
fn entries_that_the_list_drops_leave_no_jump() {
    let mut dice = Dice(3);
    let mut stage = churned(&mut dice);
    assert!(gap(&stage.pose(), &stage.fresh_pose()) > 0.1, "the list has dropped nothing that shows");
    for _ in 0..200 {
        let before = stage.pose();
        for _ in 0..=dice.below(3) {
            stage.fade("top", dice.pick(&STATES), 1000);
        }
        assert!(gap(&before, &stage.pose()) < 1e-5);
        stage.wait(15);
    }
}

#[test]
fn a_poser_that_skips_ticks_gives_the_same_poses() {
    let mut dice = Dice(4);
    let mut sparse = churned(&mut dice);
    let mut dense = sparse.clone();
    for _ in 0..50 {
        let state = dice.pick(&STATES);
        for stage in [&mut sparse, &mut dense] {
            stage.trigger(state);
        }
        for _ in 0..4 {
            sparse.wait(10);
            dense.wait(10);
            dense.pose();
        }
        assert!(gap(&sparse.pose(), &dense.pose()) < 1e-5);
    }
}

#[test]
fn a_poser_that_misses_whole_blends_does_not_jump() {
    let mut dice = Dice(5);
    let mut stage = churned(&mut dice);
    assert!(gap(&stage.pose(), &stage.fresh_pose()) > 0.1, "the list has dropped nothing that shows");
    for _ in 0..50 {
        let before = stage.pose();
        for _ in 0..3 {
            stage.trigger(dice.pick(&STATES));
            stage.wait(1);
        }
        // Three thousandths of a blend that may cover 11 units.
        assert!(gap(&before, &stage.pose()) < 0.04);
    }
}

#[test]
fn a_frozen_pose_is_rebuilt_after_a_rollback_or_a_load() {
    let mut stage = stage(&animator(false));
    let interrupt = |stage: &mut Stage, states: &[&str]| {
        for state in states {
            stage.fade("top", state, 1000);
            stage.wait(200);
            stage.pose();
        }
    };
    let start = stage.runtime.clone();
    interrupt(&mut stage, &["down", "arms", "up"]);
    let (saved, shown) = (stage.runtime.clone(), stage.pose());
    assert!(gap(&shown, &stage.fresh_pose()) < 1e-5);

    interrupt(&mut stage, &["empty", "down"]);
    stage.runtime = saved;
    assert!(gap(&shown, &stage.pose()) < 1e-5);

    // The same blend at the same time, from another past.
    let mut other = Stage { runtime: start, ..stage.clone() };
    interrupt(&mut other, &["empty", "down", "up"]);
    stage.runtime = other.runtime.clone();
    assert!(gap(&other.pose(), &stage.pose()) < 1e-5);
}

#[test]
fn a_frozen_pose_follows_a_swap_of_clips() {
    let mut stage = stage("layers: { states: { a: { clip: one }, b: { clip: two }, c: { clip: five } } }");
    stage.fade("base", "b", 1000);
    stage.wait(500);
    stage.fade("base", "c", 1000);
    assert_near(x(&stage.pose(), ARM), 1.5, 1e-5);

    // It is twice as long, so half-way through it is at 10.
    let slow = Gltf::new(json!([{ "name": "arm" }])).animation("slow");
    let slow = slow.channel((0, "translation"), "LINEAR", &[0.0, 2.0], &[[0.0; 3], [20.0, 0.0, 0.0]]);
    let view = stage.runtime.animator(stage.actor).unwrap();
    let clips = view.skeleton().unwrap().clips_from_gltf(&slow.glb(), |_| unreachable!()).unwrap();
    stage.poser.swap_clip(view, "one", &clips[0].1).unwrap();
    assert!(stage.poser.swap_clip(view, "one", slow.model().clip("slow").unwrap()).is_err());
    assert_near(x(&stage.pose(), ARM), 6.0, 1e-5);
}

#[test]
fn a_poser_starts_afresh_for_another_definition() {
    let layers = "layers: { states: { a: { clip: one } } }";
    let mut other = Stage::new(
        puppet().glb(),
        &format!("{}{layers}", CLIPS.replace("animation: one", "animation: five")),
    );
    other.poser = stage(layers).poser;
    assert_near(x(&other.pose(), ARM), 5.0, 1e-5);
}

/// The worst jump in velocity, in units a second, where blends start, are interrupted and end.
fn worst_swerve(inertial: bool) -> f32 {
    // At this speed no clip reaches its end, where it would stop dead.
    let animator = animator(inertial)
        .replace("clip: rise", "speed: 0.2, clip: rise")
        .replace("clip: sink", "speed: 0.2, clip: sink");
    let (mut stage, mut dice, mut worst) = (stage(&animator), Dice(6), 0.0_f32);
    for _ in 0..400 {
        let dt = Time::from_millis(dice.pick(&[20, 20, 50, 300, 600, 1000]));
        let before = [dt - MILLI, dt].map(|ahead| stage.pose_ahead(ahead));
        stage.trigger(dice.pick(&STATES));
        stage.tick(dt);
        let after = [Time::ZERO, MILLI].map(|ahead| stage.pose_ahead(ahead));
        assert!(gap(&before[1], &after[0]) < 1e-4);
        assert!(x(&after[0], ARM).abs() < 6.0);
        worst = worst.max(swerve(&change(&before[0], &before[1]), &change(&after[0], &after[1])) * 1000.0);
    }
    worst
}

#[test]
fn an_inertial_blend_keeps_velocity_continuous() {
    let [plain, inertial] = [false, true].map(worst_swerve);
    assert!(plain > 3.0 && inertial < 0.1, "{plain}, {inertial}");
}

#[test]
fn an_inertial_pose_keeps_its_clips_velocity_after_a_load() {
    let mut stage = stage(&animator(true));
    stage.fade("top", "down", 1_000_000);
    stage.trigger("empty");
    stage.wait(100);
    let [start, next] = [Time::ZERO, MILLI].map(|ahead| x(&stage.pose_ahead(ahead), ARM));
    assert_near((next - start) * 1000.0, 4.0, 0.1);
}
