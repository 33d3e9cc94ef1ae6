//! What every actor has: a name, variables and a clock that can be paused.

use super::{Call, Runtime, taped};
use crate::base::limits::MAX_HOLDS;
use crate::base::{ActorId, Error, Name, Value, Var, VarType, hidden};

/// Actors and their variables.
impl Runtime {
    /// The living actors, with the [world](Self::world_actor) if there is one.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.world.ids()
    }

    /// Whether the actor has yet to despawn.
    pub fn exists(&self, actor: ActorId) -> bool {
        self.world.is_alive(actor)
    }

    /// The living actor that was spawned with this name.
    pub fn find(&self, name: impl Into<Name>) -> Option<ActorId> {
        self.world.named(name.into())
    }

    /// The name that a living actor was spawned with.
    pub fn name_of(&self, actor: ActorId) -> Option<Name> {
        self.exists(actor).then(|| self.world.name_of(actor))?
    }

    /// The [kind](crate::Spawn::new) that a living actor was spawned with, which tells the game how to draw it.
    pub fn kind_of(&self, actor: ActorId) -> Option<Name> {
        self.blueprint_of(actor).filter(|_| self.exists(actor))?.recipe.as_ref()?.from
    }

    /// The living actors with this tag, in order of id.
    pub fn tagged(&self, tag: impl Into<Name>) -> impl Iterator<Item = ActorId> {
        self.world.tagged(tag.into())
    }

    /// Whether the actor is alive and has this tag.
    pub fn has_tag(&self, actor: ActorId, tag: impl Into<Name>) -> bool {
        self.exists(actor) && self.world.has_tag(actor, tag.into())
    }

    /// Whether one of the actor's machines, its brain or its object is in the state. A chart's state goes by its
    /// name or its dotted path.
    ///
    /// The `in()` of files asks the machines alone, as does [`active_states`](Self::active_states).
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::Unknown`] if no chart, brain or object in the library has such a state.
    pub fn is_in(&self, actor: ActorId, state: impl Into<Name>) -> Result<bool, Error> {
        let state = state.into();
        self.world.check(actor)?;
        let is_in = self.is_machine_in(actor, state)
            || self.brain(actor).is_ok_and(|brain| brain.state() == state)
            || self.object(actor).is_ok_and(|object| object.state() == Some(state));
        if is_in { Ok(true) } else { self.library.check_state(state).map(|()| false) }
    }

    /// Reads a variable as one of the [types](VarType) that it can have. A [`Var`] knows its own.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], [`Error::Unknown`] if the actor has no such variable, or [`Error::WrongType`].
    pub fn get<T: VarType>(&self, actor: ActorId, var: impl Into<Name>) -> Result<T, Error> {
        self.world.read_as(actor, var.into())
    }

    /// Reads a variable of any type.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::Unknown`] if the actor has no such variable.
    pub fn value(&self, actor: ActorId, var: impl Into<Name>) -> Result<Value, Error> {
        self.world.check(actor)?;
        self.world.read(actor, var.into())
    }

    /// Writes a variable, and wakes whatever watches it. An int may be given for a float, and a despawned actor is
    /// written as `none`.
    ///
    /// ```
    /// use greenroom::{Error, Library, Runtime};
    ///
    /// let library = Library::from_files([("hero.actor.yaml", "vars: { speed: 0.0, armed: false }")])?;
    /// let mut runtime = Runtime::new(library);
    /// let hero = runtime.spawn("hero")?;
    ///
    /// runtime.set(hero, "speed", 4)?;
    /// assert_eq!(runtime.get::<f32>(hero, "speed")?, 4.0);
    /// assert!(matches!(runtime.set(hero, "armed", 1), Err(Error::WrongType { .. })));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::Unknown`] if the actor has no such variable. [`Error::WrongType`],
    /// [`Error::NotFinite`] or [`Error::NotInEnum`] if the value does not fit it, and [`Error::ReadOnly`] if it is
    /// the runtime's own.
    #[inline]
    pub fn set(
        &mut self,
        actor: ActorId,
        var: impl Into<Name>,
        value: impl Into<Value>,
    ) -> Result<(), Error> {
        taped!(self.set(actor, var, value) => Set);
        self.world.write(actor, var.into(), value.into())?;
        self.apply_outbox();
        Ok(())
    }

    /// All the variables that the actor's files declare, but for `time_scale`, which every actor has.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`] if the actor is gone.
    pub fn vars(&self, actor: ActorId) -> Result<impl Iterator<Item = (Name, Value)>, Error> {
        self.world.check(actor)?;
        Ok(self
            .world
            .actor(actor)
            .vars
            .iter()
            .filter(|(name, _)| *name != hidden::time_scale() && !name.as_str().contains(['.', '('])))
    }
}

impl<T: VarType> Var<T> {
    /// Its name in the files.
    pub fn name(self) -> Name {
        self.into()
    }

    /// As [`Runtime::get`], with the type already known.
    ///
    /// # Errors
    /// As [`Runtime::get`].
    pub fn get(self, runtime: &Runtime, actor: ActorId) -> Result<T, Error> {
        runtime.get(actor, self)
    }

    /// As [`Runtime::set`], but it takes only a `T`.
    ///
    /// # Errors
    /// As [`Runtime::set`].
    pub fn set(self, runtime: &mut Runtime, actor: ActorId, value: T) -> Result<(), Error> {
        runtime.set(actor, self, value)
    }
}

/// Pausing.
impl Runtime {
    /// Stops the actor's clock, for all its systems. Events still queue. Pauses stack, even with the same reason,
    /// and each needs its own [`resume`](Self::resume).
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::OverLimit`] if it has 1,024 pauses.
    pub fn pause(&mut self, actor: ActorId, reason: impl Into<Name>) -> Result<(), Error> {
        taped!(self.pause(actor, reason) => Pause);
        self.world.check(actor)?;
        Error::check_room(self.world.pauses(actor).len(), MAX_HOLDS, "pauses on an actor")?;
        self.world.pause(actor, reason.into());
        self.notice_pause(actor);
        Ok(())
    }

    /// Lifts one pause with this reason.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::Unknown`] if it has no such pause.
    pub fn resume(&mut self, actor: ActorId, reason: impl Into<Name>) -> Result<(), Error> {
        taped!(self.resume(actor, reason) => Resume);
        self.world.check(actor)?;
        self.world.resume(actor, reason.into())?;
        self.notice_pause(actor);
        Ok(())
    }

    /// Whether the actor's clock stands still, by a pause of its own or the game's.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`] if the actor is gone.
    pub fn is_paused(&self, actor: ActorId) -> Result<bool, Error> {
        self.world.check(actor).map(|()| self.world.is_paused(actor))
    }

    /// The reasons for the actor's own pauses, oldest first.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`] if the actor is gone.
    pub fn pauses(&self, actor: ActorId) -> Result<&[Name], Error> {
        self.world.check(actor).map(|()| self.world.pauses(actor))
    }

    /// Pauses or resumes every actor, except those that run while the game is paused.
    pub fn set_game_paused(&mut self, paused: bool) {
        taped!(self, if paused { Call::PauseGame() } else { Call::ResumeGame() }, |this, _| this
            .set_game_paused(paused));
        if paused != self.is_game_paused() {
            self.world.set_game_paused(paused);
            Vec::from_iter(self.actors()).into_iter().for_each(|actor| self.notice_pause(actor));
        }
    }

    /// Whether the game is paused.
    pub fn is_game_paused(&self) -> bool {
        self.world.is_game_paused()
    }

    /// Lets an actor, such as a menu, go on while the game is paused. Its own pauses still hold.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`] if the actor is gone.
    pub fn set_runs_while_paused(&mut self, actor: ActorId, runs: bool) -> Result<(), Error> {
        taped!(self.set_runs_while_paused(actor, runs) => RunsWhilePaused);
        self.world.check(actor)?;
        self.world.set_runs_while_paused(actor, runs);
        self.notice_pause(actor);
        Ok(())
    }
}
