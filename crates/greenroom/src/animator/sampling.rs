//! A layer as clips at times: what a pose is made from, and what moved the root.
#![allow(dead_code, reason = "the poser reads the rest")]

use super::definition::{Clip, TrackDef};
use super::instance::{Blend, Runs, Setting};
use super::mix::Sample;
use super::playing::{Playing, Tick};
use super::view::LayerView;
use crate::base::Time;

/// A transition under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fade {
    /// From 0 to 1.
    pub(super) progress: f32,
    /// On the actor's clock.
    pub(super) start: Time,
    pub(super) length: Time,
    pub(super) is_inertial: bool,
    /// Whether it starts from a frozen pose.
    pub(super) is_frozen: bool,
    /// With `start`, tells this transition, and so its frozen pose, from the layer's others.
    pub(super) serial: u16,
}

/// The part of a clip that the last tick covered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stride {
    pub(super) clip: u32,
    /// In seconds. A loop is not wrapped, so they may be negative or beyond its length. `to` is lower backwards.
    pub(super) from: f64,
    pub(super) to: f64,
    /// The mean over the part of the tick in which it played.
    pub(super) weight: f32,
    pub(super) mask: Option<u32>,
}

impl<'a> LayerView<'a> {
    pub(super) fn fade(&self, ahead: Time) -> Option<Fade> {
        let blend = self.layer.runs.blend.as_ref()?;
        Some(Fade {
            progress: blend.progress(self.tick.now + ahead),
            start: blend.next.entered_at,
            length: blend.length,
            is_inertial: blend.transition.is_some_and(|id| self.setting.def.transition(id).is_inertial),
            is_frozen: blend.is_frozen,
            serial: blend.next.serial,
        })
    }

    /// The frozen pose at its full weight, or nothing. It has what the fade's progress leaves of the layer.
    pub(super) fn frozen_samples(&self) -> &'a [Sample] {
        if self.layer.runs.is_frozen() { self.layer.tracks[self.def.place].frozen.samples() } else { &[] }
    }

    /// The clips that are not frozen, with the fade's progress in their weights. The next state's come last.
    pub(super) fn moving_samples(&self, ahead: Time) -> impl Iterator<Item = Sample> + use<'a> {
        let (Self { setting, def, layer, .. }, now) = (*self, self.tick.now + ahead);
        let progress = layer.runs.blend.as_ref().map_or(0.0, |blend| blend.progress(now));
        let shares = layer.runs.shares(progress);
        shares.flat_map(move |(run, share)| {
            setting.samples(def, layer.tracks[def.place].weights(run), run, share, now)
        })
    }

    /// The whole pose, each sample with whether it is frozen.
    pub(super) fn samples(&self, ahead: Time) -> impl Iterator<Item = (Sample, bool)> + use<'a> {
        let left = self.fade(ahead).map_or(0.0, |fade| 1.0 - fade.progress);
        let still = self
            .frozen_samples()
            .iter()
            .map(move |sample| Sample { weight: sample.weight * left, ..*sample });
        let still = still.filter(|sample| sample.weight > 0.0).map(|sample| (sample, true));
        still.chain(self.moving_samples(ahead).map(|sample| (sample, false)))
    }

    /// What played in the last tick, states that ended with it included.
    pub(super) fn strides(&self) -> impl Iterator<Item = Stride> + use<'a> {
        let Self { setting, def, layer, tick } = *self;
        let runs = layer.runs_up_to(tick.now);
        let progress = runs.blend.as_ref().map_or(0.0, |blend| blend.mean_progress(tick));
        runs.shares(progress).flat_map(move |(run, share)| {
            let (state, weights) = (setting.state(run), layer.tracks[def.place].weights(run));
            let span = run.span(state, setting.inputs, tick);
            def.motions[run.state as usize].leaves.iter().filter_map(move |leaf| {
                let (clip, weight) = (&setting.animator.clips[leaf.clip], share * leaf.weight(weights));
                let seconds = |at| {
                    leaf.place(clip, at, state.cycle) as f64 / state.cycle as f64 * clip.length.as_secs_f64()
                };
                (weight > 0.0).then(|| Stride {
                    clip: leaf.clip,
                    from: seconds(span[0]),
                    to: seconds(span[1]),
                    weight,
                    mask: state.mask,
                })
            })
        })
    }
}

impl Blend {
    fn mean_progress(&self, tick: Tick) -> f32 {
        let (from, to) = (tick.from.max(self.next.entered_at), tick.now);
        let end = self.ends_at().clamp(from.min(to), to);
        let rising = (end - from).fraction_of(to - from);
        rising * (self.progress(from) + self.progress(end)) / 2.0 + (1.0 - rising)
    }
}

impl Runs {
    /// The runs that move and show at this progress of the blend, with their shares.
    pub(super) fn shares(&self, progress: f32) -> impl Iterator<Item = (&Playing, f32)> {
        let current = if self.is_frozen() { 0.0 } else { 1.0 - progress };
        self.playing().zip([current, progress]).filter(|&(_, share)| share > 0.0)
    }
}

impl<'a> Setting<'a> {
    /// One run's clips on one track.
    pub(super) fn samples(
        self,
        track: &'a TrackDef,
        weights: &'a [f32],
        run: &Playing,
        share: f32,
        now: Time,
    ) -> impl Iterator<Item = Sample> + use<'a> {
        let state = self.state(run);
        let (cycle, position, velocity) =
            (state.cycle, run.position(state, self.inputs, now), run.velocity());
        track.motions[run.state as usize].leaves.iter().filter_map(move |leaf| {
            let weight = Some(share * leaf.weight(weights)).filter(|&weight| weight > 0.0)?;
            let (clip, place) = (&self.animator.clips[leaf.clip], leaf.unclamped_place(position, cycle));
            let velocity = velocity * f64::from(leaf.timing.sign());
            let is_held = !clip.loops && !(0..cycle.into()).contains(&(place - i128::from(velocity < 0.0)));
            let rate = if is_held { 0.0 } else { velocity * clip.length.flicks() as f64 / cycle as f64 };
            Some(Sample {
                clip: leaf.clip,
                time: clip.time_at(place, cycle, velocity),
                rate: rate as f32,
                weight,
                mask: state.mask,
            })
        })
    }
}

impl Clip {
    /// A loop that runs backwards shows its end at the seam, as that is the frame that it is about to play.
    fn time_at(&self, place: i128, cycle: i64, velocity: f64) -> Time {
        let (cycle, length) = (i128::from(cycle), i128::from(self.length.flicks()));
        let within = match self.loops {
            true if velocity < 0.0 => (place - 1).rem_euclid(cycle) + 1,
            true => place.rem_euclid(cycle),
            false => place.clamp(0, cycle),
        };
        Time::from_flicks(if length == cycle { within } else { (within * length + cycle / 2) / cycle } as u64)
    }
}
