//! An object that needs several users at once. They start together, and start again if one is replaced.

use super::instance::{Stage, Use};
use super::policy::Step;
use super::scene::Scene;
use crate::base::{ActorId, System, UsePhase, hidden};

impl Scene<'_> {
    /// Goes on from the move.
    pub(super) fn arrive(&mut self, id: ActorId, using: Use) {
        if self.defs[using.def].is_joint {
            self.wait_for_crew(id, using);
        } else {
            self.start_action(id, using, None);
        }
    }

    /// Cancels whatever work the use has.
    pub(super) fn wait_for_crew(&mut self, id: ActorId, mut using: Use) {
        let (movement, action) = using.stage.runs();
        movement.into_iter().chain(action).for_each(|run| run.cancel(self.world));
        using.done_by_player[Step::Action as usize] = false;
        self.report_phase(id, using, UsePhase::Waiting);
        self.enter(id, using, Stage::Waiting);
    }

    /// Whether every slot has a user that is free to go on, and passes the test.
    fn whole_crew(&self, using: Use, test: impl Fn(Use) -> bool) -> bool {
        let is_ready = |&&(id, using): &&(ActorId, Use)| {
            using.part.commits() && !self.world.is_paused(id) && test(using)
        };
        self.uses_of(using.object).iter().filter(is_ready).count() == self.defs[using.def].slots
    }

    /// Starts everyone's action if all are waiting, and says whether it did.
    pub(super) fn muster(&mut self, id: ActorId, using: Use) -> bool {
        if !self.whole_crew(using, |using| matches!(using.stage, Stage::Waiting)) {
            return false;
        }
        let crew = self.uses_of(using.object);
        for &(member, mut using) in &crew {
            // Word of the last attempt may have come since it was called off.
            using.done_by_player[Step::Action as usize] = false;
            self.start_action(member, using, None);
            self.world.wake(member, System::Interaction);
        }
        crew.into_iter()
            .filter(|&(member, _)| member != id)
            .for_each(|(member, _)| self.advance_work(member));
        true
    }

    /// Whether a use whose own work is done has nobody to wait for. One press ends a lasting action for all.
    pub(super) fn may_finish(&self, using: Use) -> bool {
        let lasts = using.action(self.defs).lasts;
        !self.defs[using.def].is_joint || self.whole_crew(using, |using| lasts || using.is_over())
    }

    /// Sends those who had started back to waiting, when one of them has left.
    pub(super) fn regroup(&mut self, object: ActorId) {
        for (member, using) in self.uses_of(object).into_iter().filter(|(_, using)| using.stage.has_acted()) {
            self.wait_for_crew(member, using);
            self.run_exit(member);
        }
        // An `exit` that has put the state back is no reason to abort those who still wait in it.
        if let Some(&(_, using)) = self.uses_of(object).first()
            && self.world.get_as(object, hidden::object_state()) == Some(using.action(self.defs).state)
        {
            self.report_state(object);
        }
    }
}
