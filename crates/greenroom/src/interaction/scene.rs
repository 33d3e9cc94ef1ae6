//! Characters and objects coming, going, moving and changing, and a character's turn in a tick.

use std::sync::Arc;

use smallvec::SmallVec;

use super::definition::{InteractorDef, ObjectDef};
use super::instance::{Character, Interaction, Object, Users};
use super::messages::{Conclusion, Status};
use super::shared::{Account, Ledger, Replica};
use super::sight::{is_in_reach, place_of};
use super::validation::Trail;
use super::viewing::Pair;
use crate::base::{
    AbortCause, ActorId, Basis, Catalog, EffectKind, Name, Place, Queries, Standing, System, Time, Topic,
    Trace, Verdict, World, hidden, known,
};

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
        Some(Pair { character, interactor, id, object, def: &defs[object.def], verb: None })
    }

    /// The same for an id from outside, which may be anything.
    pub(super) fn living_pair<'a>(
        &'a self,
        defs: &'a Catalog<ObjectDef>,
        world: &World,
        character: ActorId,
        id: ActorId,
    ) -> Option<Pair<'a>> {
        let is_another = id != character && world.is_alive(id);
        is_another.then(|| self.pair(defs, character, id))?
    }
}

impl Scene<'_> {
    pub(crate) fn add_object(&mut self, id: ActorId, def: u32) {
        let object = Object {
            def,
            state: self.world.get_as(id, hidden::object_state()).flatten(),
            changed_at: self.world.now(id),
            users: Users::new(),
            cools_at: None,
            inbox: Vec::new(),
            is_awaited: false,
            trackers: SmallVec::new(),
            kept: Vec::new(),
        };
        if self.is_server() || self.is_copy(id) {
            let is_enabled = self.world.get_as(id, hidden::object_enabled()) == Some(true);
            let status = Status {
                state: object.state,
                revision: 0,
                is_enabled,
                is_cooling: false,
                users: Users::new(),
            };
            let (trail, visitors) = (Trail::default(), SmallVec::new());
            let ledger = Ledger { serial: 0, status, trail, visitors, is_warned: false };
            self.state.shared.ledgers.get_or_insert_with(id, || ledger);
        }
        if self.is_server() {
            self.vet(id, def);
        }
        self.state.objects.get_or_insert_with(id, || object);
        if !self.defs[def].rules.is_empty() || self.defs[def].cooldown > Time::ZERO {
            self.world.enlist(id, System::Interaction);
        }
        let reach = self.defs[def].reach;
        self.state.index.objects(reach).put(id, place_of(self.world, id).at);
        self.wake_characters_near(id, reach);
    }

    pub(crate) fn add_character(&mut self, id: ActorId, def: &Arc<InteractorDef>) {
        self.state.characters.get_or_insert_with(id, || Character::new(def.clone()));
        if self.is_server() {
            self.state.shared.accounts.get_or_insert_with(id, Account::default);
        } else if self.is_copy(id) {
            self.state.shared.replicas.get_or_insert_with(id, Replica::default);
        }
        self.state.index.characters.put(id, place_of(self.world, id).at);
        self.world.enlist(id, System::Interaction);
    }

    pub(crate) fn remove(&mut self, id: ActorId) {
        self.state.shared.replicas.get_mut(id).into_iter().for_each(|replica| replica.is_cut_off = true);
        self.drop_uses(id, AbortCause::Despawn);
        self.lose_all_views(id);
        if self.state.characters.remove(id).is_some() {
            self.state.index.characters.remove(id);
        }
        self.settle_use_of(id);
        self.abort_uses_of(id, AbortCause::Despawn);
        if self.world.is_networked() {
            self.dismiss_visitors(id);
            self.state.shared.ledgers.remove(id);
            self.state.shared.accounts.remove(id);
            self.state.shared.replicas.remove(id);
        }
        if let Some(object) = self.state.objects.remove(id) {
            self.state.index.objects(self.defs[object.def].reach).remove(id);
            object.trackers.into_iter().for_each(|tracker| self.forget(tracker, id));
        }
    }

    /// For any actor. A host may call this every frame: the same place wakes nobody.
    /// Says whether that is a move.
    #[inline(always)]
    pub(crate) fn set_place(&mut self, id: ActorId, place: Place) -> bool {
        let old = self.world.actor_mut(id).place.replace(place);
        let has_moved = old != Some(place);
        let takes_part = || self.state.characters.get(id).is_some() || self.state.objects.get(id).is_some();
        if has_moved && (self.is_server() || takes_part()) {
            self.follow_move(id, old, place);
        }
        has_moved
    }

    #[inline(never)]
    fn follow_move(&mut self, id: ActorId, old: Option<Place>, place: Place) {
        if let Some(old) = old.filter(|_| self.is_server()) {
            self.leave_trail(id, old);
        }
        if self.state.characters.get(id).is_some() {
            self.state.index.characters.put(id, place.at);
            self.world.wake(id, System::Interaction);
        }
        if let Some(object) = self.state.objects.get(id) {
            let reach = self.defs[object.def].reach;
            self.state.index.objects(reach).put(id, place.at);
            self.wake_trackers(id);
            self.wake_characters_near(id, reach);
        }
    }

    pub(crate) fn set_controlled(&mut self, id: ActorId, is_wanted: bool) {
        let Some(character) = self.state.characters.get_mut(id) else { return };
        let has_changed = std::mem::replace(&mut character.is_wanted, is_wanted) != is_wanted;
        if !has_changed || !self.world.standing(id).is_controlled() {
            return;
        }
        if is_wanted {
            self.world.wake(id, System::Interaction);
        } else {
            self.abort(id, AbortCause::LossOfControl);
            self.lose_all_views(id);
        }
    }

    /// Acts on a character's having another owner, or on the connection between it and its owner being lost.
    pub(crate) fn change_hands(&mut self, id: ActorId, cause: AbortCause) {
        if self.state.characters.get(id).is_none() {
            return;
        }
        if let Some(replica) = self.state.shared.replicas.get_mut(id) {
            replica.is_cut_off |= cause == AbortCause::Disconnect;
            replica.told = None;
        }
        self.drop_uses(id, cause);
        self.close_account(id);
        if matches!(self.world.standing(id), Standing::Lent | Standing::Watched) {
            self.lose_all_views(id);
        }
        self.world.wake(id, System::Interaction);
    }

    /// Ends this machine's part in all that the character is doing, whoever decides it.
    fn drop_uses(&mut self, id: ActorId, cause: AbortCause) {
        self.abort(id, cause);
        self.write_off(id, cause);
        self.conclude(id, Conclusion::Aborted { cause });
    }

    /// Acts on a change to an object's variables, or to a character's brain.
    pub(crate) fn notice_change(&mut self, id: ActorId) {
        if self.report_state(id) {
            self.abort_uses_of(id, AbortCause::StateChanged);
        }
        self.wake_trackers(id);
        if self.is_copy(id) {
            self.warn_if_strayed(id);
        }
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
            let def = &self.defs[object.def];
            self.world.note(id, |_| {
                let [from, to] = [previous, state].map(|state| state.map_or("none", Name::as_str));
                let trace = Trace::new(def.name, known!("state"), Verdict::Taken, "")
                    .led_by(&format!("{from} → {to}"));
                trace.about([state, previous].map(Topic::ObjectState))
            });
        }
        self.publish_object(id);
        state != previous
    }

    /// The turn of a character, an object, or an actor that is both.
    pub(crate) fn step(&mut self, id: ActorId, queries: &dyn Queries) {
        if self.world.is_paused(id) {
            return;
        }
        self.step_object(id);
        let Some(character) = self.state.characters.get_mut(id) else { return };
        let errand = character.errand.take();
        // Work comes before looking, so that the views show its result in the same tick.
        self.advance_work(id);
        if let Some(wish) = errand {
            self.press(id, wish, queries);
        }
        self.look_around(id, queries);
        self.advance_hold(id, queries);
        self.schedule(id);
    }

    /// Runs `work`, and marks the effects that it reports.
    pub(super) fn with_basis<T>(&mut self, basis: Basis, work: impl FnOnce(&mut Scene<'_>) -> T) -> T {
        let Self { defs, world, state } = self;
        world.with_basis(basis, |world| work(&mut Scene { defs, world, state }))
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
