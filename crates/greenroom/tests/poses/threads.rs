//! Many actors at once.

use std::thread;

use greenroom::pose::{Model, Pose};
use greenroom::{ActorId, Poser, Runtime, Time};

use crate::puppet::stage;
use crate::stage::Dice;

type Crowd = [(ActorId, Poser, Pose)];

fn pose_all(runtime: &Runtime, crowd: &mut Crowd) {
    for (actor, poser, pose) in crowd {
        poser.pose(runtime.animator(*actor).unwrap(), Time::from_millis(3), pose).unwrap();
    }
}

#[test]
fn threads_that_share_a_runtime_give_the_same_poses_as_one() {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<(Model, Poser, Pose)>();

    let (mut stage, mut dice) =
        (stage("layers: { states: { a: { clip: rise }, b: { clip: whirl } } }"), Dice(7));
    let pose = stage.pose();
    let member = |_| (stage.runtime.spawn("hero").unwrap(), stage.poser.clone(), pose.clone());
    let mut alone: Vec<_> = (0..32).map(member).collect();
    let mut shared = alone.clone();
    for _ in 0..40 {
        for _ in 0..8 {
            let (actor, state) = (alone[dice.below(32)].0, dice.pick(&["a", "b"]));
            stage.runtime.cross_fade(actor, "base", state, Time::from_millis(300)).unwrap();
        }
        stage.wait(20);
        pose_all(&stage.runtime, &mut alone);
        thread::scope(|scope| {
            for part in shared.chunks_mut(8) {
                scope.spawn(|| pose_all(&stage.runtime, part));
            }
        });
        assert!(alone.iter().zip(&shared).all(|(a, b)| a.2 == b.2));
    }
}
