//! What time it is for an actor, and the pauses that stop it.

use super::{ActorId, Error, Name, News, Time, World};

impl World {
    /// Time since the runtime began, pauses included.
    pub(crate) fn real_time(&self) -> Time {
        self.schedule.clocks[1].now
    }

    /// The actor's own time, which stands still while it is paused.
    #[inline(always)]
    pub(crate) fn now(&self, id: ActorId) -> Time {
        let actor = self.actor(id);
        actor.clock.local(self.schedule.time_for(actor))
    }

    /// The actor's own time when the latest tick began, whatever has been done to its clock since.
    pub(crate) fn tick_start(&self, id: ActorId) -> Time {
        let clock = &self.actor(id).clock;
        match clock.tick_start() {
            (tick, start) if tick == self.tick => start,
            _ => clock.local(self.schedule.clocks[usize::from(clock.runs_while_paused())].before_tick),
        }
    }

    /// Call it before changing the actor's clock, which can then no longer be read backwards.
    pub(super) fn keep_tick_start(&mut self, id: ActorId) {
        let start = self.tick_start(id);
        self.actors[id.index()].clock.set_tick_start((self.tick, start));
    }

    /// The actor's time with its own pauses counted, but not the game's.
    pub(crate) fn wall_time(&self, id: ActorId) -> Time {
        let actor = self.actor(id);
        actor.clock.wall(self.schedule.time_for(actor))
    }

    /// Whether the actor is paused, by itself or with the game.
    #[inline]
    pub(crate) fn is_paused(&self, id: ActorId) -> bool {
        self.schedule.holds_still(self.actor(id))
    }

    /// Moves a new actor's clock on, before anything has read it.
    pub(crate) fn wind_clock(&mut self, id: ActorId, by: Time) {
        self.actor_mut(id).clock.alter().wind(by);
    }

    pub(crate) fn runs_while_paused(&self, id: ActorId) -> bool {
        self.actor(id).clock.runs_while_paused()
    }

    pub(crate) fn pauses(&self, id: ActorId) -> &[Name] {
        self.actor(id).clock.pauses()
    }

    pub(crate) fn pause(&mut self, id: ActorId, reason: Name) {
        self.keep_tick_start(id);
        let time = self.schedule.time_for(self.actor(id));
        self.actor_mut(id).clock.alter().pause(reason, time);
        self.announce(id, News::Pause);
    }

    pub(crate) fn resume(&mut self, id: ActorId, reason: Name) -> Result<(), Error> {
        if !self.pauses(id).contains(&reason) {
            return Err(Error::unknown("pause", reason, self.pauses(id)));
        }
        self.keep_tick_start(id);
        let time = self.schedule.time_for(self.actor(id));
        self.actor_mut(id).clock.alter().resume(reason, time);
        self.wake_all(id);
        self.announce(id, News::Pause);
        Ok(())
    }

    pub(crate) fn is_game_paused(&self) -> bool {
        self.schedule.game_paused
    }

    pub(crate) fn set_game_paused(&mut self, paused: bool) {
        self.schedule.game_paused = paused;
        self.schedule.release_held();
    }

    pub(crate) fn set_runs_while_paused(&mut self, id: ActorId, runs: bool) {
        self.keep_tick_start(id);
        let actor = &mut self.actors[id.index()];
        let old_time = self.schedule.time_for(actor);
        actor.clock.alter().runs_while_paused = runs;
        let new_time = self.schedule.time_for(actor);
        actor.clock.alter().rebase(old_time, new_time);
        actor.alarm = Time::MAX;
        if let Some(end) = actor.clock.resumes_at() {
            self.resume_at(id, new_time + (end - old_time));
        }
        self.schedule.release_held();
        self.wake_all(id);
        self.announce(id, News::Pause);
    }
}
