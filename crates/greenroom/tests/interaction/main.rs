//! Interaction, through the public API.

#[path = "../support/mod.rs"]
mod support;

mod aborting;
mod files;
mod focus;
mod geometry;
mod holding;
mod invariants;
mod room;
mod sleeping;
mod tracking;
mod using;
mod views;
