//! What the network asks of interaction.

use super::Runtime;
use crate::base::{AbortCause, ActorId, Offence};
use crate::interaction::{Audience, UseNews, UseOrder, UseSnapshot, Validation};

/// On a server.
impl Runtime {
    pub(crate) fn set_validation(&mut self, validation: Validation) {
        self.interaction.shared.validation = validation;
    }

    /// The message behind the next `News::Interaction`.
    pub(crate) fn next_use_news(&mut self) -> Option<(Audience, UseNews)> {
        self.interaction.shared.news.pop_front()
    }

    /// For a living character that the sender owns. A request is judged in the next tick.
    pub(crate) fn take_use_order(
        &mut self,
        character: ActorId,
        order: UseOrder,
        is_ready: bool,
    ) -> Result<(), Offence> {
        self.scene().take_order(character, order, is_ready)
    }

    pub(crate) fn use_snapshot(&self, actor: ActorId) -> Option<UseSnapshot> {
        self.interaction.snapshot(&self.world, actor)
    }
}

/// On a client.
impl Runtime {
    /// The message behind the next `News::Interaction`.
    pub(crate) fn next_use_order(&mut self) -> Option<UseOrder> {
        self.interaction.shared.orders.pop_front()
    }

    pub(crate) fn take_use_news(&mut self, actor: ActorId, news: UseNews) {
        self.scene().take_news(actor, news);
    }

    /// For a new copy, or for one that may have missed news.
    pub(crate) fn apply_use_snapshot(&mut self, actor: ActorId, snapshot: UseSnapshot) {
        self.scene().take_snapshot(actor, snapshot);
    }
}

/// On either.
impl Runtime {
    /// Ends the actor's use, and forgets its requests. Call it whenever the actor changes hands, even from one
    /// client to another, and when the connection to its owner or to the server is lost.
    pub(crate) fn standing_changed(&mut self, actor: ActorId, cause: AbortCause) {
        self.scene().change_hands(actor, cause);
    }
}
