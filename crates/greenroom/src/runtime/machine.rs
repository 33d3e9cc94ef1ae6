//! One chart, running alone.

use super::lone::Lone;
use super::{Restorable, Runtime, Save, Snapshot, Spawn};
use crate::base::saving::{Repair, SaveError};
use crate::base::{ActorId, Effects, Error, Event, Fields, Name, TaskId, Time, Value, VarType, rewind};
use crate::chart::ActiveState;
use crate::library::Library;

/// One running chart with its own clock and variables, for when a whole [`Runtime`] is more than you need:
/// a menu, a tutorial, a connection. For many of them, a runtime is lighter, because its actors sleep.
///
/// ```
/// use greenroom::{Effects, Library, Machine, Time};
///
/// let library = Library::from_files([("lamp.chart.yaml", "states: { off: { on: { flick: on } }, on: {} }")])?;
/// let mut lamp = Machine::new(library, "lamp")?;
/// lamp.send("flick")?;
/// lamp.tick(Time::per_second(60), &mut Effects::new());
/// assert!(lamp.is_in("on")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Machine {
    lone: Lone,
    chart: Name,
}

rewind!(Machine { tracked: [lone], copied: [chart], kept: [] });

impl Restorable for Machine {
    fn core(&self) -> &Runtime {
        self.lone.setting()
    }

    fn core_mut(&mut self) -> &mut Runtime {
        self.lone.write()
    }
}

impl Machine {
    /// Starts a chart, which enters its first states at once.
    ///
    /// # Errors
    /// [`Error::Unknown`] if the library has no such chart.
    pub fn new(library: Library, chart: impl Into<Name>) -> Result<Self, Error> {
        let (mut runtime, chart) = (Runtime::new(library), chart.into());
        let actor = runtime.spawn(Spawn::empty().chart(chart))?;
        Ok(Self { lone: Lone::new(runtime, actor), chart })
    }

    /// Queues an event for the next tick, and says whether it was received.
    ///
    /// # Errors
    /// As [`Runtime::send`].
    #[inline]
    pub fn send(&mut self, event: impl Into<Event>) -> Result<bool, Error> {
        self.lone.send(event.into())
    }

    /// Moves the clock by `dt`, processes events and timeouts, and appends what happened to `effects`.
    #[inline]
    pub fn tick(&mut self, dt: impl Into<Time>, effects: &mut Effects) {
        self.lone.tick(dt.into(), effects);
    }

    /// Whether it is in the state, given by its name or its dotted path.
    ///
    /// # Errors
    /// As [`Runtime::is_in`].
    pub fn is_in(&self, state: impl Into<Name>) -> Result<bool, Error> {
        self.lone.is_in(state.into())
    }

    /// As [`Runtime::active_states`].
    pub fn active_states(&self) -> Vec<ActiveState> {
        self.lone.active_states()
    }

    /// Whether it has reached a top-level final state, or has despawned itself.
    pub fn has_finished(&self) -> bool {
        self.lone.has_finished(self.chart)
    }

    /// Reads a variable.
    ///
    /// # Errors
    /// As [`Runtime::get`].
    pub fn get<T: VarType>(&self, var: impl Into<Name>) -> Result<T, Error> {
        self.lone.get(var.into())
    }

    /// Writes a variable.
    ///
    /// # Errors
    /// As [`Runtime::set`].
    pub fn set(&mut self, var: impl Into<Name>, value: impl Into<Value>) -> Result<(), Error> {
        let actor = self.lone.actor;
        self.lone.write().set(actor, var, value)
    }

    /// As [`Runtime::finish`].
    pub fn finish(&mut self, task: TaskId, results: Fields) -> bool {
        self.lone.write().finish(task, results)
    }

    /// As [`Runtime::fail`].
    pub fn fail(&mut self, task: TaskId, reason: &str) -> bool {
        self.lone.write().fail(task, reason)
    }

    /// As [`Runtime::set_state_effects`].
    pub fn set_state_effects(&mut self, on: bool) {
        self.lone.write().set_state_effects(on);
    }

    /// As [`Runtime::set_tracing`].
    pub fn set_tracing(&mut self, on: bool) {
        self.lone.write().set_tracing(on);
    }

    /// As [`Runtime::snapshot`].
    pub fn snapshot(&mut self) -> Snapshot<Self> {
        self.take_snapshot()
    }

    /// As [`Runtime::restore`].
    pub fn restore(&mut self, snapshot: &Snapshot<Self>) {
        self.restore_snapshot(snapshot);
    }

    /// As [`Runtime::save`].
    pub fn save(&self) -> Save {
        Save::new(self.lone.whole().saved(|out| out.field("machine", (self.lone.actor, self.chart))))
    }

    /// As [`Runtime::load`].
    ///
    /// # Errors
    /// If the save makes no sense, or is not of a `Machine` with this chart. Nothing has then changed.
    pub fn load(&mut self, save: &Save) -> Result<Vec<Repair>, SaveError> {
        let saved: Option<(ActorId, Name)> = save.state.get("machine").map_err(SaveError::unfit)?;
        let find = |chart| self.lone.setting().library.find_chart(chart);
        let (actor, _) = (saved.filter(|&(_, chart)| find(chart) == find(self.chart)))
            .ok_or(SaveError::Unsuitable("it is not of a `Machine` with this chart"))?;
        let repairs = self.lone.write().load(save)?;
        self.lone.actor = actor;
        Ok(repairs)
    }

    /// As [`Runtime::reload`]. If its chart is gone, it has finished.
    pub fn reload(&mut self, library: Library) -> Vec<Repair> {
        let repairs = self.lone.write().reload(library);
        let library = &self.lone.setting().library;
        self.chart =
            library.find_chart(self.chart).map_or(self.chart, |chart| library.charts.names()[chart as usize]);
        repairs
    }

    /// As [`Runtime::checksum`].
    pub fn checksum(&mut self) -> u64 {
        self.lone.write().checksum()
    }

    /// As [`Runtime::why`]. The question needs no actor: it is a state, an event, or empty for all that it is doing.
    ///
    /// # Errors
    /// As [`Runtime::why`].
    pub fn why(&self, question: impl Into<super::Question>) -> Result<super::Explanation, Error> {
        let mut question = question.into();
        question.actor = Some(self.lone.actor);
        self.lone.whole().why(question, &())
    }

    /// Stops it, running each exit action once and cancelling its tasks.
    pub fn shutdown(self, effects: &mut Effects) {
        self.lone.into_runtime().shutdown(effects);
    }
}
