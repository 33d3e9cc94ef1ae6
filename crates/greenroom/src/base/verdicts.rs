//! The words that interaction and experiences report in.

use std::fmt;

use super::{ActorId, Name, Time, words};

words! {
    /// How far a character has got with using an object.
    #[non_exhaustive]
    pub enum UsePhase {
        /// It is using nothing.
        None = "none",
        /// It has reserved the object, and has yet to begin.
        Reserved = "reserved",
        /// The button is down and the hold is filling.
        Holding = "holding",
        /// A client's request is leaving for the server. This is reported, and the use then runs at once.
        Pending = "pending",
        /// It is moving into place.
        Moving = "moving",
        /// It is in place, and the object needs more users.
        Waiting = "waiting",
        /// The action is running.
        Acting = "acting",
        /// The result is being committed. That is over within the tick, unless it waits for the server or for other users.
        Ending = "ending",
    }
}

words! {
    /// Why a character cannot use an object. A server tests for these in this order.
    #[non_exhaustive]
    pub enum Refusal {
        /// The server has no such object.
        UnknownObject = "unknown_object",
        /// This machine does not control the character.
        NotOwner = "not_owner",
        /// An experience is set, and the client or the server has yet to load it.
        NotReady = "not_ready",
        /// The character is using something, or is paused, stunned, dead or not able. Or the object is paused.
        Busy = "busy",
        /// Others have claimed or reserved every slot of the object.
        InUse = "in_use",
        /// It is too far away, or nothing is near.
        Distance = "distance",
        /// It is too far above or below.
        Height = "height",
        /// It is looking elsewhere.
        Facing = "facing",
        /// It stands in none of the object's arcs.
        Side = "side",
        /// Something stands between it and the object.
        LineOfSight = "line_of_sight",
        /// The object is not enabled.
        Disabled = "disabled",
        /// A condition does not hold.
        Condition = "condition",
        /// The object was used too recently.
        Cooldown = "cooldown",
        /// The server did not hear the hold begin.
        Hold = "hold",
        /// The object's state changed on the server while the request was on its way.
        Stale = "stale",
        /// The side has no action for the object's state, or none with that verb.
        NoActionForState = "no_action_for_state",
    }
}

words! {
    /// Why a use ended with nothing committed.
    #[non_exhaustive]
    pub enum AbortCause {
        /// The character died.
        Death = "death",
        /// The character was stunned.
        Stun = "stun",
        /// The character's `able_if` stopped holding.
        Unable = "unable",
        /// The character or the object despawned.
        Despawn = "despawn",
        /// The character's player left.
        Disconnect = "disconnect",
        /// This machine no longer controls the character.
        LossOfControl = "loss_of_control",
        /// Something else changed the object's state.
        StateChanged = "state_changed",
        /// The player let go of a hold, or the player or the game called the use off.
        Cancelled = "cancelled",
        /// The move's task failed.
        MoveFailed = "move_failed",
        /// The action's task failed.
        ActionFailed = "action_failed",
        /// The move or the action outlasted its `watchdog`, or a reservation ran out.
        Watchdog = "watchdog",
    }
}

/// One object as one character sees it: what a prompt or an icon needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// The object.
    pub object: ActorId,
    /// The game's name for how to present it.
    pub kind: Name,
    /// The side that the character is on, counted from 0 in the object's file.
    pub side: Option<u16>,
    /// Whether to show it at all.
    pub visible: bool,
    /// Why it cannot be used, or `None` if it can.
    pub refusal: Option<Refusal>,
    /// The `else` of the condition that failed.
    pub reason: Option<Name>,
    /// What a press would do, or what the character is doing. `None` if the side has no action for the state.
    pub verb: Option<Name>,
    /// Whether that has a hold.
    pub has_hold: bool,
    /// How much of the character's hold on it has passed, and how long the hold is.
    pub(crate) held: Option<(Time, Time)>,
}

impl View {
    /// From 0 to 1 while the character holds the button on this object, and otherwise 0.
    /// It is as of when the view was read, and a change in it is not reported.
    pub fn hold_progress(&self) -> f32 {
        self.held.map_or(0.0, |(passed, length)| passed.fraction_of(length))
    }

    /// Whether a press could use the object.
    pub fn is_usable(&self) -> bool {
        self.refusal.is_none()
    }
}

words! {
    /// What the runtime's experience is doing.
    #[non_exhaustive]
    pub enum ExperienceState {
        /// None is set.
        None = "none",
        /// One has been accepted, and starts loading on the next tick.
        Resolving = "resolving",
        /// Its stages are running.
        Loading = "loading",
        /// It is running.
        Ready = "ready",
        /// Stages are being undone.
        Deactivating = "deactivating",
        /// The last attempt failed, and nothing is running.
        Failed = "failed",
    }
}

words! {
    /// When a waiter hears that an experience is ready.
    #[non_exhaustive]
    pub enum Tier {
        /// First.
        High = "high",
        /// Second.
        Normal = "normal",
        /// Last.
        Low = "low",
    }
}

/// Identifies a waiter or a listener in the effects that answer it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub(crate) u64);

impl fmt::Display for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ticket {}", self.0)
    }
}
