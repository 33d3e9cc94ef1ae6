//! Which state may follow which, and the routes that this allows.

use std::collections::VecDeque;

use super::state::{PerState, State, StateSet};
use crate::base::{Time, words};

words! {
    #[derive(Default)]
    pub(super) enum Preset {
        #[default]
        Standard = "standard",
        Classic = "classic",
    }
}

impl Preset {
    /// The states from which `to` can be entered. A file's own `states` lead everywhere.
    pub(super) fn sources(self, to: State, states: &[State]) -> StateSet {
        use State::{Combat, Dead, Flee, Idle, Investigate, Patrol, Search, Stunned};

        let classic: &[State] = match to {
            Idle => &[Patrol, Investigate, Search, Flee, Stunned],
            Patrol => &[Idle, Investigate, Search, Flee, Stunned],
            Investigate => &[Idle, Patrol, Stunned],
            Search => &[Investigate],
            Combat => &[Idle, Patrol, Investigate, Search, Stunned],
            Flee => &[Search, Combat, Stunned],
            Stunned => &[Idle, Patrol, Investigate, Search, Combat, Flee],
            Dead | State::Own { .. } => &[Idle, Patrol, Investigate, Search, Combat, Flee, Stunned],
        };
        let added: &[State] = match (self, to) {
            (Self::Standard, Search) => &[Combat, Stunned],
            (Self::Standard, Combat) => &[Flee],
            _ => &[],
        };
        let own = states.iter().filter(|state| state.is_own());
        classic.iter().chain(added).chain(own).copied().collect()
    }

    pub(super) fn max_time(self, state: State) -> Time {
        match (self, state) {
            (Self::Standard, State::Investigate) => Time::from_secs(10),
            (Self::Standard, State::Search) => Time::from_secs(20),
            (Self::Standard, State::Flee) => Time::from_secs(15),
            _ => Time::MAX,
        }
    }
}

#[derive(Debug)]
pub(super) struct Table {
    /// In order of index.
    pub(super) states: Vec<State>,
    sources: PerState<StateSet>,
    /// By origin, then by destination.
    first_hops: PerState<PerState<Option<State>>>,
}

impl Table {
    /// Of two routes of one length, the table prefers the one through `home`.
    pub(super) fn new(states: Vec<State>, sources: PerState<StateSet>, home: State) -> Self {
        let mut table = Self { states, sources, first_hops: PerState::default() };
        table.first_hops =
            PerState::from_fn(&table.states, |origin| table.explore(origin, home, State::is_calm));
        table
    }

    pub(super) fn allows(&self, from: State, to: State) -> bool {
        self.sources[to].contains(from)
    }

    /// Where the shortest route through calm states goes first. From a state to itself, that is the state.
    pub(super) fn first_hop(&self, from: State, to: State) -> Option<State> {
        self.first_hops[from][to]
    }

    /// The states that some run of requests leads to.
    pub(super) fn reachable_from(&self, origin: State) -> StateSet {
        let first_hops = self.explore(origin, origin, |_| true);
        self.states.iter().copied().filter(|&state| first_hops[state].is_some()).collect()
    }

    /// A breadth-first search that notes the first hop towards each state it finds.
    fn explore(
        &self,
        origin: State,
        preferred: State,
        may_pass: fn(State) -> bool,
    ) -> PerState<Option<State>> {
        let mut first_hops = PerState::from_fn(&self.states, |_| None);
        first_hops[origin] = Some(origin);
        let mut frontier = VecDeque::from([origin]);
        while let Some(from) = frontier.pop_front() {
            for to in std::iter::once(preferred).chain(self.states.iter().copied()) {
                if first_hops[to].is_none() && self.allows(from, to) {
                    first_hops[to] = if from == origin { Some(to) } else { first_hops[from] };
                    frontier.extend(may_pass(to).then_some(to));
                }
            }
        }
        first_hops
    }
}
