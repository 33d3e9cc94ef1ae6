//! One actor and its poser.
#![allow(dead_code, reason = "each test program uses its own share of these")]

use greenroom::pose::Pose;
use greenroom::{ActorId, AnimatorView, Effects, Poser, Runtime, Sources, Time};

#[derive(Clone)]
pub(crate) struct Stage {
    pub(crate) runtime: Runtime,
    pub(crate) actor: ActorId,
    pub(crate) poser: Poser,
}

impl Stage {
    /// The animator's text, less its `model`.
    pub(crate) fn new(model: Vec<u8>, animator: &str) -> Self {
        let sources = Sources::new().file("hero.animator.yaml", format!("model: hero.glb\n{animator}"));
        let mut runtime = Runtime::new(sources.asset("hero.glb", model).load().unwrap());
        let actor = runtime.spawn("hero").unwrap();
        Self { poser: Poser::new(runtime.animator(actor).unwrap()).unwrap(), runtime, actor }
    }

    pub(crate) fn view(&self) -> AnimatorView<'_> {
        self.runtime.animator(self.actor).unwrap()
    }

    pub(crate) fn tick(&mut self, dt: Time) {
        self.runtime.tick(dt, &(), &mut Effects::new());
    }

    pub(crate) fn wait(&mut self, millis: u64) {
        self.tick(Time::from_millis(millis));
    }

    pub(crate) fn set(&mut self, var: &str, value: f32) {
        self.runtime.set(self.actor, var, value).unwrap();
    }

    pub(crate) fn trigger(&mut self, trigger: &str) {
        self.runtime.trigger(self.actor, trigger).unwrap();
    }

    pub(crate) fn fade(&mut self, layer: &str, state: &str, millis: u64) {
        self.runtime.cross_fade(self.actor, layer, state, Time::from_millis(millis)).unwrap();
    }

    pub(crate) fn pose(&mut self) -> Pose {
        self.pose_ahead(Time::ZERO)
    }

    pub(crate) fn pose_ahead(&mut self, ahead: Time) -> Pose {
        let view = self.runtime.animator(self.actor).unwrap();
        let mut pose = Pose::new(view.skeleton().unwrap());
        self.poser.pose(view, ahead, &mut pose).unwrap();
        pose
    }

    /// What a poser that has seen nothing before gives.
    pub(crate) fn fresh_pose(&self) -> Pose {
        Self { poser: Poser::new(self.view()).unwrap(), ..self.clone() }.pose()
    }
}

/// How each joint changes from one pose to another: its translation, and its quaternion doubled, which is about
/// radians.
pub(crate) fn change(from: &Pose, to: &Pose) -> Vec<[f32; 6]> {
    let joints = from.transforms().zip(to.transforms()).map(|(a, b)| {
        let ([x, y, z, w], [i, j, k, r]) = (a.rotation, b.rotation);
        let twice = 2.0_f32.copysign(x * i + y * j + z * k + w * r);
        let turn =
            [w * i - x * r - y * k + z * j, w * j - y * r - z * i + x * k, w * k - z * r - x * j + y * i];
        std::array::from_fn(
            |at| if at < 3 { b.translation[at] - a.translation[at] } else { twice * turn[at - 3] },
        )
    });
    joints.inspect(|parts: &[f32; 6]| assert!(parts.iter().all(|part| part.is_finite()))).collect()
}

/// The largest part of any joint's change.
pub(crate) fn gap(from: &Pose, to: &Pose) -> f32 {
    change(from, to).as_flattened().iter().fold(0.0, |most, part| part.abs().max(most))
}

/// The largest difference between two changes.
pub(crate) fn swerve(a: &[[f32; 6]], b: &[[f32; 6]]) -> f32 {
    a.as_flattened().iter().zip(b.as_flattened()).fold(0.0, |most, (a, b)| (a - b).abs().max(most))
}

pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}
