//! The record of a scenario's run.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::narration::Narrator;
use crate::base::{ActorId, Effect, EffectKind, Name, Time, Verdict, words};
use crate::runtime::Runtime;
use crate::source::printable;

/// A long wait with a busy actor must not exhaust the memory. Commands and expectations are always kept.
const MAX_LINES: usize = 200_000;

words! {
    /// What a line of a timeline tells.
    #[non_exhaustive]
    pub enum LineKind {
        /// A step of the scenario.
        Command = "command",
        /// Something that happened.
        Effect = "effect",
        /// Something that the game's rules did not let happen.
        Refusal = "refusal",
        /// Something that went wrong.
        Warning = "warning",
        /// Detail, such as a decision and its reason. Best hidden until asked for.
        Trace = "trace",
        /// An expectation that held.
        Passed = "passed",
        /// An expectation that did not.
        Failed = "failed",
    }
}

/// One line of a timeline. Its text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// How many ticks had begun.
    pub tick: u64,
    /// The time since the scenario began.
    pub time: Time,
    /// Whom it is about.
    pub actor: Option<String>,
    /// What it tells.
    pub kind: LineKind,
    /// What happened, in words.
    pub text: String,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let actor = self.actor.as_deref().unwrap_or_default();
        write!(f, "{:7.2}s  {:8} {actor:10} {}", self.time.as_secs_f64(), self.kind, self.text)
    }
}

#[derive(Default)]
pub(super) struct Timeline {
    lines: Vec<Line>,
    /// Kept here, because an actor is still spoken of once it has despawned.
    names: FxHashMap<ActorId, Name>,
}

impl Timeline {
    pub(super) fn introduce(&mut self, id: ActorId, name: Name) {
        self.names.insert(id, name);
    }

    pub(super) fn take(&mut self) -> Vec<Line> {
        std::mem::take(&mut self.lines)
    }

    pub(super) fn add(&mut self, runtime: &Runtime, actor: Option<ActorId>, kind: LineKind, text: &str) {
        let actor = actor.map(|id| printable(&Narrator(&self.names).actor(id)).into_owned());
        self.lines.push(Line {
            tick: runtime.ticks(),
            time: runtime.time(),
            actor,
            kind,
            text: printable(text).into_owned(),
        });
    }

    pub(super) fn narrate(&mut self, runtime: &Runtime, effects: &[Effect]) {
        if self.lines.len() > MAX_LINES {
            return;
        }
        // Each machine gets its own copy of an event, so it is news only when all of them pass it over.
        let taken = effects.iter().filter_map(|effect| match &effect.kind {
            EffectKind::Traced(trace) if trace.verdict == Verdict::Taken => {
                Some((effect.actor, trace.subject))
            }
            _ => None,
        });
        let mut told: FxHashSet<(Option<ActorId>, Name)> = taken.collect();
        for effect in effects {
            let (mut kind, text) = Narrator(&self.names).tell(effect);
            if let EffectKind::Traced(trace) = &effect.kind
                && matches!(trace.verdict, Verdict::Ignored | Verdict::Expired | Verdict::Deferred)
                && trace.subject.families().last() != Some("done")
                && told.insert((effect.actor, trace.subject))
            {
                kind = LineKind::Refusal;
            }
            self.add(runtime, effect.actor, kind, &text);
        }
        if self.lines.len() > MAX_LINES {
            self.add(
                runtime,
                None,
                LineKind::Warning,
                "the timeline is full, so from here on it lists only the steps",
            );
        }
    }
}
