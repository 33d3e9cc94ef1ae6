//! An actor's variables and time, taken out of a world in which nothing else happens, so that they need no looking up.

use super::reach::Reporter;
use super::{ActorId, Basis, Effects, Reach, Time, Vars, World};

#[derive(Clone, Debug)]
pub(crate) struct Excursion {
    actor: ActorId,
    /// Swapped with the actor's, which are empty until the excursion ends.
    pub(crate) vars: Vars,
    /// On the actor's clock, like `before_tick`.
    pub(crate) now: Time,
    before_tick: Time,
    /// The latest tick's length, which the clocks do not show once they are at their end.
    dt: Time,
    tick: u64,
}

impl Default for Excursion {
    fn default() -> Self {
        Self {
            actor: ActorId::NOBODY,
            vars: Vars::default(),
            now: Time::ZERO,
            before_tick: Time::ZERO,
            dt: Time::ZERO,
            tick: 0,
        }
    }
}

impl Excursion {
    /// Says whether it could: the actor must be alive and untraced, and nothing must have been done to its clock.
    #[inline]
    pub(crate) fn begin(&mut self, world: &mut World, actor: ActorId) -> bool {
        let is_plain = world.is_alive(actor) && world.actor(actor).clock.is_plain();
        let can_begin = is_plain && !world.tracing && !world.is_game_paused();
        if can_begin {
            (self.actor, self.now, self.tick) = (actor, world.now(actor), world.tick);
            std::mem::swap(&mut self.vars, &mut world.actor_mut(actor).vars);
        }
        can_begin
    }

    /// For a tick that has yet to begin. It reports straight to the game.
    #[inline(always)]
    pub(crate) fn reach_ahead<'e>(&'e mut self, dt: Time, effects: Option<&'e mut Effects>) -> Reach<'e> {
        let (tick, actor) = (self.tick + 1, self.actor);
        let states =
            effects.map(|effects| Reporter { list: effects.for_states(), tick, actor, basis: Basis::Local });
        Reach { now: self.now + dt, vars: &mut self.vars, states }
    }

    #[inline(always)]
    pub(crate) fn count_tick(&mut self, dt: Time) {
        (self.before_tick, self.now, self.dt, self.tick) = (self.now, self.now + dt, dt, self.tick + 1);
    }

    /// Brings the world up to date.
    #[inline]
    pub(crate) fn end(&mut self, world: &mut World) {
        std::mem::swap(&mut self.vars, &mut world.actor_mut(self.actor).vars);
        if self.tick != world.tick {
            world.move_clocks(self.before_tick - world.now(self.actor));
            world.move_clocks(self.dt);
            world.tick = self.tick;
        }
    }
}
