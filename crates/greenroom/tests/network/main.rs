//! Multiplayer, through the public API.

mod animators;
mod brains;
mod budgets;
mod experiences;
mod joining;
mod mirroring;
mod party;
mod refusing;
mod relevance;
mod rig;
#[path = "../support/mod.rs"]
mod support;
