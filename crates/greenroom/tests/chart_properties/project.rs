//! The shape of a few random charts: which states there are, and how they nest.

use crate::dice::Dice;

const MAX_DEPTH: usize = 3;
const MAX_CHARTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Leaf,
    Final,
    Compound,
    Parallel,
    History,
}

/// A chart's root is a state too. Each is named for its index: `s3`, and `s0.chart.yaml`.
#[derive(Debug)]
pub(crate) struct State {
    pub(crate) kind: Kind,
    pub(crate) root: usize,
    pub(crate) parent: Option<usize>,
    pub(crate) children: Vec<usize>,
    /// For a sub-machine's root, the one state that runs it.
    pub(crate) owner: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Project {
    pub(crate) states: Vec<State>,
}

impl Project {
    pub(crate) fn roll(dice: &mut Dice<'_>) -> Self {
        let mut project = Self::default();
        for chart in 0..=dice.below(MAX_CHARTS) {
            let owner = (chart > 0 && !dice.one_in(4)).then(|| dice.pick(&project.possible_owners()));
            let kind = if dice.one_in(5) { Kind::Parallel } else { Kind::Compound };
            let root = project.add(dice, kind, None, usize::from(chart > 0));
            project.states[root].owner = owner;
        }
        project
    }

    fn possible_owners(&self) -> Vec<usize> {
        self.ids().filter(|&id| !matches!(self.states[id].kind, Kind::Final | Kind::History)).collect()
    }

    fn add(&mut self, dice: &mut Dice<'_>, kind: Kind, parent: Option<usize>, depth: usize) -> usize {
        let id = self.states.len();
        let root = parent.map_or(id, |parent| self.states[parent].root);
        self.states.push(State { kind, root, parent, children: Vec::new(), owner: None });
        if !matches!(kind, Kind::Compound | Kind::Parallel) {
            return id;
        }
        for position in 0..=dice.pick(&[0, 1, 1, 2]) {
            if dice.one_in(5) {
                self.add(dice, Kind::History, Some(id), depth + 1);
            }
            let child = match dice.pick(&[Kind::Leaf, Kind::Compound, Kind::Compound, Kind::Parallel]) {
                _ if kind == Kind::Compound
                    && position > 0
                    && dice.one_in(if id == root { 10 } else { 4 }) =>
                {
                    Kind::Final
                }
                _ if depth + 1 == MAX_DEPTH => Kind::Leaf,
                child => child,
            };
            let child = self.add(dice, child, Some(id), depth + 1);
            self.states[id].children.push(child);
        }
        id
    }

    pub(crate) fn ids(&self) -> std::ops::Range<usize> {
        0..self.states.len()
    }

    pub(crate) fn roots(&self) -> impl Iterator<Item = usize> {
        self.ids().filter(|&id| self.states[id].parent.is_none())
    }

    pub(crate) fn machines_of(&self, owner: usize) -> impl Iterator<Item = usize> {
        self.ids().filter(move |&id| self.states[id].owner == Some(owner))
    }

    /// Its descendants, history states included.
    pub(crate) fn inside(&self, outer: usize) -> Vec<usize> {
        let is_inside = |id: &usize| self.states[*id].parent.is_some_and(|parent| parent >= outer);
        (outer + 1..self.states.len()).take_while(is_inside).collect()
    }
}
