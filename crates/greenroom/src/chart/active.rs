//! Which states an actor's machines are in.

use super::Chart;
use super::definition::{ROOT, RunsOn, StateId};
use super::instance::Machine;
use super::machines::{Machines, visit};
use crate::base::{Catalog, Name, Time};

/// A state that a machine is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveState {
    /// The machine's chart.
    pub chart: Name,
    /// The state's own name.
    pub state: Name,
    /// Its dotted path in the chart.
    pub path: Name,
    /// Whether it has no states inside it.
    pub is_leaf: bool,
    /// How long it has been active, on the actor's clock.
    pub time_in_state: Time,
}

impl ActiveState {
    pub(super) fn new(chart: &Chart, id: StateId, elapsed: Time) -> Self {
        let state = &chart.states[id];
        Self {
            chart: chart.name,
            state: state.name,
            path: state.path,
            is_leaf: state.children.is_empty(),
            time_in_state: elapsed,
        }
    }
}

impl Machines {
    pub(crate) fn is_in(&self, charts: &Catalog<Chart>, state: Name) -> bool {
        let mut found = self.mirrored().is_some_and(|mirror| mirror.is_in(charts, state));
        visit(self.running.iter(), &mut |machine| {
            let chart = &charts[machine.chart];
            found |= chart.states_named(state).iter().any(|&id| machine.is_active(chart, id));
        });
        found
    }

    /// How many of the actor's machines are in the state.
    pub(crate) fn count_in(&self, charts: &Catalog<Chart>, state: Name) -> i64 {
        let is_named = |active: &&ActiveState| {
            let named = |chart: &Chart| {
                chart.states_named(state).iter().any(|&id| chart.states[id].path == active.path)
            };
            charts.get(active.chart).is_some_and(named)
        };
        self.active_states(charts, Time::MAX).iter().filter(is_named).count() as i64
    }

    pub(crate) fn active_states(&self, charts: &Catalog<Chart>, now: Time) -> Vec<ActiveState> {
        let mut active = states_of(self.running.iter(), charts, now);
        active.extend(self.mirrored().into_iter().flat_map(|mirror| mirror.active_states(charts, now)));
        active
    }

    /// The active states, but for those of `run: local` charts.
    pub(crate) fn shared_states(
        &self,
        charts: &Catalog<Chart>,
        now: Time,
        with_mirrored: bool,
    ) -> Vec<ActiveState> {
        let mut active = states_of(
            self.running.iter().filter(|machine| charts[machine.chart].runs_on != RunsOn::Local),
            charts,
            now,
        );
        let mirror = self.mirrored().filter(|_| with_mirrored);
        active.extend(mirror.into_iter().flat_map(|mirror| mirror.active_states(charts, now)));
        active
    }
}

fn states_of<'m>(
    machines: impl IntoIterator<Item = &'m Machine>,
    charts: &Catalog<Chart>,
    now: Time,
) -> Vec<ActiveState> {
    let mut active = Vec::new();
    visit(machines, &mut |machine| {
        let slots = machine
            .slots
            .iter()
            .filter_map(|slot| Some((slot.state().filter(|&id| id != ROOT)?, slot.entered_at)));
        active.extend(
            slots.map(|(id, entered_at)| ActiveState::new(&charts[machine.chart], id, now - entered_at)),
        );
    });
    active
}
