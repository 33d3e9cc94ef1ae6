//! A runtime that ticks ten times a second, and whose effects read as short lines.

use std::ops::{Deref, DerefMut};

use greenroom::{EffectKind, Effects, Fields, Name, Runtime, TaskId, Time};

use crate::support;

pub(crate) struct Game {
    runtime: Runtime,
    effects: Effects,
}

/// Calls `then` with each `(tag, text)` as an experience's file.
pub(crate) fn as_files<T>(experiences: &[(&str, &str)], then: impl FnOnce(&[(&str, &str)]) -> T) -> T {
    let paths: Vec<String> = experiences.iter().map(|(tag, _)| format!("{tag}.experience.yaml")).collect();
    then(&Vec::from_iter(paths.iter().zip(experiences).map(|(path, (_, text))| (path.as_str(), *text))))
}

impl Game {
    pub(crate) fn new(experiences: &[(&str, &str)]) -> Self {
        Self { runtime: Runtime::new(as_files(experiences, support::library)), effects: Effects::new() }
    }

    pub(crate) fn tick(&mut self) {
        self.tick_for(100);
    }

    pub(crate) fn tick_for(&mut self, millis: u64) {
        self.runtime.tick(Time::from_millis(millis), &(), &mut self.effects);
    }

    /// Asks for an experience, and ticks once.
    pub(crate) fn ask(&mut self, tag: &str) {
        self.set_experience(tag);
        self.tick();
    }

    /// Activates an experience, finishing every task, and forgets the effects.
    pub(crate) fn activate(&mut self, tag: &str) {
        self.ask(tag);
        while let Some(task) = self.running().first() {
            self.finish_task(task);
        }
        assert_eq!(self.state(), "ready", "{:?}", self.log());
        self.log();
    }

    pub(crate) fn task(&self, name: &str) -> TaskId {
        self.tasks().iter().find(|task| task.name == name).expect("the task is running").id
    }

    /// Finishes a task, and ticks once.
    pub(crate) fn finish_task(&mut self, name: &str) {
        let task = self.task(name);
        self.runtime.finish(task, Fields::new());
        self.tick();
    }

    /// Fails a task, and ticks once.
    pub(crate) fn fail_task(&mut self, name: &str) {
        let task = self.task(name);
        self.runtime.fail(task, "no disk");
        self.tick();
    }

    pub(crate) fn running(&self) -> Vec<&'static str> {
        self.tasks().iter().map(|task| task.name.as_str()).collect()
    }

    pub(crate) fn state(&self) -> &'static str {
        self.experience().state().as_str()
    }

    pub(crate) fn current(&self) -> Option<&'static str> {
        self.experience().current().map(Name::as_str)
    }

    pub(crate) fn chain(&self) -> String {
        Vec::from_iter(self.experience().chain().iter().map(|tag| tag.as_str())).join(" ")
    }

    pub(crate) fn failure(&self) -> &str {
        self.experience().failure().unwrap_or_default()
    }

    /// The effects since they were last taken.
    pub(crate) fn effects(&mut self) -> Vec<EffectKind> {
        self.runtime.flush(&mut self.effects);
        self.effects.drain().map(|effect| effect.kind).collect()
    }

    pub(crate) fn log(&mut self) -> Vec<String> {
        self.effects().iter().map(describe).collect()
    }

    /// The log of shutting down.
    pub(crate) fn shut_down(mut self) -> Vec<String> {
        self.log();
        self.runtime.shutdown(&mut self.effects);
        self.effects.iter().map(|effect| describe(&effect.kind)).collect()
    }

    /// The lines of the log that start with one of these words.
    pub(crate) fn log_of(&mut self, words: &[&str]) -> Vec<String> {
        self.log().into_iter().filter(|line| words.iter().any(|word| line.starts_with(word))).collect()
    }
}

fn describe(effect: &EffectKind) -> String {
    let sign = |on: &bool| if *on { '+' } else { '-' };
    match effect {
        EffectKind::ExperienceChanged { state, .. } => format!("state {state}"),
        EffectKind::ExperienceChosen { experience, source, .. } => format!("chose {experience} by {source}"),
        EffectKind::ExperienceFailed { experience, .. } => format!("failed {experience}"),
        EffectKind::ExperienceTreeFailed { reason, .. } => format!("no tree: {reason}"),
        EffectKind::StageStarted { stage, .. } => format!("begin {stage}"),
        EffectKind::StageUndone { stage, .. } => format!("undo {stage}"),
        EffectKind::TaskStarted(task) => format!("task {}", task.name),
        EffectKind::TaskCancelled(task) => format!("cancel {}", task.name),
        EffectKind::FeatureChanged { feature, on, .. } => format!("feature {}{feature}", sign(on)),
        EffectKind::DataChanged { experience, loaded, .. } => format!("data {}{experience}", sign(loaded)),
        EffectKind::Ready { ticket, experience, .. } => format!("{ticket} hears {experience}"),
        EffectKind::NotReady { ticket, .. } => format!("{ticket} hears no"),
        EffectKind::Warning(warning) => format!("warning {}", warning.message),
        EffectKind::Traced(trace) => format!("trace {trace}"),
        other => format!("{other:?}"),
    }
}

impl Deref for Game {
    type Target = Runtime;

    fn deref(&self) -> &Runtime {
        &self.runtime
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut Runtime {
        &mut self.runtime
    }
}
