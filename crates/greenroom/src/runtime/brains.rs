//! Brains in the runtime: their part in a tick, and the game's calls to them.

use super::{Runtime, taped};
use crate::base::{
    ActorId, Answer, Catalog, EffectKind, Error, Location, Name, PerActor, Queries, Request, System, World,
    known,
};
use crate::brain::{
    Asker, Brain, BrainDef, BrainSnapshot, BrainView, ChartRunner, Mind, Mirror, Sensing, State,
};
use crate::chart::{Chart, Machines};

/// Runs a state's chart as one of the actor's machines.
pub(super) struct StateCharts<'a> {
    charts: &'a Catalog<Chart>,
    machines: &'a mut PerActor<Machines>,
}

impl ChartRunner for StateCharts<'_> {
    fn start(&mut self, world: &mut World, actor: ActorId, chart: Name) -> Result<(), Error> {
        let chart = self.charts.find(chart)?;
        self.machines.get_or_insert_with(actor, Machines::default).start(self.charts, world, actor, chart)
    }

    fn stop(&mut self, world: &mut World, actor: ActorId, chart: Name) {
        if let Some((machines, chart)) = self.machines.get_mut(actor).zip(self.charts.index_of(chart)) {
            machines.stop(self.charts, world, actor, chart);
        }
    }

    fn has_finished(&self, actor: ActorId, chart: Name) -> bool {
        let running = self.machines.get(actor).zip(self.charts.index_of(chart));
        running.is_some_and(|(machines, chart)| machines.has_finished(chart))
    }
}

/// Brains.
impl Runtime {
    /// Asks an actor's brain for a state, and gives its answer.
    ///
    /// ```
    /// use greenroom::{Answer, BlockCause, Library, Runtime};
    ///
    /// let mut runtime = Runtime::new(Library::from_files([("guard.brain.yaml", "initial: patrol")])?);
    /// let guard = runtime.spawn("guard")?;
    /// assert_eq!(runtime.request(guard, "combat")?, Answer::Entered);
    /// assert_eq!(runtime.request(guard, "flee")?, Answer::Blocked(BlockCause::Health));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`brain`](Self::brain), or [`Error::ServerOnly`] on a client's copy. [`Error::Unknown`] if the brain has
    /// no such state, and [`Error::NotFinite`] for the request's place. A request that is blocked is no error.
    pub fn request(&mut self, actor: ActorId, request: impl Into<Request>) -> Result<Answer, Error> {
        taped!(self.request(actor, request) => Request);
        let request = request.into();
        let mut mind = self.mind(actor)?;
        let answer = mind.request(destination(mind.def, &request)?, request, Asker::Host);
        self.apply_outbox();
        Ok(answer)
    }

    /// What [`request`](Self::request) would answer. Nothing changes, and nothing is reported.
    ///
    /// # Errors
    /// As [`request`](Self::request).
    pub fn preview_request(&self, actor: ActorId, request: impl Into<Request>) -> Result<Answer, Error> {
        let (request, BrainView { def, brain, .. }) = (request.into(), self.brain(actor)?);
        check_authority(&self.world, actor)?;
        Ok(brain.foresee(def, &self.world, actor, destination(def, &request)?, &request))
    }

    /// Enters a state whatever the gates say. Only a dead brain refuses.
    ///
    /// # Errors
    /// As [`request`](Self::request).
    pub fn force(&mut self, actor: ActorId, request: impl Into<Request>) -> Result<Answer, Error> {
        taped!(self.force(actor, request) => Force);
        let request = request.into();
        let mut mind = self.mind(actor)?;
        let answer = mind.force(destination(mind.def, &request)?, request);
        self.apply_outbox();
        Ok(answer)
    }

    /// Blocks every request to the brain until this lock is lifted. Locks stack, even with the same reason.
    ///
    /// ```
    /// use greenroom::{Answer, BlockCause, Library, Runtime};
    ///
    /// let mut runtime = Runtime::new(Library::from_files([("guard.brain.yaml", "initial: patrol")])?);
    /// let guard = runtime.spawn("guard")?;
    ///
    /// runtime.lock(guard, "cutscene")?;
    /// assert_eq!(runtime.request(guard, "combat")?, Answer::Blocked(BlockCause::Narrative));
    /// runtime.unlock(guard, "cutscene")?;
    /// assert_eq!(runtime.request(guard, "combat")?, Answer::Entered);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`brain`](Self::brain), or [`Error::ServerOnly`] on a client's copy. [`Error::OverLimit`] if it has 1,024
    /// locks.
    pub fn lock(&mut self, actor: ActorId, reason: impl Into<Name>) -> Result<(), Error> {
        taped!(self.lock(actor, reason) => Lock);
        self.mind(actor)?.lock(reason.into())
    }

    /// Lifts one lock with this reason.
    ///
    /// # Errors
    /// As [`brain`](Self::brain), or [`Error::ServerOnly`] on a client's copy. [`Error::Unknown`] if it has no such
    /// lock.
    pub fn unlock(&mut self, actor: ActorId, reason: impl Into<Name>) -> Result<(), Error> {
        taped!(self.unlock(actor, reason) => Unlock);
        self.mind(actor)?.unlock(reason.into())
    }

    /// Overrides a state's `interruptible` for this actor, until its brain is reset.
    ///
    /// # Errors
    /// As [`brain`](Self::brain), or [`Error::ServerOnly`] on a client's copy. [`Error::Unknown`] if the brain has
    /// no such state.
    pub fn set_interruptible(
        &mut self,
        actor: ActorId,
        state: impl Into<Name>,
        interruptible: bool,
    ) -> Result<(), Error> {
        taped!(self.set_interruptible(actor, state, interruptible) => Interruptible);
        let mut mind = self.mind(actor)?;
        mind.set_interruptible(mind.def.find(state.into())?, interruptible);
        Ok(())
    }

    /// Respawns a brain, dead or alive. It enters its initial state with the health that it spawned with,
    /// unaware, and with no target, locks, cooldowns or queue.
    ///
    /// # Errors
    /// As [`brain`](Self::brain), or [`Error::ServerOnly`] on a client's copy.
    pub fn reset_brain(&mut self, actor: ActorId) -> Result<(), Error> {
        taped!(self.reset_brain(actor) => ResetBrain);
        self.mind(actor)?.reset();
        let definition = self.brain(actor)?.brain.definition;
        self.sensing().attach(actor, definition);
        self.apply_outbox();
        Ok(())
    }

    /// Reads an actor's brain.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::Lacks`] if it has no brain.
    pub fn brain(&self, actor: ActorId) -> Result<BrainView<'_>, Error> {
        self.world.check(actor)?;
        let brain = self.brains.get(actor).ok_or(Error::Lacks("brain"))?;
        Ok(BrainView {
            def: &self.library.brains[brain.definition],
            brain,
            observer: self.senses.observers.get(actor),
            now: self.world.now(actor),
        })
    }

    pub(super) fn mind(&mut self, actor: ActorId) -> Result<Mind<'_, StateCharts<'_>>, Error> {
        let Self { library, world, brains, machines, .. } = self;
        world.check(actor)?;
        let brain = brains.get_mut(actor).ok_or(Error::Lacks("brain"))?;
        check_authority(world, actor)?;
        let charts = StateCharts { charts: &library.charts, machines };
        Ok(Mind { def: &library.brains[brain.definition], brain, world, charts, actor })
    }

    /// A client's copy is never started, so it never steps.
    pub(super) fn attach_brain(&mut self, actor: ActorId, index: u32) {
        let Self { library, world, brains, .. } = self;
        brains.get_or_insert_with(actor, || Brain::new(index, &library.brains[index], world, actor));
        if let Ok(mut mind) = self.mind(actor) {
            mind.world.enlist(actor, System::Brain);
            mind.start();
            self.sensing().attach(actor, index);
        }
    }

    pub(super) fn detach_brain(&mut self, actor: ActorId) {
        if let Ok(mut mind) = self.mind(actor) {
            mind.stop();
        }
        self.brains.remove(actor);
    }

    #[inline]
    pub(super) fn tick_brains(&mut self, queries: &dyn Queries) {
        if self.world.is_any_awake(System::Brain) {
            self.step_brains(queries);
        }
        self.sensing().spread_alerts();
    }

    #[inline(never)]
    fn step_brains(&mut self, queries: &dyn Queries) {
        let Self { library, world, brains, senses, machines, .. } = self;
        world.for_each_awake(System::Brain, |world, actor, upcoming| {
            brains.prefetch(upcoming);
            senses.observers.prefetch(upcoming);
            let Some(brain) = brains.get_mut(actor) else { return };
            Sensing { defs: &library.brains, senses, world }.step(actor, queries);
            let charts = StateCharts { charts: &library.charts, machines };
            Mind { def: &library.brains[brain.definition], brain, world, charts, actor }.step();
        });
    }

    pub(super) fn deliver_request(&mut self, to: ActorId, request: Request, location: Location) {
        let answer = self
            .mind(to)
            .and_then(|mut mind| Ok(mind.request(destination(mind.def, &request)?, request, Asker::Rules)));
        if let Err(error) = answer {
            self.world.warn(to, location, format!("`request {}` does nothing, as {error}", request.state));
        }
    }
}

/// Brains over the network.
impl Runtime {
    pub(crate) fn brain_snapshot(&self, actor: ActorId) -> Option<BrainSnapshot> {
        self.brain(actor).ok().map(|view| view.brain.snapshot(view.now))
    }

    pub(crate) fn apply_brain_snapshot(&mut self, actor: ActorId, snapshot: BrainSnapshot) {
        if let Some(mut mirror) = self.brain_mirror(actor) {
            mirror.restore(snapshot);
        }
    }

    /// Takes the server's `BrainChanged`, `Stunned`, `Fled` or `Defeated`.
    pub(crate) fn mirror_brain(&mut self, actor: ActorId, kind: EffectKind) {
        if let Some(mut mirror) = self.brain_mirror(actor) {
            mirror.follow(kind);
        }
    }

    fn brain_mirror(&mut self, actor: ActorId) -> Option<Mirror<'_>> {
        let Self { library, world, brains, .. } = self;
        world.check(actor).ok()?;
        let brain = brains.get_mut(actor).filter(|_| world.standing(actor).is_copy())?;
        Some(Mirror { def: &library.brains[brain.definition], brain, world, actor })
    }
}

fn check_authority(world: &World, actor: ActorId) -> Result<(), Error> {
    if world.standing(actor).is_copy() { Err(Error::ServerOnly("direct this actor's brain")) } else { Ok(()) }
}

/// The state that a request asks for, if the request makes sense.
fn destination(def: &BrainDef, request: &Request) -> Result<State, Error> {
    match request.place {
        Some(place) if !place.is_finite() => Err(Error::NotFinite(known!("place"))),
        _ => def.find(request.state),
    }
}
