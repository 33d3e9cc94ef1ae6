//! One run of a state, and its clock.
//!
//! A clock is a whole number that is worked out from when its rate last changed. So it needs no update while
//! the actor sleeps, and whether it has passed a mark never depends on when anyone looked.

use super::definition::StateDef;
use super::numbers::{divided, float, nearest, nearest_unsigned};
use crate::base::{ActorId, System, Time, World};

/// Keeps every sum of positions in range.
pub(super) const MAX_RATE: f64 = 1e6;

/// How far short of a mark an alarm aims, so that rounding never makes it late.
const SLACK: i128 = 16;

/// The stretch of an actor's time that a tick covers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tick {
    pub(super) number: u64,
    pub(super) from: Time,
    pub(crate) now: Time,
}

impl Tick {
    /// What the last tick covered, to be read after it. Later pauses and changes of pace do not alter it.
    #[inline]
    pub(crate) fn elapsed(world: &World, actor: ActorId) -> Self {
        Self { number: world.tick, from: world.tick_start(actor), now: world.now(actor) }
    }

    /// For the animator's own step, when `world.dt` is at the actor's pace.
    #[inline]
    pub(super) fn latest(world: &World, actor: ActorId) -> Self {
        let now = world.now(actor);
        Self { number: world.tick, from: if world.is_paused(actor) { now } else { now - world.dt }, now }
    }

    /// Has the animator step again at `moment`, or in the next tick if that has come.
    #[inline]
    pub(super) fn look_again(self, world: &mut World, actor: ActorId, moment: Time) {
        if moment <= self.now { world.wake(actor, System::Animator) } else { world.wake_at(actor, moment) }
    }

    /// For what happens between ticks.
    pub(super) fn instant(world: &World, actor: ActorId) -> Self {
        let now = world.now(actor);
        Self { number: world.tick, from: now, now }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub(super) since: Time,
    /// What it showed then. It neither loops nor stops.
    pub(super) reading: i64,
    /// The same, with movement in either direction counted as forwards.
    pub(super) travel: i64,
    /// In units a flick.
    pub(super) rate: f64,
}

impl Clock {
    pub(super) fn stopped(since: Time, reading: i64, travel: i64) -> Self {
        Self { since, reading, travel, rate: 0.0 }
    }

    #[inline]
    fn moved(&self, now: Time) -> i64 {
        // A clock whose rate changes in every tick is mostly read at that very moment.
        if now <= self.since { 0 } else { nearest((now - self.since).flicks() as f64 * self.rate) }
    }

    #[inline]
    pub(super) fn reading(&self, now: Time) -> i64 {
        self.reading.saturating_add(self.moved(now))
    }

    #[inline]
    pub(super) fn travel(&self, now: Time) -> i64 {
        self.travel.saturating_add(self.moved(now).saturating_abs())
    }

    /// A moment after `now`, and no later than the one at which it will have moved `distance` further.
    #[inline]
    pub(super) fn alarm(&self, distance: i128, now: Time) -> Time {
        if self.rate == 0.0 {
            return Time::MAX;
        }
        now + Time::from_flicks(((float(distance - SLACK) / self.rate.abs()) as u64).max(1))
    }
}

/// Where a state's `time` has put it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drive {
    pub(super) from: i64,
    pub(super) to: i64,
    /// The number of the tick in which it went from the one to the other.
    pub(super) tick: u64,
}

/// One run of a state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Playing {
    pub(super) state: u32,
    /// Counts the layer's runs, so that a client can tell a restart from a run that it knows.
    pub(super) serial: u16,
    /// Where the layer keeps the weights of its tree.
    pub(super) slot: u8,
    /// Whether no tick has yet seen the instant that it started at.
    pub(super) is_fresh: bool,
    /// Whether it began at a negative speed. Its clock then counts from the end of its motion.
    pub(super) is_reversed: bool,
    pub(super) entered_at: Time,
    /// How long one length takes at its present speed, or at normal speed if it stands still.
    pub(super) duration: Time,
    pub(super) clock: Clock,
    pub(super) drive: Option<Drive>,
}

impl Playing {
    /// It stands still until it is tuned.
    pub(super) fn new(state: u32, now: Time, start: i64) -> Self {
        Self {
            state,
            serial: 0,
            slot: 0,
            is_fresh: true,
            is_reversed: false,
            entered_at: now,
            duration: Time::ZERO,
            clock: Clock::stopped(now, start, start),
            drive: None,
        }
    }

    /// Sets its pace from the start of `tick`, for a motion that is now `length` flicks long.
    #[inline]
    pub(super) fn tune(&mut self, state: &StateDef, inputs: &[f64], length: f64, loops: bool, tick: Tick) {
        let speed = state.speed.value(inputs);
        if self.is_fresh {
            self.is_reversed = speed < 0.0;
        }
        self.duration =
            Time::from_flicks(nearest_unsigned(if speed == 0.0 { length } else { length / speed.abs() }));

        if let Some(time) = state.time {
            let to = state.units(time.value(inputs));
            self.drive = Some(match self.drive.filter(|_| !self.is_fresh) {
                Some(drive) if drive.to == to => drive,
                Some(drive) => Drive { from: drive.to, to, tick: tick.number },
                None => Drive { from: to, to, tick: tick.number },
            });
        }

        // With no length, the clock still runs for the sake of synced layers.
        let pace = if length > 0.0 { state.cycle as f64 / length } else { 1.0 };
        let rate = (speed * pace * self.sense()).clamp(-MAX_RATE, MAX_RATE);
        if rate != self.clock.rate {
            let since = tick.from.max(self.clock.since);
            let mut reading = self.clock.reading(since);
            // A motion that has been holding its end turns back at once.
            if !loops && !self.is_fresh && rate * self.clock.rate <= 0.0 {
                let start = state.units(-self.sense() * state.offset.value(inputs));
                reading = if rate < 0.0 {
                    reading.min(start.saturating_add(state.cycle))
                } else {
                    reading.max(start)
                };
            }
            self.clock = Clock { since, reading, travel: self.clock.travel(since), rate };
        }
    }

    /// When to look whether its clock has moved `distance` further. A pace that has changed in this tick will
    /// probably change in the next, as a walker's does, so then it is at once: that costs less than moving an alarm.
    #[inline]
    pub(super) fn next_look(&self, distance: i128, Tick { from, now, .. }: Tick) -> Time {
        let has_changed_pace = self.clock.since == from && self.entered_at < from && from < now;
        if has_changed_pace { now } else { self.clock.alarm(distance, now) }
    }

    fn sense(&self) -> f64 {
        if self.is_reversed { -1.0 } else { 1.0 }
    }

    /// How fast its position moves, in units a flick.
    #[inline]
    pub(super) fn velocity(&self) -> f64 {
        if self.drive.is_some() { 0.0 } else { self.clock.rate * self.sense() }
    }

    /// How far through its motion it is, in the units of its clock, with loops counted.
    #[inline]
    pub(super) fn position(&self, state: &StateDef, inputs: &[f64], now: Time) -> i128 {
        let own = match self.drive {
            Some(drive) => drive.to.into(),
            None if self.is_reversed => i128::from(state.cycle) - i128::from(self.clock.reading(now)),
            None => self.clock.reading(now).into(),
        };
        own + i128::from(state.units(state.offset.value(inputs)))
    }

    /// Its positions at the two ends of a tick. A change of `offset` is a jump, and covers no ground.
    #[inline]
    pub(super) fn span(&self, state: &StateDef, inputs: &[f64], tick: Tick) -> [i128; 2] {
        let (from, to) = (self.position(state, inputs, tick.from), self.position(state, inputs, tick.now));
        match self.drive.filter(|drive| drive.tick == tick.number) {
            Some(drive) => [to - i128::from(drive.to) + i128::from(drive.from), to],
            None => [from, to],
        }
    }

    /// The present if an exit time holds in this tick, or else when to ask again.
    pub(super) fn reaches(&self, exit_time: f64, state: &StateDef, tick: Tick) -> Time {
        let (cycle, mark) = (i128::from(state.cycle), i128::from(state.units(exit_time)));
        let distance = if self.duration == Time::ZERO {
            0
        } else if exit_time >= 1.0 {
            mark - i128::from(self.clock.travel(tick.now))
        } else {
            let sign = if self.clock.rate < 0.0 { -1 } else { 1 };
            let [from, to] = [tick.from, tick.now].map(|time| sign * i128::from(self.clock.reading(time)));
            // The previous tick has had the instant that it ended on, unless the state only began then.
            let unseen = from + i128::from(tick.from > self.entered_at);
            unseen + divided(sign * mark.min(cycle - 1) - unseen, cycle).1 - to
        };
        if distance <= 0 { tick.now } else { self.clock.alarm(distance, tick.now) }
    }
}
