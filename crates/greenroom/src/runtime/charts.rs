//! The runtime's calls for charts.

use std::sync::Arc;

use super::{Runtime, taped};
use crate::base::{ActorId, Error, Event, Name, News, System};
use crate::chart::{ActiveState, Chart, Machines, RunsOn};
use crate::library::{Blueprint, Parts};

/// Charts.
impl Runtime {
    /// Queues an event for the actor's machines and its object, and says whether any received it. The next tick
    /// processes it.
    ///
    /// ```
    /// use greenroom::{Effects, Event, Library, Runtime, Time};
    ///
    /// let library = Library::from_files([("vase.chart.yaml", "
    ///     events: { hit: { force: float } }
    ///     states:
    ///       whole: { on: { hit: { if: event.force > 2, to: broken } } }
    ///       broken: {}
    /// ")])?;
    /// let mut runtime = Runtime::new(library);
    /// let vase = runtime.spawn("vase")?;
    ///
    /// runtime.send(vase, Event::new("hit").with("force", 3.5))?;
    /// assert!(runtime.is_in(vase, "whole")?);
    /// runtime.tick(Time::per_second(60), &(), &mut Effects::new());
    /// assert!(runtime.is_in(vase, "broken")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoSuchActor`]. [`Error::Unknown`] if no chart or object in the library knows the event, one of its
    /// fields, or the state that it is addressed to. [`Error::WrongType`] or [`Error::NotFinite`] if a field does
    /// not fit.
    #[inline]
    pub fn send(&mut self, actor: ActorId, event: impl Into<Event>) -> Result<bool, Error> {
        taped!(self.send(actor, event) => Send);
        let event = event.into();
        if event.is_bare() && self.library.events.passes_at_a_glance(&event) && self.post(actor, event.name) {
            return Ok(true);
        }
        self.send_in_full(actor, event)
    }

    /// Queues a bare event for an actor that has only a machine to take it. Says whether it did.
    #[inline(always)]
    pub(super) fn post(&mut self, id: ActorId, event: Name) -> bool {
        let Self { world, machines, interaction, .. } = self;
        let is_posted = world.is_alive(id)
            && !world.is_networked()
            && interaction.objects.get(id).is_none()
            && machines.get_mut(id).is_some_and(|machines| machines.post(world, id, event));
        if is_posted {
            world.wake(id, System::Chart);
        }
        is_posted
    }

    #[inline(never)]
    fn send_in_full(&mut self, id: ActorId, event: Event) -> Result<bool, Error> {
        self.world.check(id)?;
        self.library.events.check(&event)?;
        if let Some(state) = event.state {
            self.check_state(state)?;
        }
        Ok(self.deliver(id, &event))
    }

    #[inline]
    pub(crate) fn deliver(&mut self, id: ActorId, event: &Event) -> bool {
        let machines = self.machines.get_mut(id);
        let is_received =
            machines.is_some_and(|machines| machines.send(&self.library.charts, &mut self.world, id, event));
        let is_received =
            is_received | (self.interaction.objects.get(id).is_some() && self.scene().post(id, event));
        is_received | (self.world.is_networked() && self.forward(id, event, is_received))
    }

    /// Chooses whether [`Entered`](crate::EffectKind::Entered) and [`Exited`](crate::EffectKind::Exited) are
    /// reported, as they are at first. A crowd whose states the game only reads is quicker without them.
    /// Nothing else changes, and a server or a client reports them regardless.
    #[inline]
    pub fn set_state_effects(&mut self, on: bool) {
        self.world.omits_states = !on;
    }

    /// What `in(state)` reads, which leaves out the brain and the object.
    pub(crate) fn is_machine_in(&self, id: ActorId, state: Name) -> bool {
        self.machines.get(id).is_some_and(|machines| machines.is_in(&self.library.charts, state))
    }

    fn check_state(&self, state: Name) -> Result<(), Error> {
        let charts = self.library.charts.items();
        if charts.iter().any(|chart| chart.has_state(state)) {
            return Ok(());
        }
        Err(Error::unknown("state", state, charts.iter().flat_map(Chart::state_names)))
    }

    /// The states that the actor's machines are in, from the outside in, each machine before its sub-machines.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`] if the actor is gone.
    pub fn active_states(&self, actor: ActorId) -> Result<Vec<ActiveState>, Error> {
        self.world.check(actor)?;
        Ok(self.machines.get(actor).map_or(Vec::new(), |machines| {
            machines.active_states(&self.library.charts, self.world.now(actor))
        }))
    }

    /// Starts one more machine on an actor, which gains any of the chart's variables that it lacks.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], [`Error::Unknown`] for the chart, or [`Error::AlreadyRunning`]. [`Error::WrongType`]
    /// or [`Error::EnumsDiffer`] if one of its variables clashes with the actor's. On a client's copy,
    /// [`Error::ServerOnly`] unless the chart is `run: local`.
    pub fn start_chart(&mut self, actor: ActorId, chart: impl Into<Name>) -> Result<(), Error> {
        taped!(self.start_chart(actor, chart) => StartChart);
        self.world.check(actor)?;
        let chart = self.library.charts.find(chart.into())?;
        if self.world.standing(actor).is_copy() && self.library.charts[chart].runs_on != RunsOn::Local {
            return Err(Error::ServerOnly("start a chart that is not `run: local`"));
        }
        self.machines
            .get(actor)
            .map_or(Ok(()), |machines| machines.check_free(&self.library.charts, chart))?;
        let (added, _) = self.library.blueprint(Parts { charts: vec![chart], ..Parts::default() }, &[]);
        self.gain_vars(actor, &added)?;
        let name = self.library.charts.names()[chart as usize];
        if let Some(own) = self.made_from.get_mut(actor).filter(|own| !own.gained.contains(&name)) {
            Arc::make_mut(own).gained.push(name);
        }
        self.machines.get_or_insert_with(actor, Machines::default).start(
            &self.library.charts,
            &mut self.world,
            actor,
            chart,
        )?;
        self.apply_outbox();
        Ok(())
    }

    /// Gives a living actor those of a blueprint's variables that it lacks, ready for the blueprint's charts.
    pub(super) fn gain_vars(&mut self, id: ActorId, added: &Blueprint) -> Result<(), Error> {
        let is_character = self.interactor(id).is_ok();
        let vars = &mut self.world.actor_mut(id).vars;
        vars.clash_with(&added.vars).map_or(Ok(()), Err)?;
        let new = Vec::from_iter(added.vars.iter().filter(|&(name, _)| vars.get(name).is_none()));
        self.library.extend_vars(vars, added, is_character);
        self.world.subscribe(id);
        for (name, start) in new {
            self.world.hold_back(id, name, start.ty().default_value());
        }
        if !self.world.standing(id).is_copy() {
            added.vars.replicated().for_each(|(name, _)| self.world.announce(id, News::Var(name)));
        }
        Ok(())
    }

    /// Stops a top-level machine, running each exit action once. Says whether it was running.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::Unknown`] if the library has no such chart.
    pub fn stop_chart(&mut self, actor: ActorId, chart: impl Into<Name>) -> Result<bool, Error> {
        taped!(self.stop_chart(actor, chart) => StopChart);
        self.world.check(actor)?;
        let chart = self.library.charts.find(chart.into())?;
        let stopped = self
            .machines
            .get_mut(actor)
            .is_some_and(|machines| machines.stop(&self.library.charts, &mut self.world, actor, chart));
        self.apply_outbox();
        Ok(stopped)
    }

    /// Whether the actor's machine for this chart has reached a top-level final state.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::Unknown`] if the library has no such chart.
    pub fn has_finished(&self, actor: ActorId, chart: impl Into<Name>) -> Result<bool, Error> {
        self.world.check(actor)?;
        let chart = self.library.charts.find(chart.into())?;
        Ok(self.machines.get(actor).is_some_and(|machines| {
            machines.has_finished(chart)
                || machines.mirrored().is_some_and(|mirror| mirror.has_finished(&self.library.charts, chart))
        }))
    }

    #[inline(never)]
    pub(super) fn tick_charts(&mut self) {
        let Self { library, world, machines, .. } = self;
        world.for_each_awake(System::Chart, |world, id, upcoming| {
            if let Some(imminent) = machines.prefetch(upcoming) {
                imminent.prefetch_extra();
            }
            if let Some(machines) = machines.get_mut(id) {
                machines.tick(&library.charts, world, id);
            }
        });
    }
}
