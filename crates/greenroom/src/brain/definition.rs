//! A brain as its file defines it.

use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use super::table::Table;
use crate::base::{Error, Location, Name, Priority, Request, Time, Trace, Verdict, Words, words};
use crate::expr::{Actions, Uses, WorkDef};

words! {
    pub(crate) enum State {
        Idle = "idle",
        Patrol = "patrol",
        Investigate = "investigate",
        Search = "search",
        Combat = "combat",
        Flee = "flee",
        Stunned = "stunned",
        Dead = "dead",
    }
}

impl State {
    pub(super) const COUNT: usize = Self::VARIANTS.len();

    pub(super) fn all() -> impl Iterator<Item = Self> + Clone {
        Self::VARIANTS.iter().copied()
    }

    pub(crate) fn find(name: Name) -> Result<Self, Error> {
        let found = Self::all().find(|state| state.name() == name);
        found.ok_or_else(|| Error::unknown("state", name, Self::WORDS))
    }

    pub(super) fn name(self) -> Name {
        static NAMES: LazyLock<PerState<Name>> =
            LazyLock::new(|| PerState::from_fn(|state| state.as_str().into()));
        NAMES[self]
    }

    /// Whether a brain may pass through it on the way to another.
    pub(super) fn is_calm(self) -> bool {
        matches!(self, Self::Idle | Self::Patrol | Self::Investigate | Self::Search)
    }

    pub(super) fn default_priority(self) -> Priority {
        match self {
            Self::Idle => Priority::None,
            Self::Patrol => Priority::Low,
            Self::Investigate | Self::Search => Priority::Medium,
            Self::Combat | Self::Flee => Priority::High,
            Self::Stunned | Self::Dead => Priority::Critical,
        }
    }
}

/// One value for each state.
#[derive(Clone, Debug, Default)]
pub(super) struct PerState<T>([T; State::COUNT]);

impl<T> PerState<T> {
    pub(super) fn from_fn(mut value: impl FnMut(State) -> T) -> Self {
        Self(std::array::from_fn(|index| value(State::VARIANTS[index])))
    }
}

impl<T> Index<State> for PerState<T> {
    type Output = T;

    fn index(&self, state: State) -> &T {
        &self.0[state as usize]
    }
}

impl<T> IndexMut<State> for PerState<T> {
    fn index_mut(&mut self, state: State) -> &mut T {
        &mut self.0[state as usize]
    }
}

/// The variables that every brain gives its actor.
pub(super) mod var {
    use crate::base::{Name, known};

    pub(crate) fn health() -> Name {
        known!("health")
    }

    pub(crate) fn alert() -> Name {
        known!("alert")
    }

    pub(crate) fn can_flee() -> Name {
        known!("can_flee")
    }

    pub(crate) fn target() -> Name {
        known!("target")
    }

    pub(crate) fn place() -> Name {
        known!("place")
    }

    pub(crate) fn duration() -> Name {
        known!("duration")
    }
}

/// How a state is carried out.
#[derive(Debug)]
pub(super) enum Job {
    Task(WorkDef),
    Chart(Name),
}

#[derive(Debug)]
pub(super) struct StateDef {
    pub(super) min_time: Time,
    /// [`Time::MAX`] for no limit.
    pub(super) max_time: Time,
    pub(super) then: Option<State>,
    pub(super) cooldown: Time,
    pub(super) priority: Priority,
    pub(super) interruptible: bool,
    pub(super) tag: Option<Name>,
    pub(super) enter: Actions,
    pub(super) exit: Actions,
    pub(super) tick: Actions,
    pub(super) job: Option<Job>,
    /// What runs when the job finishes. It reads a task's results as `event.FIELD`.
    pub(super) done: Actions,
    pub(super) failed: Actions,
    /// Where the file lists the state, or else its start.
    pub(super) location: Location,
}

#[derive(Debug)]
pub(crate) struct BrainDef {
    pub(super) name: Name,
    pub(super) initial: State,
    pub(super) home: State,
    pub(super) table: Table,
    pub(super) states: PerState<StateDef>,
    pub(super) flee_below: f32,
    pub(super) stun_below: Option<f32>,
    pub(super) safe_distance: f32,
    /// The length of a stun whose request gives none.
    pub(super) stun_time: Time,
    pub(super) warn_before: Time,
    pub(super) max_transitions_per_tick: u8,
    pub(crate) uses: Uses,
}

impl BrainDef {
    pub(crate) fn state_names(&self) -> impl Iterator<Item = Name> {
        State::all().map(State::name)
    }

    pub(super) fn priority_of(&self, state: State, request: &Request) -> Priority {
        request.priority.unwrap_or(self.states[state].priority)
    }

    /// A decision about entering `state`.
    pub(super) fn trace(&self, state: State, verdict: Verdict, reason: impl Into<String>) -> Trace {
        Trace::new(self.name, state.name(), verdict, reason).at(self.states[state].location)
    }
}
