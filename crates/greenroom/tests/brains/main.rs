//! Brains, through the public API.

#[path = "../support/mod.rs"]
mod support;

mod crowds;
mod ends;
mod files;
mod gates;
mod guard;
mod lifecycle;
mod own_states;
mod queue;
mod results;
mod sight;
mod sleep;
mod stimuli;
mod stuns;
mod suspicion;
mod table;
mod wants;
mod yard;
