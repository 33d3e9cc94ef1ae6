//! What every part of a load shares: the new world, how the definitions have changed, and the repairs so far.

use rustc_hash::FxHashMap;

use super::{Lineage, RenamedVars, Repair, RepairKind};
use crate::base::{ActorId, Catalog, Name, World};

pub(crate) struct Restoring<'a> {
    pub(crate) world: &'a mut World,
    /// Whose state is being restored.
    pub(crate) actor: Option<ActorId>,
    /// Whether the definitions are other than those of the save.
    pub(crate) is_edited: bool,
    /// By kind and old name, the files that say `was`.
    pub(crate) renamed: &'a FxHashMap<(&'static str, Name), Name>,
    /// By kind and the name that the save knows, what has become of each definition's states.
    pub(crate) lineages: &'a FxHashMap<(&'static str, Name), Lineage>,
    pub(crate) renamed_vars: &'a mut RenamedVars,
    pub(crate) repairs: &'a mut Vec<Repair>,
}

impl Restoring<'_> {
    pub(crate) fn repair(&mut self, kind: RepairKind, what: String) {
        let name = self.actor.and_then(|actor| self.world.name_of(actor));
        let repair = Repair { actor: self.actor, name, kind, message: what };
        // A state may be met several times: as active, in a history, and in a queue.
        let latest = self.repairs.iter().rev().take(64);
        if !latest.take_while(|it| it.actor == self.actor).any(|it| *it == repair) {
            self.repairs.push(repair);
        }
    }

    /// The definition that a save knows by this name.
    pub(crate) fn find<T>(&self, catalog: &Catalog<T>, name: Name) -> Option<u32> {
        catalog.index_of(name).or_else(|| catalog.index_of(*self.renamed.get(&(catalog.kind(), name))?))
    }

    /// Today's path of a saved state. It need not exist.
    pub(crate) fn follow(&self, kind: &'static str, definition: Name, path: Name) -> Name {
        self.lineages.get(&(kind, definition)).map_or(path, |lineage| lineage.follow(path))
    }

    /// Whether the definition is known to have had the state when it was saved.
    pub(crate) fn had(&self, kind: &'static str, definition: Name, path: Name) -> bool {
        self.lineages.get(&(kind, definition)).is_some_and(|lineage| lineage.had(path))
    }

    /// Reports a state that goes by another path, if it does.
    pub(crate) fn note_path(&mut self, kind: &str, definition: Name, old: Name, new: Name) {
        if old != new {
            self.repair(
                RepairKind::Renamed,
                format!("state `{old}` of {kind} `{definition}` is now `{new}`"),
            );
        }
    }
}
