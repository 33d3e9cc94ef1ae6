//! Finds the fields that a rule can read, without a search of every event for every rule.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Chart, Pattern};
use crate::base::{Name, Type};
use crate::expr::FieldTypes;

/// What the world is told of a player who comes or goes. No chart needs to declare it.
const PLAYER_FIELDS: [(&str, Type); 5] = [
    ("players", Type::Int),
    ("client", Type::Int),
    ("actor", Type::Actor),
    ("is_local", Type::Bool),
    ("is_back", Type::Bool),
];

pub(super) struct Payloads {
    /// Indices into the chart's payloads, by the first part of the event's name.
    by_family: FxHashMap<&'static str, Vec<usize>>,
    /// The first field of each name.
    all: FieldTypes,
}

fn widest_family(event: Name) -> &'static str {
    event.families().last().unwrap_or_default()
}

impl Payloads {
    pub(super) fn of(chart: &Chart) -> Self {
        let mut payloads = Self { by_family: FxHashMap::default(), all: FieldTypes::new() };
        let mut seen = FxHashSet::default();
        for (index, (event, fields)) in chart.payloads.iter().enumerate() {
            payloads.by_family.entry(widest_family(event.name)).or_default().push(index);
            payloads.all.extend(fields.iter().filter(|(name, _)| seen.insert(*name)));
        }
        payloads
    }

    /// The fields of the events that `pattern` takes.
    pub(super) fn fields(&self, chart: &Chart, pattern: Pattern) -> FieldTypes {
        let Pattern::Family(name) = pattern else { return self.all.clone() };
        let built_in =
            if name == "player_joined" || name == "player_left" { &PLAYER_FIELDS[..] } else { &[] };
        let related = self.by_family.get(widest_family(name)).into_iter().flatten();
        let payloads = related.map(|&index| &chart.payloads[index]);
        let matching = payloads.filter(|(event, _)| pattern.overlaps(Pattern::Family(event.name)));
        let declared = matching.flat_map(|(_, fields)| fields).copied();
        declared.chain(built_in.iter().map(|&(field, ty)| (field.into(), ty))).collect()
    }
}
