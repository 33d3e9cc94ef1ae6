//! How a transition spells its destination: by name where that is clear, and otherwise by path.

use std::collections::BTreeMap;

use super::names::Names;
use super::outline::{Outline, ROOT};
use super::report::{Loss, Report};

pub(super) struct Targets {
    by_parent_and_name: BTreeMap<(usize, String), usize>,
    /// How many places have each name.
    namesakes: BTreeMap<String, usize>,
}

impl Targets {
    /// Renames any place that could be neither named nor given by its path from where it is needed.
    pub(super) fn new(outline: &mut Outline, report: &mut Report) -> Self {
        let targets = Self::index(outline);
        let mut is_hidden = vec![false; outline.places.len()];
        for (index, place) in outline.places.iter().enumerate() {
            let ways_out = place.ways_out.iter().map(|it| (place.parent.unwrap_or(ROOT), it));
            let uses = ways_out
                .chain(place.entry.iter().map(|it| (index, it)))
                .chain(place.any.iter().map(|it| (ROOT, it)));
            let uses = uses.filter_map(|(scope, transition)| Some((scope, outline.destination(transition)?)));
            for (scope, target) in
                uses.chain(outline.pointed_to(&place.node, "m_DefaultState").map(|it| (index, it)))
            {
                let target = if target == ROOT { outline.initial(ROOT) } else { target };
                is_hidden[target] |= targets.spelling(outline, scope, target).is_none();
            }
        }
        let mut names = Names::promising(targets.namesakes.keys().map(String::as_str));
        for (place, _) in outline.places.iter_mut().zip(is_hidden).filter(|&(_, is_hidden)| is_hidden) {
            let name = names.invent(&place.name);
            report.note(Loss::Renamed, place.node.line, format!("state `{}` to `{name}`", place.name));
            place.name = name;
        }
        Self::index(outline)
    }

    fn index(outline: &Outline) -> Self {
        let mut targets = Self { by_parent_and_name: BTreeMap::new(), namesakes: BTreeMap::new() };
        for (index, place) in outline.places.iter().enumerate() {
            if let Some(parent) = place.parent {
                targets.by_parent_and_name.insert((parent, place.name.clone()), index);
                *targets.namesakes.entry(place.name.clone()).or_default() += 1;
            }
        }
        targets
    }

    /// `scope` is the machine that the search for a name starts in.
    pub(super) fn spell(&self, outline: &Outline, scope: usize, target: usize) -> String {
        self.spelling(outline, scope, target).unwrap_or_else(|| outline.path(target))
    }

    fn spelling(&self, outline: &Outline, scope: usize, target: usize) -> Option<String> {
        let name = &outline.places[target].name;
        let nearest =
            outline.outwards(scope).find_map(|machine| self.by_parent_and_name.get(&(machine, name.clone())));
        if nearest == Some(&target) || self.namesakes[name] == 1 {
            return Some(name.clone());
        }
        // A path is tried last, and cannot be told apart if a name in it has a dot.
        let is_plain =
            outline.outwards(target).all(|it| it == ROOT || !outline.places[it].name.contains('.'));
        Some(outline.path(target)).filter(|path| is_plain && !self.namesakes.contains_key(path))
    }

    pub(super) fn exit(&self) -> &'static str {
        if self.namesakes.contains_key("exit") { "(exit)" } else { "exit" }
    }
}
