//! References that a level gives by name, whichever of the two actors is spawned first.

use super::{ActorId, Name, Rewind, TrackedMap, Value, World};

/// For each name that no actor has yet, the variables that wait for it.
#[derive(Clone, Debug, Default)]
pub(super) struct Wiring(pub(super) TrackedMap<Name, Vec<(ActorId, Name)>>);

impl Rewind for Wiring {
    fn shadow(&mut self) -> Self {
        Self(self.0.shadow())
    }

    fn rewind(&mut self, shadow: &Self) {
        self.0.rewind(&shadow.0);
    }
}

impl World {
    /// Points a variable at the actor of this name, now or when it spawns.
    pub(crate) fn wire(&mut self, holder: ActorId, var: Name, to: Name) {
        let target = self.named(to);
        self.set(holder, var, target.into());
        if target.is_none() {
            let mut waiting = self.wiring.0.remove(&to).unwrap_or_default();
            // The name may never come, so holders that are gone are swept out before the list grows.
            if waiting.len() == waiting.capacity() {
                waiting.retain(|&(holder, _)| self.is_alive(holder));
                waiting.reserve(waiting.len());
            }
            waiting.push((holder, var));
            self.wiring.0.insert(to, waiting);
        }
    }

    /// Points the variables that wait for a new actor at it, unless they have been pointed elsewhere.
    pub(crate) fn complete_wiring(&mut self, id: ActorId) {
        let waiting = self.name_of(id).and_then(|name| self.wiring.0.remove(&name));
        for (holder, var) in waiting.into_iter().flatten() {
            if self.is_alive(holder) && self.get(holder, var) == Some(Value::Actor(None)) {
                self.set(holder, var, id.into());
            }
        }
    }
}
