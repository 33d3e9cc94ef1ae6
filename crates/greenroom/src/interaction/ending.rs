//! The ways that a use comes to nothing, and the one place where every use ends.

use smallvec::SmallVec;

use super::instance::Use;
use super::messages::{Conclusion, UseOrder};
use super::scene::Scene;
use crate::base::{AbortCause, ActorId, EffectKind, System, UsePhase, Verdict};

impl Scene<'_> {
    /// Ends the character's use and commits nothing. If the server decides the use, a client leaves this to it.
    pub(super) fn abort(&mut self, id: ActorId, cause: AbortCause) {
        if let Some(using) = self.using(id).filter(|using| using.part.decides()) {
            self.give_up(id, using, cause, "");
        }
    }

    /// The same at the wish of the player or the game, which a client predicts.
    pub(crate) fn call_off(&mut self, id: ActorId, cause: AbortCause) {
        match self.prediction(id) {
            Some(using) => self.give_up(id, using, AbortCause::Cancelled, ""),
            None => self.abort(id, cause),
        }
    }

    /// `detail` is the host's reason for failing a task.
    pub(super) fn give_up(&mut self, id: ActorId, using: Use, cause: AbortCause, detail: &str) {
        if let Some(pair) = self.state.pair(self.defs, id, using.object) {
            self.world.trace(id, |world| {
                let colon = if detail.is_empty() { "" } else { ": " };
                let reason = format!("the use was aborted ({cause}){colon}{detail}");
                pair.trace(world, Verdict::Dropped, reason).at(using.action(self.defs).location)
            });
        }
        if using.part.is_predicting() {
            self.abandon(id, using, cause, Conclusion::Aborted { cause });
        } else {
            self.conclude(id, Conclusion::Aborted { cause });
        }
    }

    /// Those who have a slot in the object, and those who are holding the button on it.
    pub(super) fn parties_to(&self, object: ActorId) -> SmallVec<[ActorId; 4]> {
        self.uses_of(object).into_iter().map(|(user, _)| user).chain(self.holders_of(object)).collect()
    }

    pub(super) fn abort_uses_of(&mut self, id: ActorId, cause: AbortCause) {
        self.parties_to(id).into_iter().for_each(|character| self.abort(character, cause));
    }

    pub(super) fn conclude(&mut self, id: ActorId, conclusion: Conclusion) {
        self.stop(id, Some(conclusion));
    }

    /// Cancels the work of the character's use, if it has one, and ends it.
    pub(super) fn stop(&mut self, id: ActorId, conclusion: Option<Conclusion>) {
        if let Some(using) = self.using(id) {
            self.stop_work(id, using);
            self.end(id, conclusion);
        }
    }

    pub(super) fn stop_work(&mut self, id: ActorId, using: Use) {
        let (movement, action) = using.stage.runs();
        if movement.or(action).is_some() {
            self.report_phase(id, using, UsePhase::Ending);
        }
        movement.into_iter().chain(action).for_each(|run| run.cancel(self.world));
    }

    /// Every use ends here, which is the only place that frees a slot.
    pub(super) fn end(&mut self, id: ActorId, conclusion: Option<Conclusion>) {
        self.run_exit(id);
        let character = self.state.characters.get_mut(id);
        let Some(using) = character.and_then(|character| character.using.take()) else { return };
        if !using.part.decides() {
            self.refresh_claim(using.object);
        } else if using.stage.is_holding() && self.is_copy(using.object) {
            self.order(id, UseOrder::LetGo);
        } else if let Some(object) = self.state.objects.get_mut(using.object)
            && let Some(slot) = object.users.iter().position(|&user| user == id)
        {
            object.users.remove(slot);
            self.wake_trackers(using.object);
            self.publish_object(using.object);
        }
        if let Some(conclusion) = conclusion {
            self.report_conclusion(id, using.object, conclusion);
            self.publish_end(id, using, conclusion);
        }
        self.report_phase(id, using, UsePhase::None);
        self.world.wake(id, System::Interaction);
        if self.defs[using.def].is_joint && using.part.decides() && conclusion != Some(Conclusion::Finished) {
            self.regroup(using.object);
        }
    }

    pub(super) fn report_conclusion(&mut self, id: ActorId, object: ActorId, conclusion: Conclusion) {
        match conclusion {
            Conclusion::Finished => self.world.report(id, EffectKind::UseFinished { object }),
            Conclusion::Aborted { cause } => self.world.report(id, EffectKind::UseAborted { object, cause }),
            Conclusion::Refused { refusal, reason } => self.refuse(id, Some(object), refusal, reason),
        }
    }
}
