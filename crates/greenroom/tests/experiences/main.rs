//! Experiences, through the public API.

#[path = "../support/mod.rs"]
mod support;

mod chain;
mod cues;
mod data;
mod files;
mod game;
mod mods;
mod properties;
mod ready;
mod stages;
mod startup;
mod switching;
mod tree;
mod values;
