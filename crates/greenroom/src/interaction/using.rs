//! A use from its claim onwards: the move and the action.

use smallvec::SmallVec;

use super::definition::{Action, Job, StartAction};
use super::instance::{Stage, Use};
use super::messages::UseOrder;
use super::policy::{Policy, Run, Step};
use super::scene::Scene;
use crate::base::{AbortCause, ActorId, Basis, EffectKind, Outcome, System, Time, UsePhase, Work};

impl Scene<'_> {
    pub(super) fn using(&self, id: ActorId) -> Option<Use> {
        self.state.characters.get(id)?.using
    }

    /// The uses that have claimed or reserved the object and that this machine is running, earliest first.
    pub(super) fn uses_of(&self, object: ActorId) -> SmallVec<[(ActorId, Use); 2]> {
        let users = self.state.objects.get(object).into_iter().flat_map(|object| &object.users);
        let uses = users
            .filter(|&&user| self.world.is_alive(user))
            .filter_map(|&user| Some((user, self.using(user)?)));
        uses.filter(|(_, using)| using.object == object && !using.stage.is_holding()).collect()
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
            self.world.wake_at(id, using.stage.deadline().min(using.expiry(self.defs)));
        }
        if using.part.decides() && character.def.able_if.as_ref().is_some_and(|able_if| able_if.is_restless) {
            self.world.wake(id, System::Interaction);
        }
    }

    /// Starts the move and the action of a use whose object is claimed.
    pub(super) fn start_work(&mut self, id: ActorId, using: Use) {
        match (self.start_move(id, using), using.side(self.defs).start_action) {
            (Some(movement), StartAction::After) => self.enter(id, using, Stage::Moving { movement }),
            (None, _) => self.arrive(id, using),
            (movement, _) => self.start_action(id, using, movement),
        }
        self.advance_work(id);
    }

    /// Puts a use that has its claim in another stage.
    pub(super) fn enter(&mut self, id: ActorId, using: Use, stage: Stage) {
        let since = using.stalled_at.unwrap_or(self.world.now(id));
        self.set_use(id, Use { stage, since, head_start: Time::ZERO, ..using });
        if using.part.decides() {
            self.publish_progress(id);
        } else {
            self.visit(id, using.object);
        }
    }

    /// Goes on from whatever work is over.
    pub(super) fn advance_work(&mut self, id: ActorId) {
        let Some(Use { part, .. }) = self.using(id) else { return };
        if part.decides() && !self.is_able(id) {
            self.abort(id, AbortCause::Unable);
        } else if part.is_predicting() {
            self.with_basis(Basis::Predicted, |scene| scene.take_results(id));
        } else {
            self.take_results(id);
        }
    }

    fn take_results(&mut self, id: ActorId) {
        while let Some(using @ Use { stalled_at: None, .. }) = self.using(id) {
            if using.part.commits() && using.stage.has_acted() && !using.owes_exit {
                self.run_enter(id, using);
                continue;
            }
            match (self.poll(id, Step::Move), using.stage) {
                (Some(Outcome::Failed(why)), _) => self.give_up(id, using, AbortCause::MoveFailed, &why),
                (Some(Outcome::Done(_)), Stage::Acting { action, .. }) => {
                    self.set_use(id, Use { stage: Stage::Acting { action, movement: None }, ..using });
                    self.publish_progress(id);
                }
                (Some(Outcome::Done(_)), _) => self.arrive(id, using),
                (None, Stage::Waiting) if self.muster(id, using) => {}
                (None, Stage::Ending) if using.part.commits() && self.may_finish(using) => {
                    self.finish(id, using)
                }
                (None, _) => match self.poll(id, Step::Action) {
                    Some(Outcome::Failed(why)) => self.give_up(id, using, AbortCause::ActionFailed, &why),
                    Some(Outcome::Done(_)) if using.part.commits() && self.may_finish(using) => {
                        self.finish(id, using)
                    }
                    Some(Outcome::Done(_)) => {
                        self.stop_work(id, using);
                        self.enter(id, using, Stage::Ending);
                    }
                    None if self.world.now(id) >= using.expiry(self.defs) => {
                        return self.give_up(id, using, AbortCause::Watchdog, "its time ran out");
                    }
                    None => return,
                },
            }
        }
    }

    fn poll(&mut self, id: ActorId, step: Step) -> Option<Outcome> {
        let using = self.state.characters.get_mut(id)?.using.as_mut()?;
        let (now, Use { part, number, done_by_player, .. }) = (self.world.now(id), *using);
        let run = using.stage.run_mut(step)?;
        let outcome = run.poll(self.world, now, part, done_by_player[step as usize])?;
        // The end of any action also tells the server that the player's next request is not out of turn.
        let matters = step == Step::Action || run.policy.trusts_player();
        if part.is_predicting() && matters && matches!(outcome, Outcome::Done(_)) {
            self.order(id, UseOrder::Done { number, step });
        }
        Some(outcome)
    }

    /// Acts on an object's pause beginning or ending. Its use stands still meanwhile.
    pub(crate) fn notice_pause(&mut self, object: ActorId) {
        self.wake_trackers(object);
        for (user, using) in self.uses_of(object) {
            let now = self.world.now(user);
            let lost = now - using.stalled_at.unwrap_or(now);
            let stalled_at = self.world.is_paused(object).then_some(now);
            self.set_use(
                user,
                Use { stage: using.stage.postponed(lost), since: using.since + lost, stalled_at, ..using },
            );
            self.world.wake(user, System::Interaction);
        }
    }

    /// Commits an action on the object that has ended since the last tick.
    /// A game that finishes a pick-up and despawns the item in one frame has not cut the use short.
    pub(super) fn settle_use_of(&mut self, object: ActorId) {
        for (user, using) in self.uses_of(object) {
            if using.stage.has_acted() && !self.world.is_paused(user) {
                self.confirm(user);
                self.advance_work(user);
            }
        }
    }

    pub(super) fn start_move(&mut self, id: ActorId, using: Use) -> Option<Run> {
        let job = using.side(self.defs).movement.as_ref()?;
        self.report_phase(id, using, UsePhase::Moving);
        Some(self.start_job(id, using, job))
    }

    pub(super) fn start_action(&mut self, id: ActorId, using: Use, movement: Option<Run>) {
        self.report_phase(id, using, UsePhase::Acting);
        let Action { job, lasts, .. } = using.action(self.defs);
        let action = match job {
            Some(job) => self.start_job(id, using, job),
            None => Run::new(Policy::All, Some(Work::Until(self.world.now(id))), Time::ZERO),
        };
        self.enter(id, using, Stage::Acting { action: action.lasting(*lasts), movement });
    }

    /// The task is the character's, and its arguments are worked out by the object.
    fn start_job(&mut self, id: ActorId, using: Use, job: &Job) -> Run {
        let now = self.world.now(id);
        let object = self.state.objects.get_mut(using.object).filter(|_| using.part.runs(job.policy));
        let work = object.map(|object| {
            let frame = object.frame(using.object, id);
            job.work.start_as(self.world, &frame, now, Some(System::Interaction), |task| {
                (task.actor, task.object) = (Some(id), Some(using.object));
                if let Some(slot) = job.kept_in {
                    object.kept.resize(object.kept.len().max(slot + 1), None);
                    task.instance = *object.kept[slot].get_or_insert(task.id);
                }
            })
        });
        Run::new(job.policy, work, now + job.min_time)
    }
}
