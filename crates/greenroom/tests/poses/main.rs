//! Models, poses and root motion, through the public API.
#![cfg(feature = "gltf")]

mod damage;
mod files;
mod freezing;
mod gltf;
mod layers;
mod models;
mod puppet;
mod reference;
mod root_motion;
mod stage;
mod threads;

use greenroom::pose::Pose;

#[track_caller]
fn assert_near(found: f32, expected: f32, error: f32) {
    assert!((found - expected).abs() <= error, "{found} is not within {error} of {expected}");
}

/// A joint's turn about Y, from −180 to 180 degrees.
fn yaw(pose: &Pose, joint: usize) -> f32 {
    let [_, y, _, w] = pose.get(joint).rotation;
    2.0 * (y / w).atan().to_degrees()
}

fn x(pose: &Pose, joint: usize) -> f32 {
    pose.get(joint).translation[0]
}
