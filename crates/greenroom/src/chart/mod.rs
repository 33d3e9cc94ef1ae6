//! Charts: event-driven state machines. A chart is the definition, and a machine is one running copy.

mod active;
mod buffer;
mod builder;
mod choosing;
mod definition;
mod delays;
mod explaining;
mod forms;
mod inquiry;
#[cfg(feature = "inspector")]
mod inspecting;
mod instance;
mod line;
mod linking;
mod lints;
mod loading;
mod loading_events;
mod loading_rules;
mod machines;
mod mending;
mod mirror;
mod noting;
mod outline;
mod queue;
mod rest;
mod resting;
mod restoring;
mod restoring_work;
mod routes;
mod saving;
mod selection;
mod several;
mod shortcuts;
#[cfg(feature = "graph")]
mod sketch;
mod slot;
mod step;
mod timeouts;
mod transition;
mod using;
mod ways;

pub use active::ActiveState;
pub use builder::{ActionBuilder, ChartBuilder, RuleBuilder, StateBuilder};
pub(crate) use definition::{Chart, RunsOn};
#[cfg(feature = "schema")]
pub(crate) use forms::FORM;
pub(crate) use inquiry::ChartInquiry;
pub(crate) use linking::link;
pub(crate) use loading::load;
pub(crate) use machines::Machines;
pub(crate) use mending::Mending;
pub(crate) use using::find_uses;
