//! What a client and a server say to each other about uses.
//!
//! A client gives its requests rising numbers, and every word about one carries its number. Only a refusal may overtake
//! other news, and it says nothing about the object, so an object's news is always heard in order.

use super::definition::ObjectDef;
use super::instance::Users;
use super::policy::Step;
use crate::base::{AbortCause, ActorId, Malformed, Name, Refusal, Sink, Source, Time, Wire, wire};

wire! {
    /// What a player means to use, as the player's machine sees it.
    #[derive(Copy)]
    pub(crate) struct Aim {
        pub(super) object: ActorId,
        pub(super) side: u16,
        /// It stands for its verb. The server picks the action itself.
        pub(super) action: usize,
        pub(super) revision: u32,
    }
}

impl Aim {
    pub(super) fn verb(self, def: &ObjectDef) -> Option<Name> {
        Some(def.sides.get(usize::from(self.side))?.actions.get(self.action)?.verb)
    }
}

wire! {
    /// From a client, about a character that it owns.
    pub(crate) enum UseOrder {
        /// A hold has begun.
        Hold { aim: Aim },
        /// The hold was reset.
        LetGo,
        Request { number: u32, aim: Aim },
        /// The move or the action is over on the player's machine.
        Done { number: u32, step: Step },
        /// The player has called the use off, or its task has failed.
        Quit { number: u32, cause: AbortCause },
        /// After a resync: if this request never arrived, it needs an answer all the same.
        Remind { number: u32 },
    }
}

impl UseOrder {
    /// Makes an object that the client is not meant to have an unknown one.
    pub(crate) fn confine(&mut self, is_relevant: impl FnOnce(ActorId) -> bool) {
        if let Self::Hold { aim } | Self::Request { aim, .. } = self
            && !is_relevant(aim.object)
        {
            aim.object = ActorId::NOBODY;
        }
    }

    /// The answer for a client that does not own the character, so that its prediction ends.
    pub(crate) fn answer_to_stranger(&self) -> Option<UseNews> {
        let &Self::Request { number, aim } = self else { return None };
        let refusal = if aim.object == ActorId::NOBODY { Refusal::UnknownObject } else { Refusal::NotOwner };
        Some(UseNews::Refused { number, refusal, reason: None })
    }
}

wire! {
    /// All that clients know of an object.
    pub(crate) struct Status {
        pub(super) state: Option<Name>,
        /// How many times the state has changed.
        pub(super) revision: u32,
        pub(super) is_enabled: bool,
        pub(super) is_cooling: bool,
        pub(super) users: Users,
    }
}

impl Wire for Users {
    fn put(&self, sink: &mut dyn Sink) {
        self.len().put(sink);
        self.iter().for_each(|user| user.put(sink));
    }

    fn take(source: &mut dyn Source) -> Result<Self, Malformed> {
        (0..usize::take(source)?).map(|_| ActorId::take(source)).collect()
    }
}

wire! {
    /// A use that has claimed its object on the server.
    #[derive(Copy)]
    pub(crate) struct Underway {
        /// That of the request, or 0 for a use that the server began.
        pub(super) number: u32,
        pub(super) object: ActorId,
        pub(super) side: u16,
        pub(super) action: usize,
        /// With neither of these, it waits for other users.
        pub(super) is_moving: bool,
        pub(super) is_acting: bool,
        /// In its present phase.
        pub(super) elapsed: Time,
    }
}

wire! {
    /// What became of a use.
    #[derive(Copy)]
    pub(crate) enum Conclusion {
        Finished,
        Aborted { cause: AbortCause },
        Refused { refusal: Refusal, reason: Option<Name> },
    }
}

wire! {
    /// From the server. `serial` counts the news of one object or one character, so that what a snapshot
    /// already covers can be told from what it does not.
    pub(crate) enum UseNews {
        Object { serial: u32, status: Status },
        /// A character's use has begun, or gone on to its next step.
        Progress { serial: u32, underway: Underway },
        Ended { serial: u32, number: u32, conclusion: Conclusion },
        Refused { number: u32, refusal: Refusal, reason: Option<Name> },
    }
}

wire! {
    /// The present state of an object, a character, or an actor that is both.
    pub(crate) struct UseSnapshot {
        /// With the serial of its latest news.
        pub(super) object: Option<(u32, Status)>,
        pub(super) character: Option<CharacterSnapshot>,
    }
}

wire! {
    /// Besides the use, it holds what an owner needs in place of answers that were lost.
    pub(crate) struct CharacterSnapshot {
        pub(super) serial: u32,
        pub(super) underway: Option<Underway>,
        /// The number of the latest request to arrive.
        pub(super) received: u32,
        /// The requests that have yet to be judged.
        pub(super) waiting: Vec<u32>,
        /// What became of the last few.
        pub(super) concluded: Vec<(u32, Conclusion)>,
    }
}

/// Who hears a piece of news.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    /// The character's owner, ahead of other news.
    Owner,
    /// Every client that has the actor, in order.
    Watchers,
}

/// Whether a serial comes after another. They wrap, for servers that run long enough.
pub(super) fn is_later(serial: u32, than: u32) -> bool {
    serial.wrapping_sub(than).cast_signed() > 0
}
