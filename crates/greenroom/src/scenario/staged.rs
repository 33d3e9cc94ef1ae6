//! What commands know of experiences: the actors that stages spawn, what they add, and a request's values.

use std::ops::Range;
use std::sync::Arc;

use super::cast::{Cast, Member};
use crate::base::{Name, Type};
use crate::experience::declared_values;
use crate::expr::Mistake;
use crate::library::{ActorDef, Definitions, Recipe};

impl Cast {
    /// Lets commands name what stages bring. An actor that the scenario lists keeps its name.
    pub(super) fn learn_stages(&mut self, definitions: &Definitions) {
        let added = definitions.additions().filter_map(|it| definitions.added_by(&ActorDef::adding(it)).ok());
        self.additions = added.map(Arc::new).collect();
        Vec::from_iter(self.members().cloned()).into_iter().for_each(|member| self.add(member));

        let seats = 1 + self.roster.as_ref().map_or(0, |roster| roster.names().count());
        for (entrance, is_per_player) in definitions.entrances() {
            let blueprint = Recipe::entering(entrance).blueprint(definitions);
            let is_sound = blueprint.is_ok() && definitions.damaged.is_empty();
            let blueprint = Arc::new(blueprint.unwrap_or_default());
            for name in (0..seats).map(|seat| entrance.name_for(is_per_player.then_some(seat))) {
                if self.get(name).is_none() {
                    self.add(Member { is_sound, ..Member::new(name, blueprint.clone()) });
                }
            }
        }
    }
}

pub(super) fn value_type(definitions: &Definitions, name: Name) -> Option<Type> {
    declared_values(&definitions.experiences).find(|&(declared, _)| declared == name).map(|(_, ty)| ty)
}

pub(super) fn unknown_value(
    definitions: &Definitions,
    word: &str,
    range: Range<usize>,
    readings: &[&str],
) -> Mistake {
    let values = declared_values(&definitions.experiences).map(|(name, _)| name.as_str());
    Mistake::unknown("value", word, range, readings.iter().copied().chain(values))
        .hint(format!("an experience has {}, and what it declares under `values`", readings.join(", ")))
}
