//! Composing a game from several actors and files, through the public API.

mod actors;
#[path = "../support/mod.rs"]
mod support;
