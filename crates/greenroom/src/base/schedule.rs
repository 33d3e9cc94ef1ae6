//! Who runs in a tick. An actor that is on no awake list costs nothing.

use std::ops::BitOr;

use super::actor::Actor;
use super::alarms::WorldClock;
use super::{ActorId, CopyOnWrite, Time, Upcoming, Value, World, prefetch, rewind};

/// The systems that run per actor, in the order of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum System {
    Brain,
    Interaction,
    Chart,
    Animator,
}

pub(super) const SYSTEMS: [System; 4] = [System::Brain, System::Interaction, System::Chart, System::Animator];

/// A set of systems.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Watchers(u8);

impl Watchers {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const SYSTEMS: Self = Self((1 << SYSTEMS.len()) - 1);
    /// Not a system: a change is acted on as soon as the present phase or host call ends.
    pub(crate) const URGENT: Self = Self(1 << SYSTEMS.len());

    /// Not a system either: the variable is marked `replicate`.
    pub(crate) const NETWORK: Self = Self(2 << SYSTEMS.len());

    /// Nor this: other actors read the variable, or it is `time_scale`.
    pub(crate) const ACROSS: Self = Self(4 << SYSTEMS.len());

    #[inline]
    pub(super) fn includes(self, other: impl Into<Self>) -> bool {
        self.0 & other.into().0 != 0
    }

    #[inline]
    pub(super) fn includes_all(self, others: Self) -> bool {
        self.0 & others.0 == others.0
    }

    #[inline]
    fn remove(&mut self, system: System) {
        self.0 &= !Self::from(system).0;
    }
}

impl From<System> for Watchers {
    #[inline]
    fn from(system: System) -> Self {
        Self(1 << system as u8)
    }
}

impl BitOr for Watchers {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// The game's clock, and the one that runs through a pause of the game.
    pub(super) clocks: [WorldClock; 2],
    pub(super) game_paused: bool,
    pub(super) awake: [Vec<u32>; SYSTEMS.len()],
    /// Actors that woke while the game was paused.
    pub(super) held: CopyOnWrite<Vec<(System, u32)>>,
}

rewind!(Schedule { tracked: [clocks], copied: [game_paused, awake, held], kept: [] });

impl Schedule {
    #[inline(always)]
    pub(super) fn time_for(&self, actor: &Actor) -> Time {
        self.clocks[usize::from(actor.clock.runs_while_paused())].now
    }

    /// Whether the actor is paused, by itself or with the game.
    #[inline(always)]
    pub(super) fn holds_still(&self, actor: &Actor) -> bool {
        actor.clock.is_paused() || self.game_paused && !actor.clock.runs_while_paused()
    }

    /// Puts held actors back in line. Those that must still wait are held again when their turn comes.
    pub(super) fn release_held(&mut self) {
        for (system, index) in self.held.drain(..) {
            self.awake[system as usize].push(index);
        }
    }
}

/// Of those whom `waker` has woken, which are in `awake` from `listed` on, moves those whose turn is still to come
/// in among the first `count`, and gives the new count. Had they been awake, they would have had that turn.
fn let_in_line(awake: &mut [u32], waker: u32, mut count: usize, listed: usize) -> usize {
    for position in listed..awake.len() {
        let woken = awake[position];
        if woken > waker {
            let turn = awake[..count].partition_point(|&other| other < woken);
            awake[turn..=position].rotate_right(1);
            count += 1;
        }
    }
    count
}

impl World {
    /// Gives an actor a system, and wakes it for that system's next phase.
    pub(crate) fn enlist(&mut self, id: ActorId, system: System) {
        let actor = &mut self.actors[id.index()];
        actor.systems = actor.systems | system.into();
        self.wake(id, system);
    }

    #[inline(always)]
    pub(crate) fn wake(&mut self, id: ActorId, system: System) {
        let actor = &self.actors[id.index()];
        if actor.systems.includes(system) && !actor.awake.includes(system) {
            self.actors[id.index()].awake = actor.awake | system.into();
            self.schedule.awake[system as usize].push(id.index);
        }
    }

    pub(crate) fn wake_all(&mut self, id: ActorId) {
        self.wake_watchers(id, Watchers::SYSTEMS);
    }

    #[inline]
    pub(super) fn wake_watchers(&mut self, id: ActorId, watchers: Watchers) {
        let actor = self.actor(id);
        let asleep = Watchers(watchers.0 & actor.systems.0 & !actor.awake.0);
        if asleep != Watchers::NONE {
            self.actor_mut(id).awake.0 |= asleep.0;
            for system in SYSTEMS.into_iter().filter(|&system| asleep.includes(system)) {
                self.schedule.awake[system as usize].push(id.index);
            }
        }
        if watchers.includes(Watchers::URGENT) {
            self.urgent.push_back(id);
        }
    }

    #[inline(always)]
    pub(crate) fn is_any_awake(&self, system: System) -> bool {
        !self.schedule.awake[system as usize].is_empty()
    }

    /// Calls `step` for each actor that is awake for `system`, in order of id. Each then sleeps unless woken again.
    #[inline(always)]
    pub(crate) fn for_each_awake(
        &mut self,
        system: System,
        mut step: impl FnMut(&mut Self, ActorId, Option<Upcoming>),
    ) {
        // Those woken during the phase join the end of the list, and wait for the next tick.
        let mut count = self.schedule.awake[system as usize].len();
        if count == 0 {
            return;
        }
        self.schedule.awake[system as usize].sort_unstable();
        // Machines are small, so the processor keeps up by itself if it reads most of them.
        let looks_ahead = system != System::Chart || 2 * count < self.actors.len();
        let dt = self.dt;
        let mut position = 0;
        while position < count {
            let (index, listed) =
                (self.schedule.awake[system as usize][position], self.schedule.awake[system as usize].len());
            position += 1;
            let upcoming = if looks_ahead { self.look_ahead(system, position) } else { None };
            let actor = &mut self.actors[index as usize];
            if self.schedule.game_paused && actor.alive && !actor.clock.runs_while_paused() {
                self.schedule.held.push((system, index));
                continue;
            }
            actor.awake.remove(system);
            if actor.systems.includes(system) {
                let generation = actor.generation;
                if let Some(pace) = actor.clock.pace() {
                    self.dt = pace.step(self.schedule.time_for(actor), dt);
                }
                step(self, ActorId { index, generation }, upcoming);
                self.dt = dt;
                // Only characters see at once what another has done.
                if system == System::Interaction {
                    count = let_in_line(&mut self.schedule.awake[system as usize], index, count, listed);
                }
            }
        }
        self.schedule.awake[system as usize].drain(..count);
    }

    /// Fetches the world's part of the actors who wait from `position` on. A system may fetch its own.
    #[inline(always)]
    fn look_ahead(&self, system: System, position: usize) -> Option<Upcoming> {
        let upcoming = Upcoming::among(self.schedule.awake[system as usize].get(position..)?)?;
        prefetch(self.actors.as_ptr().wrapping_add(upcoming.far));
        // The first few variables, which are all that most actors have.
        prefetch(self.actors.get(upcoming.near)?.vars.values.as_ptr().cast::<[Value; 8]>());
        Some(upcoming)
    }

    /// How many actors the next tick will visit, leaving aside alarms.
    pub(crate) fn awake_count(&self) -> usize {
        let mut indices: Vec<u32> = self.schedule.awake.iter().flatten().copied().collect();
        indices.sort_unstable();
        indices.dedup();
        indices.iter().filter(|&&index| self.actors[index as usize].alive).count()
    }
}
