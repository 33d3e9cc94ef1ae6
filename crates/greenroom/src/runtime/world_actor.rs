//! The actor named `world`, which holds what belongs to the whole game.

use super::{Runtime, Spawn};
use crate::base::{ActorId, world_name};

/// The world.
impl Runtime {
    /// The actor that `world.actor.yaml` describes, if the project has one. A client has it once it has joined.
    pub fn world_actor(&self) -> Option<ActorId> {
        self.world.world_actor()
    }

    pub(crate) fn spawn_world(&mut self) {
        let name = world_name();
        if self.library.actors.get(name).is_some()
            && let Err(error) = self.spawn(Spawn::new().from(name).name(name))
        {
            self.world.warn(None, None, error.to_string());
        }
    }
}
