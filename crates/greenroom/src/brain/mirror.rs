//! A client's copy of a brain. It decides nothing, and shows what the server's does.

use super::definition::BrainDef;
use super::instance::{Brain, Visit};
use super::state::State;
use crate::base::{ActorId, EffectKind, Time, World, hidden, wire};

wire! {
    /// All that a client is shown of a brain. States go by their indices.
    pub(crate) struct BrainSnapshot {
        state: u8,
        previous: Option<u8>,
        elapsed: Time,
        stun_left: Time,
    }
}

impl Brain {
    pub(crate) fn snapshot(&self, now: Time) -> BrainSnapshot {
        let Self { visit, previous, .. } = self;
        let (elapsed, stun_left) = (now - visit.entered_at, visit.stun_left(now));
        BrainSnapshot { state: visit.state.index(), previous: previous.map(State::index), elapsed, stun_left }
    }
}

/// A copy, with everything that it acts on.
pub(crate) struct Mirror<'a> {
    pub(crate) def: &'a BrainDef,
    pub(crate) brain: &'a mut Brain,
    pub(crate) world: &'a mut World,
    pub(crate) actor: ActorId,
}

impl Mirror<'_> {
    pub(crate) fn restore(&mut self, BrainSnapshot { state, previous, elapsed, stun_left }: BrainSnapshot) {
        let state_at = |index: u8| self.def.table.states.get(usize::from(index)).copied();
        let (Some(state), previous) = (state_at(state), previous.and_then(state_at)) else { return };
        // A new copy's variable is empty, so its first state is always news.
        let is_news = self.world.get(self.actor, hidden::brain_state()) != Some(state.name().into());
        self.enter(state, previous, elapsed);
        self.stun_for(stun_left);
        if is_news {
            let (state, previous) = (state.name(), previous.map(State::name));
            let changed = EffectKind::BrainChanged { state, previous, instigator: None, reason: None };
            self.world.report(self.actor, changed);
        }
    }

    /// Follows one of the effects of the server's brain, and reports it here.
    pub(crate) fn follow(&mut self, mut effect: EffectKind) {
        match effect {
            EffectKind::BrainChanged { state, previous, .. } => {
                let Ok(state) = self.def.find(state) else { return };
                self.enter(state, previous.and_then(|name| self.def.find(name).ok()), Time::ZERO);
            }
            EffectKind::Stunned { duration } => self.stun_for(duration),
            EffectKind::Fled | EffectKind::Defeated { .. } => {}
            _ => return,
        }
        // The client may never have been shown the culprit.
        if let EffectKind::BrainChanged { instigator: culprit, .. }
        | EffectKind::Defeated { killer: culprit } = &mut effect
        {
            culprit.take_if(|culprit| *culprit == ActorId::NOBODY);
        }
        self.world.report(self.actor, effect);
    }

    fn enter(&mut self, state: State, previous: Option<State>, elapsed: Time) {
        let (now, max_time) = (self.world.now(self.actor), self.def.states[state].max_time);
        self.brain.visit = Visit { ends_at: now + (max_time - elapsed), ..Visit::new(state, now - elapsed) };
        self.brain.previous = previous;
        self.world.set(self.actor, hidden::brain_state(), state.name().into());
    }

    fn stun_for(&mut self, duration: Time) {
        self.brain.visit.stun_ends_at = self.world.now(self.actor) + duration;
    }
}
