//! A use from its claim onwards: the move, the action, and the two ways to end.

use super::definition::{Job, StartAction};
use super::instance::{Stage, Use};
use super::scene::Scene;
use crate::base::{AbortCause, ActorId, EffectKind, Outcome, System, UsePhase, Value, Verdict, Work, hidden};

impl Scene<'_> {
    pub(super) fn using(&self, id: ActorId) -> Option<Use> {
        self.state.characters.get(id)?.using
    }

    pub(super) fn set_use(&mut self, id: ActorId, using: Use) {
        if let Some(character) = self.state.characters.get_mut(id) {
            character.using = Some(using);
        }
    }

    pub(super) fn report_phase(&mut self, id: ActorId, using: Use, phase: UsePhase) {
        self.world.report(id, EffectKind::UsePhaseChanged { object: using.object, phase });
    }

    /// Sets the alarm for the next thing that the use waits for.
    pub(super) fn schedule(&mut self, id: ActorId) {
        let Some(character) = self.state.characters.get(id) else { return };
        let Some(using) = character.using else { return };
        if using.stalled_at.is_none() {
            self.world.wake_at(id, using.stage.deadline());
        }
        if character.def.able_if.as_ref().is_some_and(|able_if| able_if.is_restless) {
            self.world.wake(id, System::Interaction);
        }
    }

    /// Starts the move and the action of a use whose object is claimed.
    pub(super) fn start_work(&mut self, id: ActorId, using: Use) {
        let side = using.side(self.defs);
        let movement = side.movement.as_ref().map(|job| {
            self.report_phase(id, using, UsePhase::Moving);
            self.start_job(id, using, job)
        });
        match (movement, side.start_action) {
            (Some(movement), StartAction::After) => {
                self.set_use(id, Use { stage: Stage::Moving { movement }, ..using });
            }
            _ => self.start_action(id, using, movement),
        }
        self.advance_work(id);
    }

    /// Goes on from whatever work is over.
    pub(super) fn advance_work(&mut self, id: ActorId) {
        if self.using(id).is_some() && !self.is_able(id) {
            return self.abort(id, AbortCause::Unable);
        }
        let now = self.world.now(id);
        while let Some(using @ Use { stalled_at: None, .. }) = self.using(id) {
            let (movement, action) = using.stage.work();
            match (movement.and_then(|work| work.collect(self.world, now)), action) {
                (Some(Outcome::Failed(why)), _) => self.abort_because(id, AbortCause::MoveFailed, &why),
                (Some(Outcome::Done(_)), None) => self.start_action(id, using, None),
                (Some(Outcome::Done(_)), Some(action)) => {
                    self.set_use(id, Use { stage: Stage::Acting { action, movement: None }, ..using });
                }
                (None, _) => match action.and_then(|work| work.collect(self.world, now)) {
                    Some(Outcome::Failed(why)) => self.abort_because(id, AbortCause::ActionFailed, &why),
                    Some(Outcome::Done(_)) => self.finish(id, using),
                    None => return,
                },
            }
        }
    }

    /// Acts on an object's pause beginning or ending. Its use stands still meanwhile.
    pub(crate) fn notice_pause(&mut self, object: ActorId) {
        self.wake_trackers(object);
        let Some(user) = self.state.objects.get(object).and_then(|object| object.user) else { return };
        let Some(using) = self.using(user) else { return };
        let now = self.world.now(user);
        let stage = using.stalled_at.map_or(using.stage, |since| using.stage.postponed(now - since));
        self.set_use(user, Use { stage, stalled_at: self.world.is_paused(object).then_some(now), ..using });
        self.world.wake(user, System::Interaction);
    }

    /// Commits an action on the object that has ended since the last tick.
    /// A game that finishes a pick-up and despawns the item in one frame has not cut the use short.
    pub(super) fn settle_use_of(&mut self, object: ActorId) {
        if let Some(user) = self.state.objects.get(object).and_then(|object| object.user)
            && let Some(Use { stage: Stage::Acting { .. }, .. }) = self.using(user)
            && !self.world.is_paused(user)
        {
            self.advance_work(user);
        }
    }

    fn start_action(&mut self, id: ActorId, using: Use, movement: Option<Work>) {
        self.report_phase(id, using, UsePhase::Acting);
        let action = match &using.action(self.defs).job {
            Some(job) => self.start_job(id, using, job),
            None => Work::Until(self.world.now(id)),
        };
        self.set_use(id, Use { stage: Stage::Acting { action, movement }, ..using });
    }

    /// The task is the character's, and its arguments are worked out by the object.
    fn start_job(&mut self, id: ActorId, using: Use, job: &Job) -> Work {
        let now = self.world.now(id);
        let Some(object) = self.state.objects.get_mut(using.object) else { return Work::Until(now) };
        let frame = object.frame(using.object, id);
        job.work.start_as(self.world, &frame, now, Some(System::Interaction), |task| {
            (task.actor, task.object) = (Some(id), Some(using.object));
            if let Some(slot) = job.kept_in {
                object.kept.resize(object.kept.len().max(slot + 1), None);
                task.instance = *object.kept[slot].get_or_insert(task.id);
            }
        })
    }

    fn finish(&mut self, id: ActorId, using: Use) {
        let action = using.action(self.defs);
        self.stop_work(id, using);
        self.world.reach(&action.location);
        // Each change is reported here, so that it is not taken for one from outside.
        if let Some(then) = action.then {
            self.world.set(using.object, hidden::object_state(), Value::Name(then));
            self.report_state(using.object);
        }
        if let Some(object) = self.state.objects.get(using.object) {
            action.on_finish.run(self.world, &object.frame(using.object, id));
            self.report_state(using.object);
        }
        self.end(id, Some(EffectKind::UseFinished { object: using.object }));
    }

    /// Ends the character's use, if it has one, and commits nothing.
    pub(crate) fn abort(&mut self, id: ActorId, cause: AbortCause) {
        self.abort_because(id, cause, "");
    }

    /// `detail` is the host's reason for failing a task.
    fn abort_because(&mut self, id: ActorId, cause: AbortCause, detail: &str) {
        let Some(using) = self.using(id) else { return };
        if let Some(pair) = self.state.pair(self.defs, id, using.object) {
            self.world.trace(id, |world| {
                let colon = if detail.is_empty() { "" } else { ": " };
                let reason = format!("the use was aborted ({cause}){colon}{detail}");
                pair.trace(world, Verdict::Dropped, reason).at(using.action(self.defs).location)
            });
        }
        if !using.stage.is_holding() {
            self.stop_work(id, using);
        }
        self.end(id, Some(EffectKind::UseAborted { object: using.object, cause }));
    }

    /// Aborts the use that has claimed the object, and every hold on it.
    pub(super) fn abort_uses_of(&mut self, id: ActorId, cause: AbortCause) {
        let Some(object) = self.state.objects.get(id) else { return };
        for character in object.user.into_iter().chain(self.holders_of(id)) {
            self.abort(character, cause);
        }
    }

    fn stop_work(&mut self, id: ActorId, using: Use) {
        self.report_phase(id, using, UsePhase::Ending);
        let (movement, action) = using.stage.work();
        movement.into_iter().chain(action).for_each(|work| work.cancel(self.world));
    }

    /// Every use ends here, which is the only place that frees a claim.
    pub(super) fn end(&mut self, id: ActorId, result: Option<EffectKind>) {
        let character = self.state.characters.get_mut(id);
        let Some(using) = character.and_then(|character| character.using.take()) else { return };
        if let Some(object) = self.state.objects.get_mut(using.object)
            && object.user.take_if(|user| *user == id).is_some()
        {
            self.wake_trackers(using.object);
        }
        if let Some(result) = result {
            self.world.report(id, result);
        }
        self.report_phase(id, using, UsePhase::None);
        self.world.wake(id, System::Interaction);
    }
}
