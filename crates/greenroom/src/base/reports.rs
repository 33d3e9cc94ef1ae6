//! How the systems report effects, warnings and decisions.

use super::limits::MAX_EFFECTS;
use super::reach::Reporter;
use super::{ActorId, Effect, EffectKind, Location, Trace, Warning, World};

impl World {
    #[inline]
    pub(crate) fn report(&mut self, actor: impl Into<Option<ActorId>>, kind: EffectKind) {
        if self.effects.len() >= MAX_EFFECTS {
            return self.effects.mark_overflow(self.tick);
        }
        let effect = Effect { tick: self.tick, actor: actor.into(), kind, basis: self.basis };
        if self.history.highlights.is_some() {
            self.highlight(&effect);
        }
        self.effects.edit().push(effect);
    }

    /// The network learns of states from their effects, so it needs them whatever the game has asked.
    #[inline(always)]
    pub(crate) fn reports_states(&self) -> bool {
        !self.omits_states || self.is_networked()
    }

    /// Reports that a chart has entered or left a state.
    #[inline(always)]
    pub(crate) fn report_state(
        &mut self,
        actor: ActorId,
        is_untraced: bool,
        kind: impl FnOnce() -> EffectKind,
    ) {
        if !self.reports_states() {
            return;
        }
        let mut reporter =
            Reporter { list: self.effects.for_states(), tick: self.tick, actor, basis: self.basis };
        if is_untraced && reporter.has_room_for(1) {
            reporter.report(std::iter::once_with(kind));
        } else {
            self.report(actor, kind());
        }
    }

    #[cold]
    pub(crate) fn warn(
        &mut self,
        actor: impl Into<Option<ActorId>>,
        location: impl Into<Option<Location>>,
        message: impl Into<String>,
    ) {
        let warning = Warning { message: message.into(), location: location.into() };
        self.report(actor, EffectKind::Warning(Box::new(warning)));
    }

    /// Records a decision. With tracing off, this is one branch and `explain` is never called.
    #[inline]
    pub(crate) fn trace(&mut self, actor: impl Into<Option<ActorId>>, explain: impl FnOnce(&Self) -> Trace) {
        let actor = actor.into();
        if self.may_trace(actor) {
            self.record_decision(actor, true, explain);
        }
    }

    /// The same for a decision that is kept and not reported, as some effect tells of it already.
    #[inline]
    pub(crate) fn note(&mut self, actor: impl Into<Option<ActorId>>, explain: impl FnOnce(&Self) -> Trace) {
        let actor = actor.into();
        if self.may_trace(actor) {
            self.record_decision(actor, false, explain);
        }
    }

    #[cold]
    #[inline(never)]
    fn record_decision(
        &mut self,
        actor: Option<ActorId>,
        is_reported: bool,
        explain: impl FnOnce(&Self) -> Trace,
    ) {
        if self.traces(actor) {
            let trace = explain(self);
            if is_reported {
                self.report(actor, EffectKind::Traced(Box::new(trace.unfiled())));
            }
            self.keep(actor, trace);
        }
    }

    /// Notes that a state or a rule has run, for the coverage of scenarios.
    #[inline]
    pub(crate) fn reach(&mut self, location: &Location) {
        #[cold]
        #[inline(never)]
        fn record(world: &mut World, location: &Location) {
            world.reached.insert(*location);
        }
        if self.tracing && self.traces_all() {
            record(self, location);
        }
    }
}
