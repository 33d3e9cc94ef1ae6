//! Brains, through the public API.

#[path = "../support/mod.rs"]
mod support;

mod ends;
mod files;
mod gates;
mod guard;
mod lifecycle;
mod own_states;
mod queue;
mod results;
mod sleep;
mod stuns;
mod table;
mod wants;
