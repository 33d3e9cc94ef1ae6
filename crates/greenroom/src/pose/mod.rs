//! Skeletons, clips and poses.
//!
//! A [`Model`] is read once and shared. Sampling, blending and [local-to-model](Pose::to_model) write to buffers
//! that you own and allocate nothing, so any number of threads can pose actors at once.
//!
//! ```no_run
//! use greenroom::Time;
//! use greenroom::pose::{Matrix, Model, Pose};
//!
//! let model = Model::from_gltf(&std::fs::read("fox.glb")?, |path| std::fs::read(path))?;
//! let skeleton = model.skeleton();
//! let (mut pose, mut run) = (Pose::new(skeleton), Pose::new(skeleton));
//! let mut matrices = vec![Matrix::IDENTITY; skeleton.joint_count()];
//!
//! model.clip("Walk")?.sample(Time::from_millis(250), &mut pose);
//! model.clip("Run")?.sample(Time::from_millis(400), &mut run);
//! pose.blend(&run, 0.5);
//! pose.to_model(skeleton, &mut matrices);
//! println!("the head is at {}", matrices[skeleton.joint("head")?].position());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(feature = "gltf"), allow(dead_code, reason = "only the glTF reader makes models"))]

mod channel;
mod clip;
#[cfg(feature = "gltf")]
mod gltf;
mod lanes;
mod local;
mod mixture;
mod model;
mod quaternion;
mod shelf;
mod skeleton;
mod specks;
mod transform;
mod travel;

pub use clip::Clip;
pub(crate) use clip::Still;
pub use local::Pose;
pub(crate) use mixture::{Arcs, Mask, Mixture, Weight};
pub use model::{Model, ModelError};
pub(crate) use shelf::{ModelFile, Shelf, tidied};
pub use skeleton::{Skeleton, Skin};
pub use transform::{Matrix, Transform};
pub use travel::RootMotion;
pub(crate) use travel::{Stride, Travel};
