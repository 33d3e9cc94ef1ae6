//! Actors that see, spawn and pause each other.

mod mistakes;
mod reading;
mod spawning;
mod timing;
mod world;

use greenroom::{EffectKind, Effects, Runtime, Time};

use crate::support::play;

const DT: Time = Time::per_second(10);

/// Plays a scenario at ten ticks a second. Semicolons part the steps.
#[track_caller]
fn passes(files: &[(&str, &str)], actors: &str, steps: &str) {
    let steps: String = steps.split(';').map(|step| format!("  - {}\n", step.trim())).collect();
    play(files, &format!("rate: 10\nactors: {{ {actors} }}\nsteps:\n{steps}"));
}

/// Ticks, and gives the warnings.
fn tick(runtime: &mut Runtime, count: usize) -> Vec<String> {
    let mut effects = Effects::new();
    (0..count).for_each(|_| runtime.tick(DT, &(), &mut effects));
    let warning = |kind| if let EffectKind::Warning(warning) = kind { Some(warning.message) } else { None };
    effects.drain().filter_map(|effect| warning(effect.kind)).collect()
}
