//! A whole character: a locomotion tree, attacks over it, and an additive hit.

use std::alloc::System;
use std::env;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use greenroom::pose::{Matrix, Pose, RootMotion};
use greenroom::{Effects, Time};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::read;
use crate::stage::{Dice, Stage, change, gap, swerve};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const TRIGGERS: [(&str, &[&str]); 3] = [
    ("body", &["move", "move", "block", "dodge", "cheer"]),
    ("attack", &["chop", "slice", "spin", "relax"]),
    ("flinch", &["hit", "stagger"]),
];
/// Off the clips' 30 frames a second, so that few ticks fall on a key.
const TICK: Time = Time::from_millis(17);
const MILLI: Time = Time::from_millis(1);

fn knight(inertial: bool) -> Stage {
    let animator =
        include_str!("knight.animator.yaml").replace("inertial: false", &format!("inertial: {inertial}"));
    Stage::new(read("KayKit_Knight.glb"), &animator)
}

/// The worst of each, in metres or radians.
#[derive(Debug, Default)]
struct Worst {
    /// In the pose, at an interruption.
    jump: f32,
    /// In its velocity there, a second, beyond what the clips' own keys cause.
    swerve: f32,
    /// Between ticks.
    pop: f32,
}

/// Narrows in on the fastest change in the coming tick. What is left after that is a discontinuity.
fn pop(stage: &Stage) -> f32 {
    let mut stage = stage.clone();
    let [mut from, mut to] = [Time::ZERO, TICK].map(|at| (at, stage.pose_ahead(at)));
    while gap(&from.1, &to.1) > 0.1 && to.0 - from.0 > Time::per_second(20_000) {
        let at = Time::from_flicks(from.0.flicks().midpoint(to.0.flicks()));
        let middle = (at, stage.pose_ahead(at));
        if gap(&from.1, &middle.1) > gap(&middle.1, &to.1) { to = middle } else { from = middle }
    }
    gap(&from.1, &to.1)
}

fn interrupt_a_thousand_times(inertial: bool) -> Worst {
    let (mut stage, mut dice, mut worst) = (knight(inertial), Dice(1), Worst::default());
    let (mut interruptions, mut angle) = (0, 0.0_f32);
    while interruptions < 1_000 {
        for _ in 0..dice.below(4) {
            angle += 0.03;
            stage.set("x", angle.sin() * (angle * 0.3).cos());
            stage.set("y", angle.cos() * (angle * 0.3).cos());
            worst.pop = worst.pop.max(pop(&stage));
            stage.tick(TICK);
            stage.pose();
        }
        worst.pop = worst.pop.max(pop(&stage));
        let mut undisturbed = stage.clone();
        let course = [TICK - MILLI, TICK, TICK + MILLI].map(|ahead| undisturbed.pose_ahead(ahead));

        let (layer, triggers) = dice.pick(&TRIGGERS);
        stage.trigger(dice.pick(triggers));
        stage.tick(TICK);
        interruptions += u32::from(stage.view().layer(layer).unwrap().is_frozen());
        let after = [Time::ZERO, MILLI].map(|ahead| stage.pose_ahead(ahead));

        worst.jump = worst.jump.max(gap(&course[1], &after[0]));
        let (arriving, carrying_on) = (change(&course[0], &course[1]), change(&course[1], &course[2]));
        let extra = swerve(&arriving, &change(&after[0], &after[1])) - swerve(&arriving, &carrying_on);
        worst.swerve = worst.swerve.max(extra * 1000.0);

        let sums = stage.view().layers().map(|layer| layer.clips().map(|clip| clip.weight).sum::<f32>());
        let sums: Vec<f32> = sums.collect();
        assert!((sums[0] - 1.0).abs() < 1e-4 && sums.iter().all(|&sum| sum < 1.0001), "{sums:?}");
        assert!(stage.view().layers().all(|layer| layer.clips().count() <= 24));
    }
    println!("inertial {inertial}: {worst:?}");
    worst
}

#[test]
#[ignore = "needs GREENROOM_CORPUS"]
fn no_joint_jumps_in_a_thousand_interruptions() {
    let worst = interrupt_a_thousand_times(false);
    assert!(worst.jump < 1e-4 && worst.pop <= 0.1 && worst.swerve > 5.0, "{worst:?}");
}

#[test]
#[ignore = "needs GREENROOM_CORPUS"]
fn with_inertia_velocity_is_continuous_too() {
    let worst = interrupt_a_thousand_times(true);
    assert!(worst.jump < 1e-4 && worst.pop <= 0.1 && worst.swerve < 1.0, "{worst:?}");
}

#[test]
#[ignore = "needs GREENROOM_CORPUS"]
fn a_thousand_interruptions_allocate_nothing() {
    // The allocator counts all threads, so this runs again in a process of its own.
    if env::var_os("GREENROOM_ALONE").is_none() {
        let mut alone = Command::new(env::current_exe().unwrap());
        alone.args(["--ignored", "allocate_nothing"]).env("GREENROOM_ALONE", "1");
        return assert!(alone.status().unwrap().success());
    }
    let (mut stage, mut dice, mut effects) = (knight(true), Dice(2), Effects::new());
    let mut pose = stage.pose();
    let mut allocations = |ticks| {
        let region = Region::new(ALLOCATOR);
        for _ in 0..ticks {
            TRIGGERS.iter().for_each(|(_, triggers)| stage.trigger(dice.pick(triggers)));
            stage.runtime.tick(TICK, &(), &mut effects);
            effects.drain().for_each(drop);
            stage.poser.pose(stage.runtime.animator(stage.actor).unwrap(), MILLI, &mut pose).unwrap();
        }
        region.change().allocations + region.change().reallocations
    };
    allocations(20);
    assert_eq!(allocations(1_000), 0);
}

#[test]
#[ignore = "needs GREENROOM_CORPUS"]
fn a_dodge_goes_as_far_at_any_rate() {
    let start = knight(false);
    let distances = [7, 30, 144].map(|rate| {
        let mut stage = start.clone();
        stage.fade("body", "dodge", 100);
        let step = |sum: RootMotion, _| {
            stage.tick(Time::per_second(rate));
            sum.then(stage.view().root_motion())
        };
        (0..rate).fold(RootMotion::default(), step).translation.z
    });
    println!("{distances:?}");
    assert!(distances.iter().all(|distance| *distance > 0.1 && (distance - distances[0]).abs() < 1e-3));
}

/// Writes `strip.svg` to Cargo's `target/tmp`: a run that fades to a cheer, and is interrupted by a block.
/// The rows are a plain and an inertial blend.
#[test]
#[ignore = "needs GREENROOM_CORPUS"]
fn a_strip_of_frames_through_an_interruption_is_drawn() {
    let mut svg = String::from(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1800 480">"#);
    for (row, inertial) in [false, true].into_iter().enumerate() {
        let mut stage = knight(inertial);
        stage.trigger("cheer");
        stage.wait(100);
        for frame in 0..15 {
            let is_frozen = stage.view().first_layer().is_frozen();
            let (pose, origin) = (stage.pose(), [60.0 + 120.0 * frame as f32, 220.0 + 240.0 * row as f32]);
            draw(&mut svg, &stage, &pose, origin, if is_frozen { "crimson" } else { "black" });
            if frame == 6 {
                stage.trigger("block");
            }
            stage.wait(45);
        }
    }
    std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join("strip.svg"), svg + "</svg>").unwrap();
}

fn draw(svg: &mut String, stage: &Stage, pose: &Pose, [left, ground]: [f32; 2], colour: &str) {
    let skeleton = stage.view().skeleton().unwrap();
    let mut matrices = vec![Matrix::IDENTITY; skeleton.joint_count()];
    pose.to_model(skeleton, &mut matrices);
    let point = |joint: usize| {
        let at = matrices[joint].position();
        format!("{},{}", left + 90.0 * (at.z * 0.8 + at.x * 0.6), ground - 140.0 * at.y)
    };
    let hips = skeleton.joint("hips").unwrap();
    for tip in ["head", "hand.l", "hand.r", "toes.l", "toes.r"] {
        let up = |&joint: &usize| skeleton.parent(joint).filter(|_| joint != hips);
        let points: Vec<String> = std::iter::successors(skeleton.joint(tip).ok(), up).map(point).collect();
        let width = if tip.ends_with(".l") { 1.5 } else { 3.0 };
        write!(
            svg,
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#,
            points.join(" ")
        )
        .unwrap();
    }
}
