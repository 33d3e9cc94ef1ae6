//! Animators: layered state machines whose transitions take time and blend.

mod candidates;
mod definition;
mod instance;
mod lints;
mod load;
mod mirror;
mod mix;
mod snapshot;
mod step;
mod view;

pub(crate) use definition::AnimatorDef;
pub(crate) use instance::Animator;
#[cfg(feature = "schema")]
pub(crate) use load::FORM;
pub(crate) use load::load;
pub(crate) use snapshot::LayerSnapshot;
pub use view::{AnimatorView, LayerView, PlayingClip};
