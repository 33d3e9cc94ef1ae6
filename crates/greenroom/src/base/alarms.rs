//! The world's clocks, and the alarms that wake sleeping actors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::actor::Actor;
use super::schedule::Schedule;
use super::{ActorId, Time, World, growth, rewind};

/// A clock that actors follow, and their deadlines on it.
#[derive(Clone, Debug, Default)]
pub(super) struct WorldClock {
    pub(super) now: Time,
    /// What it showed when the latest tick began.
    pub(super) before_tick: Time,
    pub(super) alarms: Alarms,
    /// When timed pauses end. An entry counts only while its actor's clock agrees.
    pub(super) resumes: BinaryHeap<Reverse<(Time, ActorId)>>,
}

rewind!(WorldClock { tracked: [], copied: [now, before_tick], kept: [alarms, resumes] });

/// The flicks within a stretch of about 12 ms.
const WITHIN_STRETCH: u64 = (1 << 23) - 1;

#[inline]
fn stretch_of(time: Time) -> Time {
    Time::from_flicks(time.flicks() & !WITHIN_STRETCH)
}

/// Times, each with an actor's index. An entry counts only while it is that actor's `alarm`, or its stretch.
///
/// An alarm is filed under its stretch until that begins, and then under its own time. So most entries are one
/// word, and an alarm that creeps nearer is not filed again each time.
#[derive(Clone, Debug, Default)]
pub(super) struct Alarms {
    /// The start of a stretch, with the index in place of the flicks within it.
    by_stretch: BinaryHeap<Reverse<u64>>,
    by_time: BinaryHeap<Reverse<(Time, u32)>>,
    /// No entry is earlier.
    quiet_until: Time,
    /// The latest time at which entries have been taken, on any timeline.
    rung_until: Time,
}

impl Alarms {
    #[inline]
    fn filing(&self, alarm: Time) -> Time {
        Some(stretch_of(alarm)).filter(|&start| start > self.rung_until).unwrap_or(alarm)
    }

    #[inline]
    pub(super) fn file(&mut self, alarm: Time, index: u32) {
        if alarm == Time::MAX {
            return;
        }
        let filed = self.filing(alarm);
        self.quiet_until = self.quiet_until.min(filed);
        if filed == stretch_of(filed) && u64::from(index) <= WITHIN_STRETCH {
            let (len, capacity) = (self.by_stretch.len(), self.by_stretch.capacity());
            self.by_stretch
                .reserve_exact(growth::room_for::<u64>(len + 1, capacity).map_or(0, |room| room - len));
            self.by_stretch.push(Reverse(filed.flicks() | u64::from(index)));
        } else {
            self.by_time.push(Reverse((filed, index)));
        }
    }

    /// Takes some entry whose time has come.
    #[inline]
    fn take_due(&mut self, now: Time) -> Option<(Time, u32)> {
        let unpack = |&Reverse(word): &Reverse<u64>| {
            (stretch_of(Time::from_flicks(word)), (word & WITHIN_STRETCH) as u32)
        };
        let first_stretch = self.by_stretch.peek().map(unpack);
        if first_stretch.is_some_and(|(start, _)| start <= now) {
            self.by_stretch.pop();
            return first_stretch;
        }
        let first_time = self.by_time.peek().map(|&Reverse(entry)| entry);
        if first_time.is_some_and(|(time, _)| time <= now) {
            self.by_time.pop();
            return first_time;
        }
        let time = |entry: Option<(Time, u32)>| entry.map_or(Time::MAX, |(time, _)| time);
        self.quiet_until = time(first_stretch).min(time(first_time));
        None
    }

    fn len(&self) -> usize {
        self.by_stretch.len() + self.by_time.len()
    }

    fn clear(&mut self) {
        self.by_stretch.clear();
        self.by_time.clear();
    }
}

impl Schedule {
    /// Files the deadlines of an actor that is restored in place of `old`. Entries that no longer count may stay.
    pub(super) fn file_deadlines(&mut self, id: ActorId, old: Option<&Actor>, new: &Actor) {
        let which = new.clock.runs_while_paused();
        let old =
            old.filter(|old| (old.generation, old.clock.runs_while_paused()) == (new.generation, which));
        let clock = &mut self.clocks[usize::from(which)];
        if old.is_none_or(|old| old.alarm != new.alarm) {
            clock.alarms.file(new.alarm, id.index);
        }
        if let Some(end) = new.clock.resumes_at()
            && old.is_none_or(|old| old.clock.resumes_at() != Some(end))
        {
            clock.resumes.push(Reverse((end, id)));
        }
    }
}

impl World {
    /// Wakes the actor when its own clock reaches `deadline`.
    ///
    /// An actor has one alarm, for its earliest deadline. That wakes all its systems, and each sets the next.
    #[inline]
    pub(crate) fn wake_at(&mut self, id: ActorId, deadline: Time) {
        if deadline != Time::MAX {
            self.wake_after(id, deadline - self.now(id));
        }
    }

    /// Wakes the actor after `wait` at its own pace, whether or not it is paused meanwhile.
    pub(crate) fn wake_after(&mut self, id: ActorId, wait: Time) {
        let wait = self.unscaled(id, wait);
        let actor = &mut self.actors[id.index()];
        let follows_real_time = actor.clock.runs_while_paused();
        let clock = &mut self.schedule.clocks[usize::from(follows_real_time)];
        if clock.now + wait >= actor.alarm {
            return;
        }
        let old = std::mem::replace(&mut actor.alarm, clock.now + wait);
        if old == Time::MAX || clock.alarms.filing(old) != clock.alarms.filing(actor.alarm) {
            clock.alarms.file(actor.alarm, id.index);
            self.sweep_deadlines();
        }
    }

    /// Entries that no longer count stay in the heaps, so those are built again when they have grown too long.
    #[inline]
    pub(super) fn sweep_deadlines(&mut self) {
        let is_long =
            |clock: &WorldClock| clock.alarms.len() + clock.resumes.len() > 3 * self.actors.len() + 16;
        if self.schedule.clocks.iter().any(is_long) {
            self.refile_deadlines();
        }
    }

    #[cfg(test)]
    pub(crate) fn lose_alarms(&mut self) {
        self.schedule.clocks.iter_mut().for_each(|clock| clock.alarms.clear());
    }

    #[cold]
    fn refile_deadlines(&mut self) {
        for clock in &mut self.schedule.clocks {
            clock.alarms.clear();
            clock.resumes.clear();
        }
        for (index, actor) in (0..).zip(self.actors.iter()).filter(|(_, actor)| actor.alive) {
            self.schedule.file_deadlines(ActorId { index, generation: actor.generation }, None, actor);
        }
    }

    /// Moves the clocks and wakes the actors whose alarms have come.
    #[inline(always)]
    pub(crate) fn begin_tick(&mut self, dt: Time) {
        self.move_clocks(dt);
        for follows_real_time in [false, true] {
            let clock = &self.schedule.clocks[usize::from(follows_real_time)];
            if clock.alarms.quiet_until <= clock.now {
                self.ring_alarms(follows_real_time);
            }
        }
    }

    #[inline(always)]
    pub(super) fn move_clocks(&mut self, dt: Time) {
        (self.tick, self.dt) = (self.tick + 1, dt);
        for (clock, runs) in self.schedule.clocks.iter_mut().zip([!self.schedule.game_paused, true]) {
            clock.before_tick = clock.now;
            if runs {
                clock.now += dt;
            }
        }
    }

    #[inline(never)]
    fn ring_alarms(&mut self, follows_real_time: bool) {
        let which = usize::from(follows_real_time);
        let clock = &mut self.schedule.clocks[which];
        let now = clock.now;
        clock.alarms.rung_until = clock.alarms.rung_until.max(now);
        while let Some((filed, index)) = self.schedule.clocks[which].alarms.take_due(now) {
            // A restore may have taken the actor away.
            let Some(actor) = self.actors.get(index as usize) else { continue };
            let (alarm, generation) = (actor.alarm, actor.generation);
            let counts = filed == alarm || filed == stretch_of(alarm);
            if !counts || actor.clock.runs_while_paused() != follows_real_time {
                continue;
            }
            if alarm > now {
                self.schedule.clocks[which].alarms.file(alarm, index);
            } else {
                self.actors[index as usize].alarm = Time::MAX;
                self.wake_all(ActorId { index, generation });
            }
        }
    }
}
