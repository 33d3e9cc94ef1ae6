//! One actor with an animator, at ten ticks a second.

use greenroom::{ActorId, EffectKind, Effects, LayerView, Library, Runtime, Time, Value};

use crate::support::library;

pub(crate) struct Hero {
    pub(crate) runtime: Runtime,
    pub(crate) id: ActorId,
    effects: Effects,
}

impl Hero {
    pub(crate) fn new(animator: &str) -> Self {
        Self::from_library(library(&[("hero.animator.yaml", animator)]))
    }

    pub(crate) fn from_library(library: Library) -> Self {
        let mut runtime = Runtime::new(library);
        let id = runtime.spawn("hero").unwrap();
        Self { runtime, id, effects: Effects::new() }
    }

    pub(crate) fn layer(&self) -> LayerView<'_> {
        self.runtime.animator(self.id).unwrap().first_layer()
    }

    /// `idle`, or `idle > run` in a transition, or `idle * run` in one from a frozen pose.
    pub(crate) fn shown(&self) -> String {
        let layer = self.layer();
        match layer.next() {
            None => layer.current().to_string(),
            Some(next) => format!("{} {} {next}", layer.current(), if layer.is_frozen() { '*' } else { '>' }),
        }
    }

    pub(crate) fn step(&mut self, millis: u64) -> String {
        self.runtime.tick(Time::from_millis(millis), &(), &mut self.effects);
        self.shown()
    }

    pub(crate) fn tick(&mut self, ticks: u32) -> String {
        (0..ticks).for_each(|_| _ = self.step(100));
        self.shown()
    }

    /// Sets triggers, and ticks once.
    pub(crate) fn fire(&mut self, triggers: &[&str]) -> String {
        for &trigger in triggers {
            self.runtime.trigger(self.id, trigger).unwrap();
        }
        self.tick(1)
    }

    pub(crate) fn set(&mut self, var: &str, value: impl Into<Value>) {
        self.runtime.set(self.id, var, value).unwrap();
    }

    pub(crate) fn play(&mut self, state: &str) {
        self.runtime.play(self.id, "base", state).unwrap();
    }

    /// Ticks for whole seconds, at a rate of its own.
    pub(crate) fn run(&mut self, seconds: u32, rate: u32) {
        (0..seconds * rate).for_each(|_| self.runtime.tick(Time::per_second(rate), &(), &mut self.effects));
    }

    /// Takes what has been emitted since the last call, as in `left right`.
    pub(crate) fn emits(&mut self) -> String {
        Vec::from_iter(self.news().iter().filter_map(|line| line.strip_prefix("emit "))).join(" ")
    }

    pub(crate) fn fade(&mut self, state: &str, millis: u64) {
        self.runtime.cross_fade(self.id, "base", state, Time::from_millis(millis)).unwrap();
    }

    /// Each clip with its time and weight, as in `run 0.2s 50%`.
    pub(crate) fn pose(&self) -> Vec<String> {
        self.pose_of(self.layer().name().as_str())
    }

    pub(crate) fn layer_named(&self, layer: &str) -> LayerView<'_> {
        self.runtime.animator(self.id).unwrap().layer(layer).unwrap()
    }

    pub(crate) fn pose_of(&self, layer: &str) -> Vec<String> {
        self.layer_named(layer)
            .clips()
            .map(|clip| format!("{} {} {:.0}%", clip.clip, clip.time, clip.weight * 100.0))
            .collect()
    }

    /// Takes what has happened since the last call.
    pub(crate) fn news(&mut self) -> Vec<String> {
        self.runtime.flush(&mut self.effects);
        let describe = |kind| match kind {
            EffectKind::MotionEntered { state, .. } => Some(format!("enter {state}")),
            EffectKind::MotionExited { state, .. } => Some(format!("exit {state}")),
            EffectKind::BlendStarted { to, duration, interrupted: None, .. } => {
                Some(format!("{duration} to {to}"))
            }
            EffectKind::BlendStarted { to, duration, interrupted: Some(dropped), .. } => {
                Some(format!("{duration} to {to}, not {dropped}"))
            }
            EffectKind::Emitted { name, .. } => Some(format!("emit {name}")),
            EffectKind::Traced(trace) => Some(trace.to_string()),
            EffectKind::Warning(warning) => Some(warning.message),
            _ => None,
        };
        self.effects.drain().map(|effect| effect.kind).filter_map(describe).collect()
    }
}
