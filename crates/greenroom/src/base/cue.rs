//! What a chart's `play` asks of an animator.

use super::{Name, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cue {
    pub(crate) state: Name,
    /// `None` for the first that has the state.
    pub(crate) layer: Option<Name>,
    /// `None` for a cut.
    pub(crate) blend: Option<Time>,
}
