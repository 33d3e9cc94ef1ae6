//! Composing a game from several actors and files, through the public API.

mod actors;
mod buffering;
mod enums;
mod reuse;
mod rules;
#[path = "../support/mod.rs"]
mod support;
