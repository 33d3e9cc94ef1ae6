//! Characters and objects coming, going, moving and changing, and a character's turn in a tick.

use std::sync::Arc;

use smallvec::SmallVec;

use super::definition::{InteractorDef, ObjectDef};
use super::instance::{Character, Interaction, Object};
use super::sight::{is_in_reach, place_of};
use super::viewing::Pair;
use crate::base::{AbortCause, ActorId, Catalog, EffectKind, Place, Queries, System, World, hidden};

/// The system's state, with what it needs in order to change.
///
/// Methods expect a living actor, and do nothing if it is not the character or the object that they are for.
pub(crate) struct Scene<'a> {
    pub(crate) defs: &'a Catalog<ObjectDef>,
    pub(crate) world: &'a mut World,
    pub(crate) state: &'a mut Interaction,
}

impl Interaction {
    pub(super) fn trackers_of(&self, object: ActorId) -> &[ActorId] {
        self.objects.get(object).map_or(&[], |object| &object.trackers)
    }

    pub(super) fn pair<'a>(
        &'a self,
        defs: &'a Catalog<ObjectDef>,
        character: ActorId,
        id: ActorId,
    ) -> Option<Pair<'a>> {
        let (interactor, object) = (&*self.characters.get(character)?.def, self.objects.get(id)?);
        Some(Pair { character, interactor, id, object, def: &defs[object.def] })
    }
}

impl Scene<'_> {
    pub(crate) fn add_object(&mut self, id: ActorId, def: u32) {
        let object = Object {
            def,
            state: self.world.get_as(id, hidden::object_state()).flatten(),
            changed_at: self.world.now(id),
            user: None,
            trackers: SmallVec::new(),
            kept: Vec::new(),
        };
        self.state.objects.get_or_insert_with(id, || object);
        let reach = self.defs[def].reach;
        self.state.index.objects(reach).insert(id, place_of(self.world, id).at);
        self.wake_characters_near(id, reach);
    }

    pub(crate) fn add_character(&mut self, id: ActorId, def: &Arc<InteractorDef>) {
        self.state.characters.get_or_insert_with(id, || Character::new(def.clone()));
        self.state.index.characters.insert(id, place_of(self.world, id).at);
        self.world.enlist(id, System::Interaction);
    }

    pub(crate) fn remove(&mut self, id: ActorId) {
        let at = place_of(self.world, id).at;
        self.abort(id, AbortCause::Despawn);
        self.lose_all_views(id);
        if self.state.characters.remove(id).is_some() {
            self.state.index.characters.remove(id, at);
        }
        self.settle_use_of(id);
        self.abort_uses_of(id, AbortCause::Despawn);
        if let Some(object) = self.state.objects.remove(id) {
            self.state.index.objects(self.defs[object.def].reach).remove(id, at);
            object.trackers.into_iter().for_each(|tracker| self.forget(tracker, id));
        }
    }

    /// For any actor. A host may call this every frame: the same place wakes nobody.
    pub(crate) fn set_place(&mut self, id: ActorId, place: Place) {
        let old = self.world.actor_mut(id).place.replace(place);
        if old == Some(place) {
            return;
        }
        let from = old.unwrap_or_default().at;
        if self.state.characters.get(id).is_some() {
            self.state.index.characters.shift(id, from, place.at);
            self.world.wake(id, System::Interaction);
        }
        if let Some(object) = self.state.objects.get(id) {
            let reach = self.defs[object.def].reach;
            self.state.index.objects(reach).shift(id, from, place.at);
            self.wake_trackers(id);
            self.wake_characters_near(id, reach);
        }
    }

    pub(crate) fn set_controlled(&mut self, id: ActorId, is_controlled: bool) {
        let Some(character) = self.state.characters.get_mut(id) else { return };
        if std::mem::replace(&mut character.is_controlled, is_controlled) == is_controlled {
            return;
        }
        if is_controlled {
            self.world.wake(id, System::Interaction);
        } else {
            self.abort(id, AbortCause::LossOfControl);
            self.lose_all_views(id);
        }
    }

    /// Acts on a change to an object's variables, or to a character's brain.
    pub(crate) fn notice_change(&mut self, id: ActorId) {
        if self.report_state(id) {
            self.abort_uses_of(id, AbortCause::StateChanged);
        }
        self.wake_trackers(id);
        if let Some(cause) = self.incapacity(id) {
            self.abort(id, cause);
        }
    }

    /// Reports the object's state if it has changed since it was last reported, and says whether it had.
    pub(super) fn report_state(&mut self, id: ActorId) -> bool {
        let Some(object) = self.state.objects.get_mut(id) else { return false };
        let state = self.world.get_as(id, hidden::object_state()).flatten();
        let previous = std::mem::replace(&mut object.state, state);
        if state != previous {
            object.changed_at = self.world.now(id);
            self.world.report(id, EffectKind::ObjectChanged { state, previous });
        }
        state != previous
    }

    /// One character's turn.
    pub(crate) fn step(&mut self, id: ActorId, queries: &dyn Queries) {
        if self.world.is_paused(id) {
            return;
        }
        // Work comes before looking, so that the views show its result in the same tick.
        self.advance_work(id);
        self.look_around(id, queries);
        self.advance_hold(id, queries);
        self.schedule(id);
    }

    pub(super) fn wake_trackers(&mut self, id: ActorId) {
        for &tracker in self.state.trackers_of(id) {
            self.world.wake(tracker, System::Interaction);
        }
    }

    fn wake_characters_near(&mut self, id: ActorId, reach: f32) {
        let at = place_of(self.world, id).at;
        self.state.index.characters_near(at, reach, |character| {
            if is_in_reach(place_of(self.world, character).at, at, reach) {
                self.world.wake(character, System::Interaction);
            }
        });
    }
}
