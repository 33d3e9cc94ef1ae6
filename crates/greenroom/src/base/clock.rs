//! An actor's own time.

use std::borrow::Cow;
use std::num::NonZeroU64;

use super::pace::Pace;
use super::{Name, Time};

/// An actor's time, kept as offsets from a world clock so that a sleeping actor needs no update.
///
/// *Wall* time runs through the actor's own pauses, and *local* time does not. Both go at its `time_scale`.
#[derive(Clone, Debug)]
pub(super) enum Clock {
    /// Nothing has been done to it, as to most. It has the two fields of a [`FullClock`] that are then not blank.
    Plain {
        wall_offset: u64,
        next_tick: NonZeroU64,
    },
    Altered(Box<FullClock>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct FullClock {
    pub(super) runs_while_paused: bool,
    /// World time minus wall time, wrapping, because a change of world clock can make it negative.
    pub(super) wall_offset: u64,
    /// Wall time minus local time, as of the last resume.
    pub(super) time_paused: Time,
    pub(super) pause: Option<Pause>,
    /// Set once its `time_scale` has been anything but 1.
    pub(super) pace: Option<Pace>,
    /// The number of the latest tick in or after which it was changed, and the local time when that tick began.
    pub(super) tick_start: (u64, Time),
}

#[derive(Clone, Debug)]
pub(super) struct Pause {
    pub(super) local_time: Time,
    pub(super) reasons: Vec<Name>,
    /// The world time at which a timed pause ends.
    pub(super) resumes_at: Option<Time>,
}

impl From<FullClock> for Clock {
    fn from(full: FullClock) -> Self {
        match full {
            FullClock {
                runs_while_paused: false,
                wall_offset,
                time_paused: Time::ZERO,
                pause: None,
                pace: None,
                tick_start: (tick, Time::ZERO),
            } if let Some(next_tick) = NonZeroU64::MIN.checked_add(tick) => {
                Self::Plain { wall_offset, next_tick }
            }
            _ => Self::Altered(Box::new(full)),
        }
    }
}

impl Clock {
    pub(super) fn starting_at(world: Time, tick: u64) -> Self {
        FullClock { wall_offset: world.flicks(), tick_start: (tick, Time::ZERO), ..FullClock::default() }
            .into()
    }

    pub(super) fn full(&self) -> Cow<'_, FullClock> {
        match *self {
            Self::Plain { wall_offset, .. } => {
                Cow::Owned(FullClock { wall_offset, tick_start: self.tick_start(), ..FullClock::default() })
            }
            Self::Altered(ref full) => Cow::Borrowed(full),
        }
    }

    pub(super) fn alter(&mut self) -> &mut FullClock {
        match self {
            Self::Altered(full) => full,
            Self::Plain { .. } => {
                *self = Self::Altered(Box::new(self.full().into_owned()));
                self.alter()
            }
        }
    }

    #[inline(always)]
    fn altered(&self) -> Option<&FullClock> {
        if let Self::Altered(full) = self { Some(full) } else { None }
    }

    #[inline]
    pub(super) fn wall(&self, world: Time) -> Time {
        self.altered().map_or_else(|| self.local(world), |full| full.wall(world))
    }

    #[inline(always)]
    pub(super) fn local(&self, world: Time) -> Time {
        match self {
            Self::Plain { wall_offset, .. } => Time::from_flicks(world.flicks().wrapping_sub(*wall_offset)),
            Self::Altered(full) => full.local(world),
        }
    }

    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        self.altered().is_none()
    }

    #[inline(always)]
    pub(super) fn runs_while_paused(&self) -> bool {
        self.altered().is_some_and(|full| full.runs_while_paused)
    }

    #[inline(always)]
    pub(super) fn pace(&self) -> Option<&Pace> {
        self.altered()?.pace.as_ref()
    }

    #[inline(always)]
    pub(super) fn is_paused(&self) -> bool {
        self.altered().is_some_and(|full| full.pause.is_some())
    }

    pub(super) fn pauses(&self) -> &[Name] {
        self.altered().and_then(|full| full.pause.as_ref()).map_or(&[], |pause| &pause.reasons)
    }

    #[inline]
    pub(super) fn resumes_at(&self) -> Option<Time> {
        self.altered()?.pause.as_ref()?.resumes_at
    }

    #[inline]
    pub(super) fn tick_start(&self) -> (u64, Time) {
        match self {
            Self::Plain { next_tick, .. } => (next_tick.get() - 1, Time::ZERO),
            Self::Altered(full) => full.tick_start,
        }
    }

    pub(super) fn set_tick_start(&mut self, tick_start: (u64, Time)) {
        if tick_start != self.tick_start() {
            self.alter().tick_start = tick_start;
        }
    }
}

impl FullClock {
    fn wall(&self, world: Time) -> Time {
        Time::from_flicks(self.stretch(world).wrapping_sub(self.wall_offset))
    }

    #[inline(never)]
    fn local(&self, world: Time) -> Time {
        self.pause.as_ref().map_or(self.wall(world) - self.time_paused, |pause| pause.local_time)
    }

    fn stretch(&self, world: Time) -> u64 {
        self.pace.as_ref().map_or(world.flicks(), |pace| pace.stretch(world))
    }

    /// Changes pace without a jump.
    pub(super) fn set_pace(&mut self, pace: Pace, world: Time) {
        self.wall_offset = pace.stretch(world).wrapping_sub(self.wall(world).flicks());
        self.pace = Some(pace);
    }

    pub(super) fn resume_at(&mut self, end: Option<Time>) {
        self.pause.iter_mut().for_each(|pause| pause.resumes_at = end);
    }

    /// Follows another world clock from now on, without a jump.
    pub(super) fn rebase(&mut self, old_world: Time, new_world: Time) {
        let wall = self.wall(old_world);
        self.pace.iter_mut().for_each(|pace| *pace = pace.moved(old_world, new_world));
        self.wall_offset = self.stretch(new_world).wrapping_sub(wall.flicks());
    }

    pub(super) fn wind(&mut self, by: Time) {
        self.wall_offset = self.wall_offset.wrapping_sub(by.flicks());
        self.tick_start.1 += by;
    }

    pub(super) fn pause(&mut self, reason: Name, world: Time) {
        let local_time = self.local(world);
        self.pause
            .get_or_insert(Pause { local_time, reasons: Vec::new(), resumes_at: None })
            .reasons
            .push(reason);
    }

    /// Lifts one pause with this reason, and says whether there was one.
    pub(super) fn resume(&mut self, reason: Name, world: Time) -> bool {
        let wall = self.wall(world);
        let Some(pause) = &mut self.pause else { return false };
        let Some(index) = pause.reasons.iter().rposition(|&held| held == reason) else { return false };
        pause.reasons.remove(index);
        if pause.reasons.is_empty() {
            self.time_paused = wall - pause.local_time;
            self.pause = None;
        }
        true
    }
}
