//! The states of machines that run on another computer. Nothing here runs an action or a task.

use super::active::ActiveState;
use super::definition::{Chart, Kind, ROOT, RunsOn, StateId};
use super::transition::count;
use crate::base::limits::MAX_MIRRORED;
use crate::base::{ActorId, Catalog, EffectKind, Name, Time, World};

#[derive(Clone, Copy, Debug)]
pub(super) struct Mirrored {
    pub(super) chart: u32,
    pub(super) state: StateId,
    pub(super) entered_at: Time,
}

/// In the order they were entered. Two copies of one chart can each be in the same state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mirror(pub(super) Vec<Mirrored>);

pub(super) fn find(charts: &Catalog<Chart>, chart: Name, path: Name) -> Option<(u32, StateId)> {
    let index = charts.index_of(chart)?;
    let (chart, has_path) = (&charts[index], |&id: &StateId| charts[index].states[id].path == path);
    let state = chart
        .states_named(path)
        .iter()
        .copied()
        .find(has_path)
        .or_else(|| (1..chart.states.len()).find(has_path))?;
    (!matches!(chart.states[state].kind, Kind::History(_))).then_some((index, state))
}

impl Mirror {
    fn copies(&self, chart: u32, is_counted: impl Fn(StateId) -> bool) -> usize {
        self.0.iter().filter(|active| active.chart == chart && is_counted(active.state)).count()
    }

    /// How many machines of a chart there can be: those at the top level, and those that the active states run.
    fn machines_allowed(&self, charts: &Catalog<Chart>, chart: u32, top_level: &[u32]) -> usize {
        let started =
            self.0.iter().flat_map(|active| &charts[active.chart].states[active.state].body.machines);
        let own = top_level.iter().filter(|&&top| charts[top].runs_on == RunsOn::Owner);
        started.chain(own).filter(|&&other| other == chart).count()
    }

    /// Says whether the state exists and could have been entered. With no `top_level` charts given, there may be
    /// any number of machines.
    pub(crate) fn enter(
        &mut self,
        charts: &Catalog<Chart>,
        world: &mut World,
        actor: ActorId,
        (chart, path): (Name, Name),
        top_level: Option<&[u32]>,
    ) -> bool {
        let Some((chart, id)) = find(charts, chart, path) else { return false };
        let states = &charts[chart].states;
        let parent = states[id].parent;
        let room = match parent {
            ROOT => top_level.map_or(usize::MAX, |top_level| self.machines_allowed(charts, chart, top_level)),
            _ => self.copies(chart, |other| other == parent),
        };
        let is_rival = |other: StateId| {
            other == id || states[other].parent == parent && states[parent].kind == Kind::Compound
        };
        let fits = self.copies(chart, is_rival) < room && self.0.len() < MAX_MIRRORED;
        if fits {
            self.push(charts, world, actor, Mirrored { chart, state: id, entered_at: world.now(actor) });
        }
        fits
    }

    /// Says whether the state was active, with nothing active inside it.
    pub(crate) fn exit(
        &mut self,
        charts: &Catalog<Chart>,
        world: &mut World,
        actor: ActorId,
        (chart, path): (Name, Name),
    ) -> bool {
        let Some((chart, id)) = find(charts, chart, path) else { return false };
        let Some(position) = self.0.iter().rposition(|active| (active.chart, active.state) == (chart, id))
        else {
            return false;
        };
        let is_empty = self.copies(chart, |other| other == id) > 1
            || self.copies(chart, |other| charts[chart].is_inside(other, id)) == 0;
        if is_empty {
            self.remove(charts, world, actor, position);
        }
        is_empty
    }

    /// Leaves and enters what it must in order to be in these states, each for the time given.
    pub(crate) fn replace(
        &mut self,
        charts: &Catalog<Chart>,
        world: &mut World,
        actor: ActorId,
        states: &[((Name, Name), Time)],
    ) {
        let now = world.now(actor);
        let found = states.iter().filter_map(|&((chart, path), elapsed)| {
            find(charts, chart, path).map(|(chart, state)| Mirrored {
                chart,
                state,
                entered_at: now - elapsed,
            })
        });
        let mut missing: Vec<Mirrored> = found.take(MAX_MIRRORED).collect();
        for position in (0..self.0.len()).rev() {
            let active = &mut self.0[position];
            match missing
                .iter()
                .rposition(|wanted| (wanted.chart, wanted.state) == (active.chart, active.state))
            {
                Some(kept) => *active = missing.remove(kept),
                None => self.remove(charts, world, actor, position),
            }
        }
        missing.into_iter().for_each(|wanted| self.push(charts, world, actor, wanted));
    }

    fn push(&mut self, charts: &Catalog<Chart>, world: &mut World, actor: ActorId, active: Mirrored) {
        let (chart, state) = (&charts[active.chart], &charts[active.chart].states[active.state]);
        self.0.push(active);
        count(world, actor, state, 1);
        world.report(actor, EffectKind::Entered { chart: chart.name, state: state.name, path: state.path });
    }

    fn remove(&mut self, charts: &Catalog<Chart>, world: &mut World, actor: ActorId, position: usize) {
        let active = self.0.remove(position);
        let (chart, state) = (&charts[active.chart], &charts[active.chart].states[active.state]);
        count(world, actor, state, -1);
        world.report(actor, EffectKind::Exited { chart: chart.name, state: state.name, path: state.path });
    }

    pub(super) fn charts(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|active| active.chart)
    }

    pub(super) fn is_in(&self, charts: &Catalog<Chart>, state: Name) -> bool {
        self.0.iter().any(|active| charts[active.chart].states_named(state).contains(&active.state))
    }

    pub(crate) fn has_finished(&self, charts: &Catalog<Chart>, chart: u32) -> bool {
        let states = &charts[chart].states;
        self.copies(chart, |id| states[id].kind == Kind::Final && states[id].parent == ROOT) > 0
    }

    pub(super) fn active_states(
        &self,
        charts: &Catalog<Chart>,
        now: Time,
    ) -> impl Iterator<Item = ActiveState> {
        self.0
            .iter()
            .map(move |active| ActiveState::new(&charts[active.chart], active.state, now - active.entered_at))
    }
}
