//! Multiplayer, through the public API.

#[path = "../support/mod.rs"]
mod support;
