//! A scenario being played.

use std::fmt;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cast::Cast;
use super::command::{Command, Order, Step, Values};
use super::loading::{Script, read_step};
use super::timeline::{Line, LineKind, Timeline};
use crate::base::{
    ActorId, Answer, EffectKind, Effects, Error, Event, Fields, Name, Place, Queries, Time, Type, Value, Vec3,
};
use crate::expr::{assigned, request_with};
use crate::library::Library;
use crate::runtime::Runtime;
use crate::source::{Code, Diagnostic, Diagnostics, Node, NodeKind, Reader, SourceFile, Span};

/// A scenario's actors in a runtime, taking one command at a time.
pub struct Session {
    pub(super) runtime: Runtime,
    pub(super) expectations: usize,
    script: Arc<Script>,
    cast: Cast,
    timeline: Timeline,
    effects: Effects,
    answers: Answers,
    emitted: FxHashMap<Name, i64>,
    /// The tasks that have been cancelled, for which a result is late rather than a mistake.
    cancelled: FxHashSet<Name>,
}

/// What `answer` commands have said.
#[derive(Default)]
struct Answers(FxHashMap<Name, Value>);

impl Queries for Answers {
    fn condition(&self, name: Name, _: ActorId, _: ActorId) -> bool {
        self.0.get(&name) == Some(&Value::Bool(true))
    }

    fn score(&self, test: Name, _: ActorId, _: ActorId) -> f32 {
        self.0.get(&test).and_then(|score| score.coerce(Type::Float)?.get()).unwrap_or(0.0)
    }

    fn socket(&self, name: Name, _: ActorId) -> Option<Vec3> {
        self.0.get(&name)?.get()
    }
}

/// Why a step failed.
enum Failure {
    Error(Error),
    /// With the value of each part.
    Expectation(Vec<String>),
    NotRunning(Name),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Session {
    pub(super) fn new(library: &Library, script: Arc<Script>) -> Self {
        let mut runtime = Runtime::with_seed(library.clone(), script.seed);
        runtime.set_tracing(true);
        let mut timeline = Timeline::default();
        let created = script
            .actors
            .iter()
            .filter_map(|member| Some((runtime.create(&member.blueprint, Some(member.name)).ok()?, member)));
        for (id, member) in created.collect::<Vec<_>>() {
            timeline.introduce(id, member.name);
            runtime.start(id, &member.blueprint, &[]);
        }
        runtime.apply_outbox();
        let mut session = Self {
            runtime,
            expectations: 0,
            cast: script.cast.clone(),
            script,
            timeline,
            effects: Effects::new(),
            answers: Answers::default(),
            emitted: FxHashMap::default(),
            cancelled: FxHashSet::default(),
        };
        session.record();
        session
    }

    /// The runtime, to look at.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// Runs the steps in the scenario's file.
    ///
    /// # Errors
    /// The first step that fails. Those after it do not run.
    pub fn run_steps(&mut self) -> Result<(), Diagnostics> {
        self.script.clone().steps.iter().try_for_each(|step| self.run(step))
    }

    /// Runs one command. A warning about it goes to the timeline.
    ///
    /// # Errors
    /// If the command is wrong, or is an expectation that does not hold. The session can go on.
    pub fn command(&mut self, text: &str) -> Result<(), Diagnostics> {
        let mut reader = Reader::new(SourceFile::new("command", text));
        let text = reader.file.text.clone();
        let node = Node { span: Span::new(0, text.len()), kind: NodeKind::Scalar { text, quoted: false } };
        // A `spawn` that fails must leave no trace.
        let mut cast = self.cast.clone();
        let step = read_step(&mut reader, &node, &self.runtime.library().0, &mut cast, self.script.rate);
        let Some(step) = step else { return Err(reader.diagnostics) };
        for warning in &reader.diagnostics {
            self.note(LineKind::Warning, &[warning.message(), warning.help().unwrap_or_default()].join("; "));
        }
        self.run(&step)?;
        self.cast = cast;
        Ok(())
    }

    /// What has happened since this was last called.
    pub fn take_timeline(&mut self) -> Vec<Line> {
        self.timeline.take()
    }

    pub(super) fn actor(&self, name: Name) -> Result<ActorId, Error> {
        self.runtime.find(name).ok_or_else(|| Error::unknown::<&str>("living actor", name, []))
    }

    pub(super) fn times_emitted(&self, name: Name) -> i64 {
        self.emitted.get(&name).copied().unwrap_or(0)
    }

    fn note(&mut self, kind: LineKind, text: &str) {
        self.timeline.add(&self.runtime, None, kind, text);
    }

    /// Moves the runtime's effects to the timeline.
    fn record(&mut self) {
        self.runtime.flush(&mut self.effects);
        for effect in &self.effects {
            match &effect.kind {
                EffectKind::Emitted { name, .. } => *self.emitted.entry(*name).or_default() += 1,
                EffectKind::TaskCancelled(task) => _ = self.cancelled.insert(task.name),
                _ => {}
            }
        }
        self.timeline.narrate(&self.runtime, &self.effects);
        self.effects.clear();
    }

    fn run(&mut self, step: &Step) -> Result<(), Diagnostics> {
        if !matches!(step.command, Command::Expect(_) | Command::Tick(_)) {
            self.note(LineKind::Command, &step.text);
        }
        let outcome = self.perform(&step.command);
        self.record();
        if matches!(step.command, Command::Expect(_)) {
            self.note(if outcome.is_ok() { LineKind::Passed } else { LineKind::Failed }, &step.text);
        }
        outcome.map_err(|failure| self.explain(failure, step).into())
    }

    fn explain(&self, failure: Failure, step: &Step) -> Diagnostic {
        let diagnostic = |code, message: String| Diagnostic::new(code, step.site.clone(), message);
        let hint = match &failure {
            Failure::Error(Error::NameTaken(_)) => Some("despawn it first, or choose another name"),
            Failure::Error(Error::Unknown { .. }) => Some("`exists(ACTOR)` says whether an actor is there"),
            Failure::NotRunning(_) => Some("commands never tick by themselves, so a `tick` may be missing"),
            _ => None,
        };
        let (mut diagnostic, notes) = match failure {
            Failure::Error(error) => (diagnostic(Code::FailedStep, error.to_string()), Vec::new()),
            Failure::Expectation(parts) => {
                (diagnostic(Code::FailedExpectation, "this expectation does not hold".into()), parts)
            }
            Failure::NotRunning(task) => {
                let running: Vec<&str> = self.runtime.tasks().iter().map(|task| task.name.as_str()).collect();
                let note = if running.is_empty() {
                    "no task is running".into()
                } else {
                    format!("running: {}", running.join(", "))
                };
                (diagnostic(Code::FailedStep, format!("the task `{task}` is not running")), vec![note])
            }
        };
        hint.inspect(|hint| _ = diagnostic.hint(*hint));
        notes.into_iter().for_each(|note| _ = diagnostic.note(note));
        diagnostic.note(format!("this is at {}, after tick {}", self.runtime.time(), self.runtime.ticks()));
        diagnostic
    }

    fn fields(&mut self, values: &Values) -> Result<Fields, Error> {
        values.iter().map(|(name, formula)| Ok((*name, formula.value(self)?))).collect()
    }

    fn perform(&mut self, command: &Command) -> Result<(), Failure> {
        match *command {
            Command::Tick(count) => (0..count).for_each(|_| self.tick()),
            Command::Expect(ref formula) => {
                if formula.value(self)? != Value::Bool(true) {
                    return Err(Failure::Expectation(formula.parts(self)?));
                }
                self.expectations += 1;
            }
            Command::To(actor, ref order) => self.order(self.actor(actor)?, order)?,
            Command::Spawn { name, ref blueprint, place, ref vars } => {
                let values = Vec::from_iter(self.fields(vars)?.iter());
                let id = self.runtime.create(blueprint, Some(name))?;
                self.runtime.world.actor_mut(id).place = place;
                self.timeline.introduce(id, name);
                self.runtime.start(id, blueprint, &values);
                self.runtime.apply_outbox();
            }
            Command::PauseGame(paused) => self.runtime.set_game_paused(paused),
            Command::Experience(Some(tag)) => _ = self.runtime.set_experience(tag),
            Command::Experience(None) => self.runtime.clear_experience(),
            Command::EndTask { task, actor, ref results } => self.end_task(task, actor, results.as_ref())?,
            Command::Answer { query, ref value } => {
                let value = value.value(self)?;
                self.answers.0.insert(query, value);
            }
        }
        Ok(())
    }

    /// Ticks end at whole multiples of the period, even at a rate that does not divide a second evenly.
    fn tick(&mut self) {
        let end = u128::from(self.runtime.ticks() + 1) * u128::from(Time::SECOND.flicks());
        let end = Time::from_flicks(end.div_ceil(self.script.rate.into()).try_into().unwrap_or(u64::MAX));
        self.runtime.tick(end - self.runtime.time(), &self.answers, &mut self.effects);
        self.record();
    }

    /// Ends the oldest task of that name.
    fn end_task(&mut self, name: Name, actor: Option<Name>, results: Option<&Values>) -> Result<(), Failure> {
        let actor = actor.map(|actor| self.actor(actor)).transpose()?;
        let results = results.map(|results| self.fields(results)).transpose()?;
        let task = self
            .runtime
            .tasks()
            .into_iter()
            .find(|task| task.name == name && (actor.is_none() || task.actor == actor));
        match (task.map(|task| task.id), results) {
            (Some(task), Some(results)) => _ = self.runtime.finish(task, results),
            (Some(task), None) => _ = self.runtime.fail(task, "the scenario failed it"),
            (None, _) if self.cancelled.contains(&name) => {
                self.note(LineKind::Refusal, &format!("{name} was cancelled, so the result is ignored"));
            }
            (None, _) => return Err(Failure::NotRunning(name)),
        }
        Ok(())
    }

    fn order(&mut self, id: ActorId, order: &Order) -> Result<(), Error> {
        match *order {
            Order::Send(ref event, ref values) => {
                let event = Event { fields: self.fields(values)?, ..event.clone() };
                if !self.runtime.deliver(id, &event) {
                    self.timeline.add(
                        &self.runtime,
                        Some(id),
                        LineKind::Refusal,
                        &format!("no machine receives {}", event.name),
                    );
                }
            }
            Order::Set { var, how, ref value } => {
                let (new, fault) = assigned(self.runtime.world.read(id, var)?, how, value.value(self)?);
                fault.inspect(|fault| self.note(LineKind::Warning, &format!("`{var}` {fault}")));
                self.runtime.set(id, var, new)?;
            }
            Order::Request { request, ref values, is_forced } => {
                let request = request_with(request, &self.fields(values)?);
                let answer = if is_forced {
                    self.runtime.force(id, request)
                } else {
                    self.runtime.request(id, request)
                }?;
                self.runtime.flush(&mut self.effects);
                let is_told =
                    self.effects.iter().any(|effect| matches!(effect.kind, EffectKind::BrainBlocked { .. }));
                if answer != Answer::Entered && !is_told {
                    self.timeline.add(
                        &self.runtime,
                        Some(id),
                        LineKind::Refusal,
                        &format!("{} is not entered: {answer}", request.state),
                    );
                }
            }
            Order::Pause(reason) => self.runtime.pause(id, reason)?,
            Order::Resume(reason) => self
                .runtime
                .resume(id, reason)
                .unwrap_or_else(|error| self.note(LineKind::Warning, &error.to_string())),
            Order::Lock(reason) => self.runtime.lock(id, reason)?,
            Order::Unlock(reason) => self
                .runtime
                .unlock(id, reason)
                .unwrap_or_else(|error| self.note(LineKind::Warning, &error.to_string())),
            Order::Despawn => self.runtime.despawn(id)?,
            Order::Trigger(trigger) => self.runtime.trigger(id, trigger)?,
            Order::Place(at, heading) => {
                let heading = heading.unwrap_or(self.runtime.place(id)?.unwrap_or_default().heading);
                self.runtime.set_place(id, Place::new(at, heading))?;
            }
            Order::Press => self.runtime.press(id, &self.answers)?,
            Order::Release => self.runtime.release(id)?,
        }
        Ok(())
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("runtime", &self.runtime).finish_non_exhaustive()
    }
}
