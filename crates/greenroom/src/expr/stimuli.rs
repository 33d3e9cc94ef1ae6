//! The actions that senses notice: `noise` and `damage`.

use super::{Mistake, Word};
use crate::base::{ActorId, Command, Fields, Location, Type, Value, World, known};

/// The type of an option's value, which actions and commands spell alike.
pub(crate) fn stimulus_option(verb: &str, key: &Word<'_>) -> Result<Type, Mistake> {
    let options = match verb {
        "noise" => [("loudness", Type::Float), ("at", Type::Vec3)],
        _ => [("amount", Type::Float), ("instigator", Type::Actor)],
    };
    let names = options.map(|(name, _)| name);
    options.iter().find(|(name, _)| *name == key.text).map(|&(_, ty)| ty).ok_or_else(|| {
        Mistake::unknown("option", key.text, key.range.clone(), names)
            .hint(format!("`{verb}` takes {}", names.join(" and ")))
    })
}

/// A noise that `source` makes, where it stands unless the values say otherwise.
pub(super) fn post_noise(world: &mut World, source: ActorId, values: &Fields, location: Location) {
    let source = Some(source).filter(|&source| world.is_alive(source));
    let own_place = source.and_then(|source| world.actor(source).place).map(|place| place.at);
    match values.value(known!("at")).and_then(Value::get).or(own_place) {
        Some(at) => {
            let loudness = values.value(known!("loudness")).and_then(Value::get).unwrap_or(1.0);
            world.outbox.push_back(Command::Noise { source, at, loudness });
        }
        None => world.warn(
            source,
            location,
            "nobody hears this `noise`, as it has no `at` and the actor has no place",
        ),
    }
}

pub(super) fn damage(from: ActorId, to: ActorId, values: &Fields, location: Location) -> Command {
    let amount = values.value(known!("amount")).and_then(Value::get).unwrap_or(0.0);
    let instigator = values.value(known!("instigator")).and_then(Value::get);
    Command::Damage { to, amount, instigator: instigator.unwrap_or((to != from).then_some(from)), location }
}
