//! One actor's animator. All its room is taken when it starts, and the definition decides how much.
//!
//! What every step reads is held in place, for one layer and a small tree. A crowd's steps then go through
//! memory in order, which takes far less time than following pointers.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::definition::{AnimatorDef, LayerDef, StateDef, TrackDef, TransitionId};
use super::hit_stop::HitStop;
use super::mix::Mix;
use super::pairs::each_pair;
use super::playing::{Playing, Tick};
use crate::base::{Time, clone_in_place};

/// The runs whose weights a layer keeps: two that are playing, and two that were until this instant.
const SLOTS: u8 = 4;

#[derive(Debug)]
pub(crate) struct Animator {
    pub(crate) definition: u32,
    pub(super) mode: Mode,
    pub(super) layers: SmallVec<[Layer; 1]>,
    /// The value of each of the definition's inputs, as of the last tick.
    pub(super) inputs: SmallVec<[f64; 2]>,
    /// While it leads, the server's layers, to fall in with when it stops.
    pub(super) heard: Box<[Layer]>,
    /// Whether the server hears of all that steers it, so that both should end up in the same states.
    pub(crate) is_steered_openly: bool,
    /// When a leader last heard from the server, until it has compared the two.
    pub(super) heard_at: Option<Time>,
    /// For each trigger that expires, the last moment at which it counts.
    pub(super) live_until: Box<[Time]>,
    /// Whether some file reads `animator.current` or `animator.next`.
    pub(super) shows_motions: bool,
    pub(super) hit_stop: Option<HitStop>,
}

clone_in_place!(Animator {
    definition,
    mode,
    layers,
    inputs,
    heard,
    is_steered_openly,
    heard_at,
    live_until,
    shows_motions,
    hit_stop,
});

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

#[derive(Debug)]
pub(super) struct Layer {
    pub(super) runs: Runs,
    /// When the runs last changed, and what they were up to then. Those moved the root in that tick.
    pub(super) earlier: Box<Option<(Time, Runs)>>,
    /// Its own, and then those of the layers that are synced to it.
    pub(super) tracks: SmallVec<[Track; 1]>,
}

clone_in_place!(Layer { runs, earlier, tracks });

/// The states that a layer is playing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Runs {
    pub(super) current: Playing,
    pub(super) blend: Option<Blend>,
}

/// A transition under way. It began when `next` was entered.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blend {
    pub(super) next: Playing,
    pub(super) length: Time,
    /// `None` for a cross-fade that code asked for.
    pub(super) transition: Option<TransitionId>,
    /// Whether it has interrupted another, so that a still pose stands in for the current state.
    pub(super) is_frozen: bool,
}

#[derive(Debug)]
pub(super) struct Track {
    /// The weights of a tree's children, for each slot.
    pub(super) weights: SmallVec<[f32; 16]>,
    /// It counts only while the layer's blend is frozen.
    pub(super) frozen: Mix,
}

clone_in_place!(Track { weights, frozen });

/// What a layer's instance is read against.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) animator: &'a AnimatorDef,
    pub(super) def: &'a LayerDef,
    pub(super) inputs: &'a [f64],
}

impl<'a> Setting<'a> {
    #[inline]
    pub(super) fn state(self, run: &Playing) -> &'a StateDef {
        &self.def.states[run.state]
    }

    #[inline]
    pub(super) fn tracks(self) -> impl Iterator<Item = &'a TrackDef> {
        self.def.tracks.iter().map(move |&track| &self.animator.tracks[track])
    }
}

impl Animator {
    #[inline]
    pub(super) fn setting<'a>(&'a self, animator: &'a AnimatorDef, layer: usize) -> Setting<'a> {
        Setting { animator, def: &animator.layers[layer], inputs: &self.inputs }
    }
}

impl Blend {
    pub(super) fn ends_at(&self) -> Time {
        self.next.entered_at + self.length
    }

    #[inline]
    pub(super) fn progress(&self, now: Time) -> f32 {
        (now - self.next.entered_at).fraction_of(self.length)
    }
}

impl Runs {
    /// The state that is playing, or that is about to be the only one.
    #[inline]
    pub(super) fn latest(&self) -> &Playing {
        self.blend.as_ref().map_or(&self.current, |blend| &blend.next)
    }

    pub(super) fn playing(&self) -> impl Iterator<Item = &Playing> {
        std::iter::once(&self.current).chain(self.blend.as_ref().map(|blend| &blend.next))
    }

    pub(super) fn playing_mut(&mut self) -> impl Iterator<Item = &mut Playing> {
        std::iter::once(&mut self.current).chain(self.blend.as_mut().map(|blend| &mut blend.next))
    }

    #[inline]
    pub(super) fn is_frozen(&self) -> bool {
        self.blend.as_ref().is_some_and(|blend| blend.is_frozen)
    }

    /// Ends a blend that is due, and gives the run that it has replaced.
    pub(super) fn complete_blend(&mut self, now: Time) -> Option<Playing> {
        let blend = self.blend.take_if(|blend| now >= blend.ends_at())?;
        Some(std::mem::replace(&mut self.current, blend.next))
    }
}

impl Track {
    fn new(def: &TrackDef) -> Self {
        Self {
            weights: smallvec![0.0; def.width * usize::from(SLOTS)],
            frozen: Mix::for_motions_of(def.most_clips),
        }
    }

    #[inline]
    pub(super) fn weights(&self, run: &Playing) -> &[f32] {
        &self.weights[room(&self.weights, run)]
    }
}

impl Layer {
    /// It has no weights and stands still until it is tuned.
    pub(super) fn new(animator: &AnimatorDef, def: &LayerDef, runs: Runs) -> Self {
        Self {
            runs,
            earlier: Box::new(None),
            tracks: def.tracks.iter().map(|&track| Track::new(&animator.tracks[track])).collect(),
        }
    }

    /// Brings its weights and clocks in line with the inputs.
    #[inline]
    pub(super) fn tune(&mut self, setting: Setting<'_>, tick: Tick) {
        tune_run(&mut self.runs.current, &mut self.tracks, setting, tick);
        if let Some(blend) = &mut self.runs.blend {
            tune_run(&mut blend.next, &mut self.tracks, setting, tick);
        }
    }

    /// The runs as they were in the tick that ended at `now`.
    pub(super) fn runs_up_to(&self, now: Time) -> &Runs {
        Option::as_ref(&self.earlier).filter(|(until, _)| *until == now).map_or(&self.runs, |(_, runs)| runs)
    }

    /// Call it before the runs change.
    pub(super) fn remember(&mut self, now: Time) {
        *self.earlier = Some((now, *self.runs_up_to(now)));
    }

    fn free_slots(&self, besides: Option<u8>) -> impl Iterator<Item = u8> + use<> {
        let held =
            self.earlier.iter().flat_map(|(_, runs)| runs.playing()).map(|run| run.slot).chain(besides);
        let taken = held.fold(0_u8, |taken, slot| taken | 1 << slot);
        (0..SLOTS).filter(move |slot| taken & 1 << slot == 0)
    }

    /// Makes the run that comes after the latest, from `offset` lengths in. It may take over the next state's
    /// weights, so a pose must be frozen first.
    pub(super) fn successor(&mut self, state: u32, offset: f64, setting: Setting<'_>, tick: Tick) -> Playing {
        self.remember(tick.now);
        let mut run = Playing::new(state, tick.now, setting.def.states[state].units(offset));
        run.serial = self.runs.latest().serial.wrapping_add(1);
        run.slot = self.free_slots(Some(self.runs.current.slot)).next().unwrap_or_default();
        tune_run(&mut run, &mut self.tracks, setting, tick);
        run
    }

    /// Takes another's runs and frozen poses.
    pub(super) fn replace(&mut self, other: Self, setting: Setting<'_>, tick: Tick) {
        self.remember(tick.now);
        self.runs = other.runs;
        let slots = self.free_slots(None);
        self.runs.playing_mut().zip(slots).for_each(|(run, slot)| run.slot = slot);
        self.tracks.iter_mut().zip(other.tracks).for_each(|(own, other)| own.frozen = other.frozen);
        self.tune(setting, Tick { from: tick.now, ..tick });
    }

    /// Stills the pose of a blend that is being interrupted.
    pub(super) fn freeze(&mut self, setting: Setting<'_>, now: Time) {
        let Some(blend) = &self.runs.blend else { return };
        for (def, Track { weights, frozen }) in setting.tracks().zip(&mut self.tracks) {
            frozen.fade(if blend.is_frozen { 1.0 - setting.share(blend, now) } else { 0.0 });
            frozen.extend(self.runs.shares(setting.share(blend, now)).flat_map(|(run, share)| {
                setting.samples(def, &weights[room(weights, run)], run, share, now)
            }));
        }
    }
}

/// The part of a track's weights that is a run's.
#[inline]
pub(super) fn room(weights: &[f32], run: &Playing) -> Range<usize> {
    let width = weights.len() / usize::from(SLOTS);
    usize::from(run.slot) * width..usize::from(run.slot + 1) * width
}

fn tune_run(run: &mut Playing, tracks: &mut [Track], setting: Setting<'_>, tick: Tick) {
    let (mut length, mut loops) = (None, false);
    each_pair!((&index, track) in (&setting.def.tracks[..], tracks) {
        let motion = &setting.animator.tracks[index].motions[run.state as usize];
        let weights = &mut track.weights[..];
        let room = room(weights, run);
        let weights = &mut weights[room];
        motion.weigh(setting.inputs, weights);
        if length.is_none() {
            length = Some(motion.length(weights));
        }
        loops |= motion.loops;
    });
    run.tune(setting.state(run), setting.inputs, length.unwrap_or_default(), loops, tick);
}
