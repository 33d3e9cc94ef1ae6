//! The names that a few actors are spawned with.

use rustc_hash::FxHashMap;

use super::{ActorId, Name, PerActor, World, rewind};

#[derive(Clone, Debug, Default)]
pub(super) struct Naming {
    pub(super) names: PerActor<Name>,
    /// After a rewind, it follows from [`Naming::refile`].
    pub(super) bearers: FxHashMap<Name, ActorId>,
}

rewind!(Naming { tracked: [names], copied: [], kept: [bearers] });

impl Naming {
    /// Gives whoever had the name before.
    pub(super) fn give(&mut self, id: ActorId, name: Name) -> Option<ActorId> {
        self.names.get_or_insert_with(id, || name);
        self.bearers.insert(name, id)
    }

    pub(super) fn take_back(&mut self, id: ActorId) {
        self.names.remove(id).inspect(|name| _ = self.bearers.remove(name));
    }

    /// Before a rewind, files the actors that it will bring. For a slot, `coming` gives the actor that will be there.
    pub(super) fn refile(&mut self, shadow: &Self, coming: impl Fn(u32) -> Option<ActorId>) {
        let mut unfiled = Vec::new();
        for (index, old, new) in self.names.aim_at(&shadow.names) {
            old.inspect(|name| _ = self.bearers.remove(name));
            unfiled.extend(new.copied().zip(coming(index)));
        }
        // Afterwards, because a name can pass from one actor to another.
        self.bearers.extend(unfiled);
    }
}

impl World {
    pub(crate) fn named(&self, name: Name) -> Option<ActorId> {
        self.naming.bearers.get(&name).copied()
    }

    pub(crate) fn name_of(&self, id: ActorId) -> Option<Name> {
        self.naming.names.get(id).copied()
    }
}
