//! Multiplayer, through the public API.

mod animators;
mod brains;
mod experiences;
mod party;
#[path = "../support/mod.rs"]
mod support;
