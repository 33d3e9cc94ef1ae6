//! Transitions to a rest whose actions, if they have any, only count, prepared so that nothing is left to look up.

use rustc_hash::FxHashMap;

use super::definition::{Chart, Rule, StateId};
use super::rest::{RESTLESS, Rest};
use super::routes::Path;
use super::slot::Slot;
use crate::base::{Count, EffectKind, Name, Reach, Time};

/// Where an actor would keep each of a chart's variables, if they came first.
pub(super) type Positions = FxHashMap<Name, usize>;

pub(super) fn positions(chart: &Chart) -> Positions {
    let mut positions = Positions::default();
    for var in &chart.uses.vars {
        let next = positions.len();
        positions.entry(var.name).or_insert(next);
    }
    positions
}

#[derive(Debug)]
pub(super) struct Shortcut {
    /// The sum of its actions, each with its variable's position in an actor whose first definition is this chart.
    counts: Box<[(Count, usize)]>,
    steps: Box<[Step]>,
    /// The slots that it changes, from the outside in, and what they hold afterwards but for the time.
    occupants: Box<[(u32, Slot)]>,
    /// The leaf that it leads to, as [`Rest::leaf`] gives it.
    pub(super) leaf: u16,
    pub(super) then: Rest,
}

/// One state, by its chart, its name and its path.
#[derive(Debug)]
enum Step {
    Entry([Name; 3]),
    Exit([Name; 3]),
}

impl Shortcut {
    pub(super) fn along(chart: &Chart, rule: &Rule, path: &Path, positions: &Positions) -> Option<Self> {
        let leaf = *path.entered.last()?;
        let then = chart.routes[leaf].rest;
        let leaf = Some(then.leaf(leaf)).filter(|&leaf| leaf != RESTLESS)?;
        let exits = path.left.iter().map(|&id| &chart.states[id].body.exit);
        let entries = path.entered.iter().map(|&id| &chart.states[id].body.enter);
        let counts = sum(exits.chain([&rule.actions]).chain(entries).flat_map(|actions| actions.counts()))?;
        let counts =
            counts.into_iter().map(|it| (it, positions.get(&it.var).copied().unwrap_or(0))).collect();
        let names = |&id: &StateId| [chart.name, chart.states[id].name, chart.states[id].path];
        let left = path.left.iter().map(names).map(Step::Exit);
        let steps = left.chain(path.entered.iter().map(names).map(Step::Entry)).collect();
        // With no regions, each level of states has one slot.
        let occupant =
            |level: usize| path.entered.get(level).map_or(Slot::VACANT, |&id| Slot::new(id, Time::ZERO));
        let levels = 0..path.left.len().max(path.entered.len());
        let occupants = levels.map(|level| ((path.first_slot + level) as u32, occupant(level))).collect();
        Some(Self { counts, steps, occupants, leaf, then })
    }

    /// Makes the transition, unless a count or an effect needs more care. Says whether it did.
    #[inline(always)]
    pub(super) fn take(&self, slots: &mut [Slot], Reach { now, vars, states }: Reach<'_>) -> bool {
        if states.as_ref().is_some_and(|it| !it.has_room_for(self.steps.len()))
            || !vars.count_all(&self.counts)
        {
            return false;
        }
        for &(slot, mut occupant) in &self.occupants {
            occupant.entered_at = now;
            slots[slot as usize] = occupant;
        }
        if let Some(mut reporter) = states {
            reporter.report(self.steps.iter().map(|step| match *step {
                Step::Entry([chart, state, path]) => EffectKind::Entered { chart, state, path },
                Step::Exit([chart, state, path]) => EffectKind::Exited { chart, state, path },
            }));
        }
        true
    }
}

/// One count for each variable. `None` if there are many, or one goes both up and down, and so might overflow unseen.
fn sum(counts: impl Iterator<Item = Option<Count>>) -> Option<Vec<Count>> {
    const MOST: usize = 16;
    let mut sums = Vec::<Count>::new();
    for (position, count) in counts.enumerate() {
        let count = count.filter(|_| position < MOST * MOST && sums.len() <= MOST)?;
        match sums.iter_mut().find(|sum| sum.var == count.var) {
            Some(sum) if (sum.by < 0) == (count.by < 0) => sum.by = sum.by.checked_add(count.by)?,
            Some(_) => return None,
            None => sums.push(count),
        }
    }
    Some(sums)
}
