//! The commonest step of a busy crowd: an input has changed, and each layer goes on as it was.
//!
//! This only looks. Whenever something may happen, and for a traced actor, the full step runs instead.

use super::definition::{AnimatorDef, Clip, StateDef, Transition};
use super::instance::{Animator, Layer, Setting};
use super::motion::Leaf;
use super::pairs::each_pair;
use super::playing::{Playing, Tick};
use crate::base::{Time, Vars};

impl Animator {
    /// When to look again, if that is all that a step of its layers would find out.
    #[inline(always)]
    pub(super) fn cruise(&self, animator: &AnimatorDef, vars: &Vars, tick: Tick) -> Option<Time> {
        let (mut moment, inputs) = (Time::MAX, &self.inputs[..]);
        each_pair!((def, layer) in (&animator.layers[..], &self.layers[..]) {
            moment = moment.min(layer.cruise(Setting { animator, def, inputs }, vars, tick)?);
        });
        Some(moment)
    }
}

impl Layer {
    #[inline(always)]
    fn cruise(&self, setting: Setting<'_>, vars: &Vars, tick: Tick) -> Option<Time> {
        let run = &self.runs.current;
        if self.runs.blend.is_some() || run.is_fresh {
            return None;
        }
        let state = setting.state(run);
        if !are_shut(&setting.def.any, vars) || !are_shut(&state.transitions, vars) {
            return None;
        }
        let mut moment = Time::MAX;
        each_pair!((&index, track) in (&setting.def.tracks[..], &self.tracks[..]) {
            let def = &setting.animator.tracks[index];
            let motion = &def.motions[run.state as usize];
            if motion.has_events && def.weight.value(setting.inputs) > 0.0 {
                moment = moment.min(next_event(motion.only_firing(track.weights(run))?, run, state, setting, tick)?);
            }
        });
        Some(moment)
    }
}

#[inline(always)]
fn are_shut(transitions: &[Transition], vars: &Vars) -> bool {
    for transition in transitions {
        match &transition.route.condition {
            Some(condition) if !condition.is_restless && condition.at_a_glance(vars) == Some(false) => {}
            _ => return false,
        }
    }
    true
}

/// When to look for a run's next event, if it is a loop that plays forwards and has met none in this tick.
#[inline(always)]
fn next_event(
    leaf: &Leaf,
    run: &Playing,
    state: &StateDef,
    setting: Setting<'_>,
    tick: Tick,
) -> Option<Time> {
    let clip = &setting.animator.clips[leaf.clip];
    let Some(first) = clip.events.first() else { return Some(Time::MAX) };
    let is_plain = clip.loops && leaf.timing.speed > 0.0 && !run.is_reversed && run.drive.is_none();
    if !is_plain || run.clock.rate <= 0.0 {
        return None;
    }
    let (from, to) = (run.clock.reading(tick.from), run.clock.reading(tick.now));
    let start =
        state.units(state.offset.value(setting.inputs)).checked_add(state.units(leaf.timing.shift))?;
    let cycle = state.cycle.cast_unsigned();
    let within = u64::try_from(from.checked_add(start)?).ok()?.checked_rem(cycle)?;
    let mut events = clip.events.iter();
    let next = loop {
        let Some(event) = events.next() else { break place(first.at, clip, cycle)? + cycle };
        let mark = place(event.at, clip, cycle)?;
        if mark > within {
            break mark;
        }
    };
    let ahead = (next - within).checked_sub(to.checked_sub(from)?.try_into().ok()?)?;
    (ahead > 0).then(|| run.next_look(ahead.into(), tick))
}

/// A moment of a clip, in the units of a state's clock.
#[inline(always)]
fn place(at: Time, clip: &Clip, cycle: u64) -> Option<u64> {
    let length = clip.length.flicks();
    at.flicks().checked_mul(cycle)?.checked_add(length / 2)?.checked_div(length)
}
