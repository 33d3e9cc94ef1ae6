//! What the game can read of an animator.

use std::fmt;

use super::definition::{AnimatorDef, LayerDef};
use super::instance::{Animator, Layer};
use crate::base::{Error, Name, Time};

/// An actor's animator at this moment, from [`Runtime::animator`](crate::Runtime::animator).
#[derive(Clone, Copy)]
pub struct AnimatorView<'a> {
    pub(crate) def: &'a AnimatorDef,
    pub(crate) animator: &'a Animator,
    pub(crate) now: Time,
}

impl<'a> AnimatorView<'a> {
    /// The first layer in the file.
    pub fn first_layer(&self) -> LayerView<'a> {
        self.layer_at(0)
    }

    /// The layer with this name.
    pub fn layer(&self, name: impl Into<Name>) -> Result<LayerView<'a>, Error> {
        Ok(self.layer_at(self.def.layers.find(name.into())?))
    }

    /// Every layer, in the order of the file.
    pub fn layers(&self) -> impl Iterator<Item = LayerView<'a>> + use<'a> {
        let view = *self;
        (0..self.animator.layers.len() as u32).map(move |index| view.layer_at(index))
    }

    fn layer_at(&self, index: u32) -> LayerView<'a> {
        let layer = &self.animator.layers[index as usize];
        LayerView { animator: self.def, def: &self.def.layers[index], layer, now: self.now }
    }
}

/// One layer of an animator at this moment.
#[derive(Clone, Copy)]
pub struct LayerView<'a> {
    animator: &'a AnimatorDef,
    def: &'a LayerDef,
    layer: &'a Layer,
    now: Time,
}

impl<'a> LayerView<'a> {
    /// The layer's name.
    pub fn name(&self) -> Name {
        self.def.name
    }

    /// The state that it is in, or that it is leaving. It changes only when a transition completes.
    pub fn current(&self) -> Name {
        self.def.states[self.layer.current.state].name
    }

    /// The state that it is blending to.
    pub fn next(&self) -> Option<Name> {
        Some(self.def.states[self.layer.blend.as_ref()?.next.state].name)
    }

    /// Whether it is blending from the still pose that an interruption left.
    pub fn is_frozen(&self) -> bool {
        self.layer.blend.as_ref().is_some_and(|blend| blend.frozen.is_some())
    }

    /// How far the transition has come, from 0 to 1. Outside one, 0.
    pub fn progress(&self) -> f32 {
        self.layer.blend.as_ref().map_or(0.0, |blend| blend.progress(self.now))
    }

    /// The clips that make up the pose, the next state's last. Their weights add up to 1,
    /// less the share of any state that has no clip.
    pub fn clips(&self) -> impl Iterator<Item = PlayingClip> + use<'a> {
        let clips = &self.animator.clips;
        self.layer.samples(self.animator, self.def, self.now).map(move |(sample, is_frozen)| PlayingClip {
            clip: clips[sample.clip].name,
            time: sample.time,
            weight: sample.weight,
            is_frozen,
        })
    }
}

/// One clip's part in a layer's pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayingClip {
    /// Its name under `clips`.
    pub clip: Name,
    /// Where to sample it, from zero to its length.
    pub time: Time,
    /// Its share of the pose: above 0, and at most 1.
    pub weight: f32,
    /// Whether it belongs to a frozen pose, so that its time stands still.
    pub is_frozen: bool,
}

impl fmt::Debug for AnimatorView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.layers()).finish()
    }
}

impl fmt::Debug for LayerView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LayerView")
            .field("name", &self.name())
            .field("current", &self.current())
            .field("next", &self.next())
            .field("progress", &self.progress())
            .finish_non_exhaustive()
    }
}
