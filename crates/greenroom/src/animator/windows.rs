//! What an animator shows to expressions: its clips' windows, and the states of its first layer.
//!
//! These are hidden variables. The animator wakes at each edge to write them, and that wakes their readers.

use smallvec::{SmallVec, smallvec};

use super::definition::{AnimatorDef, Clip};
use super::instance::Animator;
use super::numbers::{divided, in_proportion};
use super::playing::{Playing, Tick};
use crate::base::{ActorId, System, Time, World, hidden};

/// A stretch of a clip. It includes its start, and leaves out its end unless the clip holds its pose there.
#[derive(Debug)]
pub(super) struct Window {
    /// Among the animator's windows, whose names clips share.
    pub(super) index: usize,
    pub(super) opens: Time,
    pub(super) closes: Time,
}

/// Where a clip stands to one of its windows.
struct Standing {
    is_inside: bool,
    /// Whether this tick has gone through all of it.
    has_leapt: bool,
    /// How far off the next edge is, in the units of the state's clock.
    ahead: Option<i128>,
}

impl Window {
    fn standing(&self, clip: &Clip, cycle: i128, span: [i128; 2], is_backwards: bool) -> Standing {
        let length = i128::from(clip.length.flicks());
        let edges = [self.opens, self.closes].map(|at| in_proportion(at.flicks().into(), length, cycle));
        // Turned round, a clip that plays backwards needs no cases of its own.
        let ([opens, closes], [from, to]) = match is_backwards {
            true => ([cycle - edges[1], cycle - edges[0]], span.map(|place| cycle - place)),
            false => (edges, span),
        };
        let lap = if clip.loops { divided(to - opens, cycle).0 * cycle } else { 0 };
        let (opens, closes) = (lap + opens, lap + closes);
        let is_held = !clip.loops && closes == cycle;
        let is_inside = opens <= to && (to < closes || is_held);
        let edge = match is_inside {
            true => (!is_held).then_some(closes),
            false if to < opens => Some(opens),
            false => clip.loops.then_some(opens + cycle),
        };
        Standing {
            is_inside,
            has_leapt: !is_inside && from < opens && closes <= to,
            ahead: edge.map(|edge| edge - to),
        }
    }
}

impl Animator {
    #[inline(always)]
    pub(super) fn show(&self, def: &AnimatorDef, world: &mut World, actor: ActorId, tick: Tick) {
        if self.shows_motions {
            let runs = &self.layers[0].runs;
            let name = |run: &Playing| def.layers[0].states[run.state].name;
            world.set(actor, hidden::current_motion(), name(&runs.current).into());
            world.set(actor, hidden::next_motion(), runs.blend.map(|blend| name(&blend.next)).into());
        }
        if !def.windows.items().is_empty() {
            self.show_windows(def, world, actor, tick);
        }
    }

    /// Only a layer's latest state counts, so a swing that is fading out cannot be cancelled twice.
    #[inline(never)]
    fn show_windows(&self, def: &AnimatorDef, world: &mut World, actor: ActorId, tick: Tick) {
        let mut open: SmallVec<[bool; 128]> = smallvec![false; def.windows.items().len()];
        for track in def.tracks.items().iter().filter(|track| track.weight.value(&self.inputs) > 0.0) {
            let layer = &self.layers[track.layer];
            let run = layer.runs.latest();
            let state = &def.layers[track.layer].states[run.state];
            let span = run.span(state, &self.inputs, tick);
            track.motions[run.state as usize].each_firing(
                layer.tracks[track.place].weights(run),
                &mut |leaf| {
                    let clip = &def.clips[leaf.clip];
                    let [from, to] = span.map(|position| leaf.place(clip, position, state.cycle));
                    let velocity = run.velocity() * f64::from(leaf.timing.sign());
                    // A driven time has no direction at rest, so its edges must not depend on how it got there.
                    let is_backwards =
                        velocity < 0.0 || velocity == 0.0 && run.drive.is_none() && run.is_reversed;
                    for window in &clip.windows {
                        let standing = window.standing(clip, state.cycle.into(), [from, to], is_backwards);
                        open[window.index] |= standing.is_inside || standing.has_leapt;
                        if standing.has_leapt {
                            world.wake(actor, System::Animator);
                        }
                        if let Some(ahead) = standing.ahead.filter(|_| velocity != 0.0) {
                            tick.look_again(world, actor, run.next_look(ahead, tick));
                        }
                    }
                },
            );
        }
        def.windows
            .items()
            .iter()
            .zip(open)
            .for_each(|(&var, is_open)| world.set(actor, var, is_open.into()));
    }
}
