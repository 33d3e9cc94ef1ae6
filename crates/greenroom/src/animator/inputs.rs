//! The numbers that an animator takes from expressions: speeds, weights and the inputs of blend trees.
//!
//! They are read once a tick and kept, so a pose needs nothing but the instance.

use super::definition::AnimatorDef;
use super::instance::{Animator, Layer, Setting};
use super::numbers::nearest;
use super::pairs::each_pair;
use super::playing::Tick;
use crate::base::{ActorId, System, World};
use crate::expr::{Expr, Frame};

#[derive(Clone, Copy, Debug)]
pub(super) enum Quantity {
    Fixed(f64),
    Input(u32),
}

impl Quantity {
    #[inline]
    pub(super) fn value(self, inputs: &[f64]) -> f64 {
        match self {
            Self::Fixed(value) => value,
            Self::Input(index) => inputs[index as usize],
        }
    }
}

/// An expression, shared by all the places that spell it alike, unless it is restless.
#[derive(Debug)]
pub(super) struct Input {
    pub(super) expr: Expr,
    pub(super) owner: Owner,
}

/// Whose `time_in_state` a restless expression reads.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Owner {
    pub(super) layer: usize,
    /// `None` for the layer's weight, which reads its latest state's.
    pub(super) state: Option<u32>,
}

impl Input {
    #[inline(never)]
    fn evaluate(&self, layers: &[Layer], world: &mut World, actor: ActorId, tick: Tick) -> f32 {
        let Self { expr, owner } = self;
        let runs = layers.get(owner.layer).filter(|_| expr.is_restless).map(|layer| &layer.runs);
        let playing = runs.into_iter().flat_map(|runs| runs.playing());
        let run = playing.filter(|run| owner.state.is_none_or(|state| state == run.state)).last();
        if run.is_some() {
            world.wake(actor, System::Animator);
        }
        expr.value(world, &Frame::new(actor, run.map_or(tick.now, |run| run.entered_at))).get().unwrap_or(0.0)
    }
}

impl Animator {
    /// Reads every input. What has changed applies from the start of `tick`.
    #[inline]
    pub(super) fn read_inputs(&mut self, def: &AnimatorDef, world: &mut World, actor: ActorId, tick: Tick) {
        let mut has_changed = false;
        each_pair!((input, held) in (&def.inputs[..], &mut self.inputs[..]) {
            let plain = input.expr.at_a_glance(&world.actor(actor).vars);
            let value = as_written(plain.unwrap_or_else(|| input.evaluate(&self.layers, world, actor, tick)));
            has_changed |= std::mem::replace(held, value) != value;
        });
        if has_changed {
            each_pair!((layer_def, layer) in (&def.layers[..], &mut self.layers[..]) {
                layer.tune(Setting { animator: def, def: layer_def, inputs: &self.inputs }, tick);
            });
        }
    }
}

/// The nearest `f32` to 0.7 is below it, and would stop short of an event or a child at 0.7.
#[inline]
fn as_written(float: f32) -> f64 {
    let decimal = (nearest(f64::from(float) * 1e6) as f64 / 1e6).copysign(float.into());
    // A large float is a whole number, and its millionths may not fit.
    if decimal as f32 == float && float.abs() < 1e9 { decimal } else { float.into() }
}
