//! One actor's animator. Clocks are kept as the times they started, so a sleeping actor needs no update.

use super::definition::{AnimatorDef, LayerDef, Motion, TransitionId};
use super::mix::{Mix, Sample};
use crate::base::Time;

#[derive(Clone, Debug)]
pub(crate) struct Animator {
    pub(crate) definition: u32,
    pub(super) mode: Mode,
    pub(super) layers: Box<[Layer]>,
    /// While it leads, the server's layers, to fall in with when it stops.
    pub(super) heard: Box<[Layer]>,
    /// Whether the server hears of all that steers it, so that both should end up in the same states.
    pub(crate) is_steered_openly: bool,
    /// When a leader last heard from the server, until it has compared the two.
    pub(super) heard_at: Option<Time>,
}

/// Who picks the transitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// It does, and it runs its states' actions.
    Decides,
    /// A client's copy that takes the server's.
    Follows,
    /// A client's copy that picks its own, because charts on that client drive it.
    Leads,
}

#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub(super) current: Playing,
    pub(super) blend: Option<Blend>,
}

/// One run of a state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Playing {
    pub(super) state: u32,
    /// Counts the layer's runs, so that a client can tell a restart from a run that it knows.
    pub(super) serial: u16,
    pub(super) entered_at: Time,
    /// What the state's clock showed then.
    pub(super) offset: Time,
}

/// A transition under way. It began when `next` was entered.
#[derive(Clone, Debug)]
pub(super) struct Blend {
    pub(super) next: Playing,
    pub(super) length: Time,
    /// `None` for a cross-fade that code asked for.
    pub(super) transition: Option<TransitionId>,
    /// After an interruption, the still pose that stands in for the current state.
    pub(super) frozen: Option<Mix>,
}

impl Playing {
    pub(super) fn from_start(state: u32, now: Time) -> Self {
        Self { state, serial: 0, entered_at: now, offset: Time::ZERO }
    }

    /// The state's own clock, which neither loops nor stops.
    pub(super) fn clock(self, now: Time) -> Time {
        now - self.entered_at + self.offset
    }

    /// When an exit time next holds. That is `now` or earlier if it holds in this tick, which is `dt` long.
    pub(super) fn reaches(self, exit_time: f64, length: Time, now: Time, dt: Time) -> Time {
        let mut mark = length.scaled(exit_time);
        if exit_time < 1.0 && length > Time::ZERO {
            // The previous tick has had the instant that it ended on, unless the state only began then.
            let is_first_tick = now - dt <= self.entered_at;
            let unseen = self.clock(now - dt) + Time::from_flicks(u64::from(!is_first_tick));
            let cycles = (unseen - mark).flicks().div_ceil(length.flicks());
            mark += Time::from_flicks(cycles.saturating_mul(length.flicks()));
        }
        self.entered_at + (mark - self.offset)
    }

    pub(super) fn sample(
        self,
        def: &AnimatorDef,
        layer: &LayerDef,
        now: Time,
        weight: f32,
    ) -> Option<Sample> {
        match layer.states[self.state].motion {
            Motion::Nothing => None,
            Motion::Clip(clip) => {
                Some(Sample { clip, time: def.clips[clip].position(self.clock(now)), weight })
            }
        }
    }
}

impl Blend {
    pub(super) fn ends_at(&self) -> Time {
        self.next.entered_at + self.length
    }

    pub(super) fn progress(&self, now: Time) -> f32 {
        (now - self.next.entered_at).fraction_of(self.length)
    }
}

impl Layer {
    /// The state that is playing, or that is about to be the only one.
    pub(super) fn latest(&self) -> Playing {
        self.blend.as_ref().map_or(self.current, |blend| blend.next)
    }

    /// Ends a blend that is due, and gives the run that it has replaced.
    #[inline]
    pub(super) fn complete_blend(&mut self, now: Time) -> Option<Playing> {
        let blend = self.blend.take_if(|blend| now >= blend.ends_at())?;
        Some(std::mem::replace(&mut self.current, blend.next))
    }

    /// The run that would come after the latest.
    pub(super) fn successor(&self, state: u32, now: Time, offset: Time) -> Playing {
        Playing { state, serial: self.latest().serial.wrapping_add(1), entered_at: now, offset }
    }

    /// The clips that make up the layer's pose, each with whether it is frozen.
    pub(super) fn samples<'a>(
        &'a self,
        def: &AnimatorDef,
        layer: &LayerDef,
        now: Time,
    ) -> impl Iterator<Item = (Sample, bool)> + use<'a> {
        let blend = self.blend.as_ref();
        let progress = blend.map_or(0.0, |blend| blend.progress(now));
        let frozen = blend.and_then(|blend| blend.frozen.as_ref());
        let current = self.current.sample(def, layer, now, 1.0 - progress).filter(|_| frozen.is_none());
        let next = blend.and_then(|blend| blend.next.sample(def, layer, now, progress));

        let still = frozen.into_iter().flat_map(Mix::samples);
        let still =
            still.map(move |sample| (Sample { weight: sample.weight * (1.0 - progress), ..*sample }, true));
        let moving = current.into_iter().chain(next).map(|sample| (sample, false));
        still.chain(moving).filter(|(sample, _)| sample.weight > 0.0)
    }
}
