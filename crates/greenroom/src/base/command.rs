//! What one system or actor asks of another. These wait in the outbox until the present phase ends.

use super::{ActorId, Cue, Event, Fields, Location, Name, Place, Request, Time, Value, Vec3, Wish, words};

words! {
    pub(crate) enum Assignment {
        Add = "+=",
        Subtract = "-=",
        Set = "=",
    }
}

/// An event on its way to an actor.
#[derive(Clone, Debug)]
pub(crate) struct Delivery {
    pub(crate) to: ActorId,
    pub(crate) event: Event,
    pub(crate) location: Location,
}

/// An actor that an action has asked for.
#[derive(Clone, Debug)]
pub(crate) struct Birth {
    pub(crate) parent: ActorId,
    pub(crate) parent_place: Option<Place>,
    pub(crate) file: Name,
    /// Its variables, and `at` and `heading`.
    pub(crate) values: Fields,
    /// How many actors in a row have each spawned the next as they started.
    pub(crate) depth: u32,
    pub(crate) location: Location,
}

#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// Only ever inward, from a chart to itself.
    Raise(Event),
    Send(Delivery),
    /// `due` is on the sender's clock.
    SendLater {
        from: ActorId,
        due: Time,
        id: Option<Name>,
        delivery: Delivery,
    },
    CancelSend {
        from: ActorId,
        id: Name,
    },
    /// Carries the operator, so that two `+=` in one phase both count.
    Assign {
        to: ActorId,
        var: Name,
        how: Assignment,
        value: Value,
        location: Location,
    },
    Trigger {
        to: ActorId,
        trigger: Name,
        var: Name,
        location: Location,
        /// Set by a chart that runs on every machine, so that no machine needs telling.
        is_private: bool,
    },
    Play {
        to: ActorId,
        cue: Cue,
        location: Location,
        /// As for a trigger.
        is_private: bool,
    },
    Request {
        to: ActorId,
        request: Request,
        location: Location,
    },
    Noise {
        source: Option<ActorId>,
        at: Vec3,
        loudness: f32,
    },
    Damage {
        to: ActorId,
        amount: f32,
        instigator: Option<ActorId>,
        location: Location,
    },
    Use {
        to: ActorId,
        wish: Wish,
        location: Location,
    },
    /// No tag clears.
    Experience {
        tag: Option<Name>,
        values: Fields,
    },
    Despawn(ActorId),
    Spawn(Box<Birth>),
    Pause {
        to: ActorId,
        length: Time,
    },
}
