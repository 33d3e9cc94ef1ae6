//! The little of the world that the hottest code needs, looked up once.

use super::limits::MAX_EFFECTS;
use super::{ActorId, Basis, Effect, EffectKind, Time, Vars, World};

/// An actor that is neither paused nor traced.
pub(crate) struct Reach<'w> {
    /// On the actor's clock.
    pub(crate) now: Time,
    pub(crate) vars: &'w mut Vars,
    /// `None` if the game has asked not to hear of states.
    pub(crate) states: Option<Reporter<'w>>,
}

/// Reports the states that an untraced actor enters and leaves.
pub(crate) struct Reporter<'w> {
    pub(super) list: &'w mut Vec<Effect>,
    pub(super) tick: u64,
    pub(super) actor: ActorId,
    pub(super) basis: Basis,
}

impl Reporter<'_> {
    #[inline(always)]
    pub(crate) fn has_room_for(&self, effects: usize) -> bool {
        self.list.len() + effects <= MAX_EFFECTS
    }

    #[inline(always)]
    pub(crate) fn report(&mut self, kinds: impl Iterator<Item = EffectKind>) {
        let Self { tick, actor, basis, .. } = *self;
        // With an iterator of known length, the compiler builds each effect where it will lie.
        self.list.extend(kinds.map(|kind| Effect { tick, actor: Some(actor), kind, basis }));
    }
}

impl World {
    /// `None` if the actor is paused or traced.
    #[inline(always)]
    pub(crate) fn reach_for(&mut self, id: ActorId) -> Option<Reach<'_>> {
        if self.traces(id) {
            return None;
        }
        let is_reported = self.reports_states();
        let Self { actors, schedule, effects, .. } = self;
        let actor = &mut actors[id.index()];
        if schedule.holds_still(actor) {
            return None;
        }
        let states = is_reported.then_some(Reporter {
            list: effects.for_states(),
            tick: self.tick,
            actor: id,
            basis: self.basis,
        });
        Some(Reach { now: actor.clock.local(schedule.time_for(actor)), vars: &mut actor.vars, states })
    }
}
