//! An animator as its file defines it.

use crate::base::{Catalog, Error, Location, Name, Time, words};
use crate::expr::{Actions, Expr, Uses};
use crate::source::Span;

#[derive(Debug)]
pub(crate) struct AnimatorDef {
    pub(super) name: Name,
    /// The hidden variable of each trigger.
    pub(super) triggers: Catalog<Name>,
    pub(super) clips: Catalog<Clip>,
    /// Never empty.
    pub(super) layers: Catalog<LayerDef>,
    pub(crate) uses: Uses,
}

impl AnimatorDef {
    pub(crate) fn triggers(&self) -> impl Iterator<Item = Name> {
        self.triggers.names().iter().copied()
    }

    /// The hidden variable that is true while the trigger is set.
    pub(crate) fn trigger_var(&self, trigger: Name) -> Result<Name, Error> {
        Ok(self.triggers[self.triggers.find(trigger)?])
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Clip {
    pub(super) name: Name,
    pub(super) length: Time,
    pub(super) loops: bool,
}

impl Clip {
    /// Where in the clip a state is when its clock shows `time`.
    pub(super) fn position(self, time: Time) -> Time {
        match time.flicks().checked_rem(self.length.flicks()) {
            Some(flicks) if self.loops => Time::from_flicks(flicks),
            _ => time.min(self.length),
        }
    }
}

#[derive(Debug)]
pub(super) struct LayerDef {
    pub(super) name: Name,
    pub(super) initial: u32,
    pub(super) any: Box<[Transition]>,
    /// Never empty.
    pub(super) states: Catalog<StateDef>,
}

impl LayerDef {
    pub(super) fn list(&self, list: List) -> &[Transition] {
        match list {
            List::Any => &self.any,
            List::State(state) => &self.states[state].transitions,
        }
    }
}

/// What a state plays.
#[derive(Clone, Copy, Debug)]
pub(super) enum Motion {
    Nothing,
    Clip(u32),
}

#[derive(Debug)]
pub(super) struct StateDef {
    pub(super) name: Name,
    pub(super) motion: Motion,
    /// The unit of its exit times, offsets and percentages.
    pub(super) length: Time,
    pub(super) enter: Actions,
    pub(super) exit: Actions,
    /// In order of rank.
    pub(super) transitions: Box<[Transition]>,
    pub(super) location: Location,
    pub(super) span: Span,
}

/// One of a layer's lists of transitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum List {
    Any,
    State(u32),
}

/// Where a transition stands in its layer. Rank 0 is the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TransitionId {
    pub(super) list: List,
    pub(super) rank: u32,
}

words! {
    /// Whose lists, besides `any`, may interrupt a transition.
    #[derive(Default)]
    pub(super) enum Interrupt {
        #[default]
        None = "none",
        Current = "current",
        Next = "next",
        CurrentThenNext = "current_then_next",
        NextThenCurrent = "next_then_current",
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum BlendLength {
    Fixed(Time),
    /// In lengths of the state that owns the list.
    Fraction(f64),
}

#[derive(Debug)]
pub(super) struct Transition {
    pub(super) to: u32,
    pub(super) condition: Option<Expr>,
    /// The variables of the triggers that the condition names.
    pub(super) consumes: Box<[Name]>,
    /// In lengths of the state that owns the list.
    pub(super) exit_time: Option<f64>,
    pub(super) blend: BlendLength,
    /// In lengths of the destination.
    pub(super) offset: f64,
    pub(super) interrupt: Interrupt,
    pub(super) ordered: bool,
    pub(super) to_self: bool,
    pub(super) location: Location,
    pub(super) span: Span,
}
