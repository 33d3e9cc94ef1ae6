//! The state that all systems share.

use std::collections::VecDeque;
use std::num::NonZeroU32;

use rustc_hash::FxHashSet;

use super::across::Across;
use super::actor::Actor;
use super::clock::Clock;
use super::limits::MAX_ACTORS;
use super::naming::Naming;
use super::referrers::Referrers;
use super::schedule::Schedule;
use super::stock::Stock;
use super::tags::Tags;
use super::task::Tasks;
use super::wiring::Wiring;
use super::{
    ActorId, Basis, Command, Effects, Error, Journal, Location, Name, Rng, Role, Standing, Time, TrackedVec,
    Value, Vars, Watchers, rewind,
};

/// Actors, their variables and clocks, and everything on its way in or out.
///
/// Methods that take an [`ActorId`] expect a living actor. The runtime checks ids at its edge.
#[derive(Clone, Debug)]
pub(crate) struct World {
    pub(super) actors: TrackedVec<Actor>,
    pub(super) vacant: TrackedVec<u32>,
    pub(super) naming: Naming,
    pub(super) referrers: Referrers,
    pub(super) stock: Stock,
    pub(super) tags: Tags,
    pub(super) across: Across,
    pub(super) wiring: Wiring,
    /// While an actor that an action spawned is starting, how many such spawns have led to it.
    pub(crate) spawn_depth: u32,
    pub(super) schedule: Schedule,
    pub(crate) rng: Rng,
    pub(crate) tick: u64,
    /// The length of this tick. During an actor's step, it is the length on that actor's clock.
    pub(crate) dt: Time,
    pub(crate) tasks: Tasks,
    pub(crate) effects: Effects,
    pub(crate) outbox: VecDeque<Command>,
    /// What an action asked of the system that is running it: a chart's `raise`, a brain's `request`.
    pub(crate) inward: Vec<Command>,
    /// Actors with a change that [`Watchers::URGENT`] watches.
    pub(crate) urgent: VecDeque<ActorId>,
    pub(crate) role: Role,
    /// What new effects are marked with.
    pub(crate) basis: Basis,
    pub(crate) journal: Option<Journal>,
    pub(crate) tracing: bool,
    /// Whether the game has asked not to hear of the states that charts enter and leave.
    pub(crate) omits_states: bool,
    pub(crate) history: Box<super::History>,
    /// The states and rules that have run while tracing.
    pub(crate) reached: FxHashSet<Location>,
}

rewind!(World {
    tracked: [actors, vacant, naming, tags, across, wiring, schedule, tasks],
    copied: [spawn_depth, rng, tick, dt, effects, outbox, inward, urgent, role, basis, journal],
    kept: [referrers, stock, tracing, omits_states, reached, history],
});

impl World {
    pub(crate) fn new() -> Self {
        Self {
            actors: TrackedVec::default(),
            vacant: TrackedVec::default(),
            naming: Naming::default(),
            referrers: Referrers::default(),
            stock: Stock::default(),
            tags: Tags::default(),
            across: Across::default(),
            wiring: Wiring::default(),
            spawn_depth: 0,
            schedule: Schedule::default(),
            rng: Rng::new(0),
            tick: 0,
            dt: Time::ZERO,
            tasks: Tasks::default(),
            effects: Effects::new(),
            outbox: VecDeque::new(),
            inward: Vec::new(),
            urgent: VecDeque::new(),
            role: Role::Standalone,
            basis: Basis::Local,
            journal: None,
            tracing: false,
            omits_states: false,
            history: Box::default(),
            reached: FxHashSet::default(),
        }
    }

    pub(crate) fn check_room(&self) -> Result<(), Error> {
        Error::check_room(self.actors.len() - self.vacant.len(), MAX_ACTORS, "living actors")
    }

    /// `name` must be free.
    pub(crate) fn add_actor(&mut self, name: Option<Name>, vars: &Vars) -> ActorId {
        let mut actor = Actor {
            generation: NonZeroU32::MIN,
            alive: true,
            systems: Watchers::NONE,
            awake: Watchers::NONE,
            alarm: Time::MAX,
            clock: Clock::starting_at(self.schedule.clocks[0].now, self.tick),
            standing: Standing::Own,
            place: None,
            vars: self.stock.copy(vars, self.actors.len()),
            rng: self.rng.split(),
        };
        let index = self.vacant.pop().unwrap_or(self.actors.len() as u32);
        match self.actors.get(index as usize) {
            Some(previous) => {
                actor.generation = previous.generation.saturating_add(1);
                // The awake lists hold indices, and may still hold this one.
                actor.awake = previous.awake;
                self.actors[index as usize] = actor;
            }
            None => self.actors.push(actor),
        }
        let id = ActorId { index, generation: self.actors[index as usize].generation };
        name.inspect(|&name| _ = self.naming.give(id, name));
        id
    }

    /// Removes an actor whose systems have stopped. Variables that refer to it become none.
    pub(crate) fn remove_actor(&mut self, id: ActorId) {
        self.across.unsubscribe(id, &self.actors[id.index()].vars);
        self.remove_tags(id);
        self.naming.take_back(id);
        let actor = &mut self.actors[id.index()];
        (actor.alive, actor.systems, actor.alarm) = (false, Watchers::NONE, Time::MAX);
        if actor.generation != NonZeroU32::MAX {
            self.vacant.push(id.index);
        }
        for (_, value) in actor.vars.iter() {
            if let Value::Actor(Some(other)) = value {
                self.referrers.remove(other, id);
            }
        }
        for referrer in self.referrers_of(id) {
            self.referrers.remove(id, referrer);
            while let Some(name) = self.var_referring(referrer, id) {
                self.set(referrer, name, Value::Actor(None));
            }
        }
    }

    /// The actors with a variable that refers to this one, in order of id.
    pub(crate) fn referrers_of(&self, id: ActorId) -> Vec<ActorId> {
        let mut referrers = Vec::from_iter(self.referrers.of(id));
        referrers.sort_unstable();
        referrers
    }

    pub(super) fn var_referring(&self, holder: ActorId, to: ActorId) -> Option<Name> {
        self.actor(holder).vars.iter().find(|(_, value)| *value == to.into()).map(|(name, _)| name)
    }

    #[inline]
    pub(crate) fn is_alive(&self, id: ActorId) -> bool {
        self.actors.get(id.index()).is_some_and(|actor| actor.alive && actor.generation == id.generation)
    }

    #[inline]
    pub(crate) fn check(&self, id: ActorId) -> Result<(), Error> {
        if self.is_alive(id) { Ok(()) } else { Err(Error::NoSuchActor(id)) }
    }

    #[inline]
    pub(crate) fn actor(&self, id: ActorId) -> &Actor {
        &self.actors[id.index()]
    }

    #[inline(always)]
    pub(crate) fn actor_mut(&mut self, id: ActorId) -> &mut Actor {
        &mut self.actors[id.index()]
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = ActorId> {
        let living = (0..).zip(self.actors.iter()).filter(|(_, actor)| actor.alive);
        living.map(|(index, actor)| ActorId { index, generation: actor.generation })
    }

    /// A value for a message, with an actor by its name.
    pub(crate) fn show(&self, value: Value) -> String {
        match value {
            Value::Actor(Some(id)) if self.is_alive(id) => {
                self.name_of(id).map_or(id.to_string(), |n| n.to_string())
            }
            _ => value.to_string(),
        }
    }
}
