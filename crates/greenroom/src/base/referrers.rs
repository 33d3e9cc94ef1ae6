//! Who refers to whom.

use super::ActorId;
use super::growth::Roomy;

/// For each actor, those whose variables refer to it.
///
/// They are chained through one table, so a crowd can turn from one target to another without an allocation.
#[derive(Clone, Debug, Default)]
pub(super) struct Referrers {
    firsts: Roomy<ActorId, ActorId>,
    /// By target and holder.
    links: Roomy<(ActorId, ActorId), Link>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    previous: Option<ActorId>,
    next: Option<ActorId>,
}

impl Referrers {
    /// In no useful order.
    pub(super) fn of(&self, target: ActorId) -> impl Iterator<Item = ActorId> {
        let first = self.firsts.get(&target).copied();
        std::iter::successors(first, move |&holder| self.links.get(&(target, holder))?.next)
    }

    pub(super) fn add(&mut self, target: ActorId, holder: ActorId) {
        if self.links.contains_key(&(target, holder)) {
            return;
        }
        let next = self.firsts.put(target, holder);
        self.links.put((target, holder), Link { previous: None, next });
        if let Some(next) = self.link(target, next) {
            next.previous = Some(holder);
        }
    }

    pub(super) fn remove(&mut self, target: ActorId, holder: ActorId) {
        let Some(Link { previous, next }) = self.links.remove(&(target, holder)) else { return };
        if let Some(next) = self.link(target, next) {
            next.previous = previous;
        }
        match (self.link(target, previous), next) {
            (Some(previous), _) => previous.next = next,
            (None, Some(next)) => _ = self.firsts.put(target, next),
            (None, None) => _ = self.firsts.remove(&target),
        }
    }

    fn link(&mut self, target: ActorId, holder: Option<ActorId>) -> Option<&mut Link> {
        self.links.get_mut(&(target, holder?))
    }
}
