//! Animators, through the public API.

#[path = "../support/mod.rs"]
mod support;

mod files;
mod hero;
mod interruptions;
mod poses;
mod reports;
mod timing;
mod transitions;
