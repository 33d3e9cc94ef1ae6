//! The commands of scenarios and the prompt.

use std::sync::Arc;

use super::probe::Formula;
use crate::base::{Assignment, Event, Name, Place, Request, Vec3};
use crate::library::Blueprint;
use crate::source::Site;

/// `field=EXPR` values, worked out when the command runs.
pub(super) type Values = Vec<(Name, Formula)>;

pub(super) struct Step {
    pub(super) command: Command,
    pub(super) text: Box<str>,
    pub(super) site: Site,
}

pub(super) enum Command {
    Tick(u64),
    Expect(Formula),
    /// Something done to one living actor.
    To(Name, Order),
    Spawn {
        name: Name,
        blueprint: Arc<Blueprint>,
        place: Option<Place>,
        vars: Values,
    },
    PauseGame(bool),
    /// No tag clears.
    Experience(Option<Name>),
    /// No results fails the task.
    EndTask {
        task: Name,
        actor: Option<Name>,
        results: Option<Values>,
    },
    /// Plays the host's part in a query.
    Answer {
        query: Name,
        value: Formula,
    },
}

pub(super) enum Order {
    Send(Event, Values),
    Set {
        var: Name,
        how: Assignment,
        value: Formula,
    },
    Pause(Name),
    Resume(Name),
    Despawn,
    Request {
        request: Request,
        values: Values,
        is_forced: bool,
    },
    Lock(Name),
    Unlock(Name),
    Trigger(Name),
    /// With no heading, it faces as it did.
    Place(Vec3, Option<f32>),
    Press,
    Release,
}
