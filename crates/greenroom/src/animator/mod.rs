//! Animators: layered state machines whose transitions take time and blend.

mod candidates;
mod cruising;
mod cues;
mod definition;
mod events;
mod explaining;
mod hit_stop;
mod inputs;
mod instance;
mod lints;
mod load;
mod mirror;
mod mix;
mod motion;
mod numbers;
mod pairs;
mod playing;
mod posing;
mod restoring;
mod rig;
mod routes;
mod sampling;
mod saving;
#[cfg(feature = "graph")]
mod sketch;
mod snapshot;
mod spaces;
mod step;
mod view;
mod ways;
mod windows;

pub(crate) use definition::AnimatorDef;
pub use definition::LayerMode;
pub(crate) use instance::Animator;
#[cfg(feature = "schema")]
pub(crate) use load::FORM;
pub(crate) use load::load;
pub(crate) use playing::Tick;
pub use posing::Poser;
pub(crate) use restoring::Mending;
pub(crate) use snapshot::LayerSnapshot;
pub use view::{AnimatorView, LayerView, PlayingClip};
