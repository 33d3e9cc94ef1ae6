//! Interaction: what a character can use, and what happens then.
//!
//! Characters do all the work. An object never ticks: it wakes the characters that track it when it changes.

mod checks;
mod definition;
mod focus;
mod forms;
mod index;
mod instance;
mod loading;
mod loading_interactor;
mod pressing;
mod scene;
mod sight;
mod tracking;
mod using;
mod viewing;

pub(crate) use definition::{InteractorDef, ObjectDef};
#[cfg(feature = "schema")]
pub(crate) use forms::FORM;
pub(crate) use forms::INTERACTOR;
pub(crate) use instance::{Character, Interaction, Object};
pub(crate) use loading::load;
pub(crate) use loading_interactor::load_interactor;
pub(crate) use scene::Scene;
