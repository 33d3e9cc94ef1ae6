//! All the senses of a runtime, and their part in a tick.

use super::definition::SensesDef;
use super::observer::Observer;
use super::stimuli::Shout;
use crate::base::{
    ActorId, Catalog, Grid, Name, PerActor, Place, Queries, Time, Type, Vec3, World, hidden, rewind,
};
use crate::brain::definition::{BrainDef, var};
use crate::brain::state::State;

/// About a usual range of sight, so that a search looks in nine cells at most.
const CELL_SIZE: f32 = 16.0;

#[derive(Clone, Debug)]
pub(crate) struct Senses {
    pub(crate) observers: PerActor<Observer>,
    pub(super) placed_observers: Grid,
    pub(super) placed_targets: Grid,
    /// The tags that some observer has looked for. Only actors with one of them are indexed.
    pub(super) watched_tags: Vec<Name>,
    /// The longest ranges that any observer has had.
    pub(super) longest_sight: f32,
    pub(super) longest_hearing: f32,
    /// Alerts wait here until every brain has had its step, so that the order of ids does not matter.
    pub(super) shouts: Vec<Shout>,
    /// Room for the results of a search.
    pub(super) found: Vec<(ActorId, Vec3)>,
}

rewind!(Senses {
    tracked: [observers, placed_observers, placed_targets],
    copied: [watched_tags, longest_sight, longest_hearing, shouts],
    kept: [found],
});

impl Default for Senses {
    fn default() -> Self {
        Self {
            observers: PerActor::default(),
            placed_observers: Grid::new(CELL_SIZE),
            placed_targets: Grid::new(CELL_SIZE),
            watched_tags: Vec::new(),
            longest_sight: 0.0,
            longest_hearing: 0.0,
            shouts: Vec::new(),
            found: Vec::new(),
        }
    }
}

/// The senses at work, with everything that they act on.
pub(crate) struct Sensing<'a> {
    pub(crate) defs: &'a Catalog<BrainDef>,
    pub(crate) senses: &'a mut Senses,
    pub(crate) world: &'a mut World,
}

impl Observer {
    #[inline]
    pub(super) fn def<'a>(&self, defs: &'a Catalog<BrainDef>) -> Option<&'a SensesDef> {
        defs[self.definition].senses.as_ref()
    }
}

impl Sensing<'_> {
    /// Gives an actor the senses of this brain, if it has any, with nothing remembered.
    pub(crate) fn attach(&mut self, actor: ActorId, definition: u32) {
        let Self { defs, senses, world } = self;
        let Some(def) = &defs[definition].senses else { return };
        senses.observers.remove(actor);
        senses.observers.get_or_insert_with(actor, || Observer::new(definition));
        senses.longest_sight = def.sight.map_or(0.0, |sight| sight.outer.range).max(senses.longest_sight);
        senses.longest_hearing = def.hearing.map_or(0.0, |hearing| hearing.range).max(senses.longest_hearing);
        for &tag in &def.targets {
            if !senses.watched_tags.contains(&tag) {
                senses.watched_tags.push(tag);
                let placed = world.tagged(tag).filter_map(|id| Some((id, world.actor(id).place?.at)));
                placed.for_each(|(target, at)| senses.placed_targets.put(target, at));
            }
        }
        self.notice_place(actor);
    }

    pub(crate) fn remove(&mut self, actor: ActorId) {
        self.senses.observers.remove(actor);
        self.senses.placed_observers.remove(actor);
        self.senses.placed_targets.remove(actor);
    }

    /// An actor has spawned, moved or turned. Whoever may now see something is roused.
    pub(crate) fn notice_place(&mut self, actor: ActorId) {
        let Self { senses, world, .. } = self;
        let Some(place) = world.actor(actor).place else { return };
        // Most moves are far from any target, and then need not even fetch the observer.
        let is_settled = senses.placed_observers.shift(actor, place.at)
            && !senses.placed_targets.has_any_within(place.at, senses.longest_sight);
        if !is_settled {
            self.place_observer(actor, place);
        }
        let Self { senses, world, .. } = self;
        if senses.watched_tags.iter().any(|&tag| world.has_tag(actor, tag)) {
            self.place_target(actor, place);
        }
    }

    #[inline(never)]
    fn place_observer(&mut self, actor: ActorId, place: Place) {
        let Self { defs, senses, world } = self;
        if let Some(observer) = senses.observers.get(actor) {
            senses.placed_observers.put(actor, place.at);
            if let Some(def) = observer.def(defs).filter(|_| observer.next_look.is_none())
                && let Some(sight) = def.sight
            {
                let mut may_see = false;
                senses.placed_targets.within(place.at, sight.inner.range, |target, at| {
                    may_see |=
                        target != actor && def.is_target(world, target) && sight.inner.holds(place, at);
                });
                if may_see && let Some(observer) = senses.observers.get_mut(actor) {
                    observer.rouse(def, world, actor);
                }
            }
        }
    }

    #[inline(never)]
    fn place_target(&mut self, actor: ActorId, place: Place) {
        let Self { defs, senses, world } = self;
        senses.placed_targets.put(actor, place.at);
        senses.placed_observers.within(place.at, senses.longest_sight, |id, _| {
            if let Some(observer) = senses.observers.get(id).filter(|it| it.next_look.is_none())
                && let Some(def) = observer.def(defs)
                && let Some((sight, eye)) = def.sight.zip(world.actor(id).place)
                && id != actor
                && def.is_target(world, actor)
                && sight.inner.holds(eye, place.at)
                && let Some(observer) = senses.observers.get_mut(id)
            {
                observer.rouse(def, world, id);
            }
        });
    }

    /// Runs just before the actor's brain does.
    pub(crate) fn step(&mut self, actor: ActorId, queries: &dyn Queries) {
        let Some(observer) = self.senses.observers.get_mut(actor) else { return };
        let Some(def) = observer.def(self.defs).filter(|_| !self.world.is_paused(actor)) else { return };
        if is_brain_dead(self.world, actor) {
            return *observer = Observer::new(observer.definition);
        }
        let now = self.world.now(actor);
        if let Some(due) = observer.next_look.take_if(|due| *due <= now) {
            // What it finds has been so since the start of the tick, or counts from its schedule's last instant.
            let from = if def.every == Time::ZERO { due } else { def.last_look(actor, now) };
            self.look(actor, def, from, queries);
        }

        let Some(observer) = self.senses.observers.get_mut(actor) else { return };
        observer.conclude(&def.suspicion, self.world, actor);
        self.senses.shouts.extend(observer.shout(def, self.world, actor));
        if observer.next_look.is_some() {
            observer.rouse(def, self.world, actor);
        }
        let changes = observer.memories.iter().filter_map(|memory| memory.next_level(&def.suspicion));
        if let Some((next, _)) = changes.min() {
            self.world.wake_at(actor, next);
        }
    }
}

pub(super) fn is_brain_dead(world: &World, actor: ActorId) -> bool {
    world.get(actor, hidden::brain_state()) == Some(State::Dead.name().into())
}

/// Whether a target is dead or has despawned.
pub(super) fn is_gone(world: &World, target: ActorId) -> bool {
    !world.is_alive(target)
        || is_brain_dead(world, target)
        || number(world, target, var::health()).is_some_and(|health| health <= 0.0)
}

pub(super) fn number(world: &World, actor: ActorId, var: Name) -> Option<f32> {
    world.get(actor, var)?.coerce(Type::Float)?.get()
}
