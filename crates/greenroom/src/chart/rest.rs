//! What a machine does while no event moves it, where its leaf alone tells that.

use super::definition::{Chart, Pace, ROOT, RunsOn, StateId};
use crate::base::Time;

/// In place of a leaf, for a machine whose next tick must be the general one.
pub(super) const RESTLESS: u16 = ROOT as u16;

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Rest {
    Sleeps,
    /// For the only timeout of its states, which has one rule.
    Waits {
        slot: u32,
        after: Time,
    },
    /// Only the general tick can tell.
    #[default]
    Unknown,
}

impl Rest {
    pub(super) fn of(chart: &Chart, leaf: StateId) -> Self {
        let states = || std::iter::once(leaf).chain(chart.ancestors(leaf)).map(|id| &chart.states[id]);
        let is_busy =
            states().any(|it| !it.body.always.is_empty() || !it.body.tick.is_empty() || it.body.has_work());
        let is_special =
            chart.pace == Pace::Settle || chart.runs_on == RunsOn::Local || !chart.policies.is_empty();
        let mut timeouts = states().flat_map(|state| state.body.timeouts.iter().map(|it| (state.slot, it)));
        match (timeouts.next(), timeouts.next()) {
            _ if is_busy || is_special => Self::Unknown,
            (None, _) => Self::Sleeps,
            (Some((slot, only)), None) if only.rules.len() == 1 => {
                Self::Waits { slot: slot as u32, after: only.after }
            }
            _ => Self::Unknown,
        }
    }

    /// What a machine that has come to rest in the leaf keeps as `resting`.
    pub(super) fn leaf(self, leaf: StateId) -> u16 {
        if matches!(self, Self::Unknown) { RESTLESS } else { leaf.try_into().unwrap_or(RESTLESS) }
    }
}
