//! What the systems need to know about being one machine among several.

use std::fmt;

use super::{ActorId, Cue, Effect, EffectKind, Event, Name, Ticket, World, words};

/// Identifies a player to a server. The game's transport supplies it, and must vouch for it:
/// whoever connects with an id gets that id's actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(clippy::exhaustive_structs, reason = "it is the transport's number")]
pub struct ClientId(pub u64);

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "client {}", self.0)
    }
}

words! {
    /// What this machine is, which decides the stages that it runs.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Role {
        /// A game on one machine. It runs every stage.
        #[default]
        Standalone = "standalone",
        /// A server with a player of its own. It runs every stage.
        ListenHost = "listen",
        /// A server with no player. It skips `on: player`.
        DedicatedServer = "dedicated",
        /// It skips `on: authority`.
        Client = "client",
    }
}

words! {
    /// Why an [`Effect`] happened on this machine.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Basis {
        /// This machine decided it.
        #[default]
        Local = "local",
        /// Another machine decided it, and this one is following.
        Mirrored = "mirrored",
        /// It happened some time ago, and this client is catching up. Show the result, but not the change:
        /// an open door should not swing open.
        Sync = "sync",
        /// This client has gone ahead, and expects the server to agree.
        Predicted = "predicted",
        /// The server did not agree, and this client is going back.
        Correction = "correction",
        /// A snapshot was restored or a save was loaded, so the game must stop this task, or take it up again.
        Restored = "restored",
    }
}

/// Which clients have a copy of one of the server's actors. Its owner has, unless that is `Nobody`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Relevance {
    /// All of them.
    #[default]
    Everyone,
    /// None: it exists only on the server.
    Nobody,
    /// Only its owner.
    Owner,
    /// These.
    Only(Vec<ClientId>),
    /// Those with an actor of their own within this many metres, seen from above. They keep it until it is a
    /// tenth farther.
    Within(f32),
}

/// What an actor is to this machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Standing {
    /// This machine decides everything about it: any actor of a standalone game, a server's own, or one that
    /// a client has spawned for itself.
    #[default]
    Own,
    /// On a server: a client controls it.
    Lent,
    /// On a client: the server's actor, which this client controls.
    Borrowed,
    /// On a client: the server's actor, which this client only watches.
    Watched,
}

impl Standing {
    /// Whether it is a client's copy of the server's actor.
    pub(crate) fn is_copy(self) -> bool {
        matches!(self, Self::Borrowed | Self::Watched)
    }

    /// Whether this machine controls it.
    pub(crate) fn is_controlled(self) -> bool {
        matches!(self, Self::Own | Self::Borrowed)
    }
}

/// Something about an actor that other machines may need to hear of.
#[derive(Clone, Debug)]
pub(crate) enum News {
    Effect(EffectKind),
    /// A variable marked `replicate` has changed.
    Var(Name),
    Trigger(Name),
    Play(Cue),
    /// An event for the charts that run on the other machine.
    Event(Event),
    /// It has been paused or resumed.
    Pause,
    Moved,
    /// A layer of its animator, by index, has started a transition or been cut to a state.
    Motion(usize),
    /// The interaction system has queued one message. This holds its place in the order.
    Interaction,
}

/// The news since the network last looked, in order. Only a server or a client keeps one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    news: Vec<(ActorId, News)>,
    /// How many of the world's effects have been copied or passed over.
    effects_seen: usize,
    /// While this is set, what happens concerns this machine alone.
    is_muted: bool,
}

impl EffectKind {
    fn is_mirrored(&self) -> bool {
        matches!(
            self,
            Self::Spawned
                | Self::Despawned
                | Self::Emitted { .. }
                | Self::Entered { .. }
                | Self::Exited { .. }
                | Self::Finished { .. }
                | Self::BrainChanged { .. }
                | Self::Defeated { .. }
                | Self::Fled
                | Self::Stunned { .. }
        )
    }
}

impl World {
    /// Whether this is a server or a client.
    #[inline]
    pub(crate) fn is_networked(&self) -> bool {
        self.journal.is_some()
    }

    #[inline]
    pub(crate) fn standing(&self, id: ActorId) -> Standing {
        self.actor(id).standing
    }

    /// Whether this is a copy's variable that the server keeps up to date.
    pub(crate) fn is_from_server(&self, id: ActorId, var: Name) -> bool {
        self.standing(id).is_copy() && self.actor(id).vars.is_replicated(var)
    }

    /// Does nothing in a standalone game.
    #[inline]
    pub(crate) fn announce(&mut self, actor: ActorId, news: News) {
        if self.is_networked() {
            self.journal_news(actor, news);
        }
    }

    #[inline(never)]
    fn journal_news(&mut self, actor: ActorId, news: News) {
        self.journal_effects();
        // These two keep other bookkeeping in step, so they count even while the rest does not.
        let is_vital = matches!(news, News::Interaction | News::Moved)
            || self.role != Role::Client && matches!(news, News::Var(_));
        if let Some(journal) = self.journal.as_mut().filter(|journal| is_vital || !journal.is_muted) {
            journal.news.push((actor, news));
        }
    }

    /// Copies the effects that other machines mirror into the journal.
    pub(super) fn journal_effects(&mut self) {
        let Some(journal) = &mut self.journal else { return };
        let fresh = &self.effects[std::mem::replace(&mut journal.effects_seen, self.effects.len())..];
        let mirrored = fresh.iter().filter(|effect| !journal.is_muted && effect.kind.is_mirrored());
        journal.news.extend(
            mirrored.filter_map(|Effect { actor, kind, .. }| Some(((*actor)?, News::Effect(kind.clone())))),
        );
    }

    /// Keeps the effects that are waiting out of the journal.
    pub(crate) fn pass_over_effects(&mut self) {
        self.journal.iter_mut().for_each(|journal| journal.effects_seen = self.effects.len());
    }

    /// Call this just before the effects are taken away.
    #[inline(never)]
    pub(crate) fn close_journal_page(&mut self) {
        self.journal_effects();
        self.journal.iter_mut().for_each(|journal| journal.effects_seen = 0);
    }

    /// Moves the news into `news`, which must be empty.
    pub(crate) fn take_news(&mut self, news: &mut Vec<(ActorId, News)>) {
        self.journal_effects();
        self.journal.iter_mut().for_each(|journal| std::mem::swap(&mut journal.news, news));
    }

    /// Keeps what happens from here on out of the journal, or lets it in again. Gives the previous setting.
    pub(crate) fn mute(&mut self, is_muted: bool) -> bool {
        self.journal_effects();
        self.journal.as_mut().is_some_and(|journal| std::mem::replace(&mut journal.is_muted, is_muted))
    }

    pub(crate) fn is_muted(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| journal.is_muted)
    }

    /// Runs `work`, and marks the effects that it reports.
    pub(crate) fn with_basis<T>(&mut self, basis: Basis, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.basis, basis);
        let result = work(self);
        self.basis = outer;
        result
    }
}

words! {
    /// Why a server refused a message.
    #[non_exhaustive]
    pub enum Offence {
        /// It is not a message, or it names something that does not exist.
        Malformed = "malformed",
        /// It is longer than the server allows.
        Oversized = "oversized",
        /// It has been received before.
        Repeated = "repeated",
        /// The client is sending too many.
        TooFrequent = "too_frequent",
        /// It is about an actor that the client does not own.
        NotOwner = "not_owner",
        /// A client may not ask for that.
        Forbidden = "forbidden",
    }
}

/// What happened to a connection.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's doc covers its fields")]
pub enum NetEffect {
    /// On a server: a client has been let in. If it `is_back`, it has its actors again.
    #[non_exhaustive]
    ClientJoined { client: ClientId, is_back: bool },
    /// On a server: a client's protocol or definitions differ. Send its last packet, and disconnect it.
    #[non_exhaustive]
    ClientRefused { client: ClientId, reason: Box<str> },
    /// On a server: a client has gone. Its actors wait for it.
    #[non_exhaustive]
    ClientLeft { client: ClientId },
    /// On a server: a client did not come back in time. Each of its actors reports `OwnerChanged` before this.
    #[non_exhaustive]
    ClientForgotten { client: ClientId },
    /// On a server: a client fell too far behind, and is being sent the present state instead.
    #[non_exhaustive]
    ClientResynced { client: ClientId },
    /// On a server: a message was refused. All are counted, but a client's are reported once a second at most.
    #[non_exhaustive]
    MessageRefused { client: ClientId, offence: Offence },
    /// On a server: a client has finished loading the present experience.
    #[non_exhaustive]
    ClientReady { client: ClientId, experience: Name },
    /// On a server: a client cannot run the present experience.
    #[non_exhaustive]
    ClientNotReady { client: ClientId, experience: Name, reason: Box<str> },
    /// On a server: a wait for the clients is over. `missing` are those that refused or ran out of time.
    #[non_exhaustive]
    BarrierLifted { ticket: Ticket, missing: Box<[ClientId]> },
    /// On a server: the actor has another owner.
    #[non_exhaustive]
    OwnerChanged { owner: Option<ClientId>, previous: Option<ClientId> },

    /// On a client: the server has let it in, and the initial sync follows.
    Joined,
    /// On a client: it has the server's present state, after joining or after falling behind.
    Synced,
    /// On a client: the connection is over. The reason names any files that differ.
    #[non_exhaustive]
    Disconnected { reason: Box<str> },
    /// On a client: it has gained or lost control of the actor.
    #[non_exhaustive]
    ControlChanged { is_owned: bool },
}
