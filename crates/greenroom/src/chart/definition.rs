//! A compiled chart: flat tables of states and rules, shared by every machine that runs it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::routes::Routes;
use crate::base::{Event, Location, Name, Time, words};
use crate::expr::{Actions, Expr, FieldTypes, Length, Uses, WorkDef};
use crate::source::Mention;

/// States are numbered in file order, so a state's descendants follow it without a gap.
pub(super) type StateId = usize;
pub(super) type RuleId = usize;

/// The chart itself, which holds the top-level states. It is never reported as entered or left.
pub(super) const ROOT: StateId = 0;

words! {
    pub(super) enum Pace {
        Tick = "tick",
        Settle = "settle",
    }
}

words! {
    pub(super) enum Depth {
        Shallow = "shallow",
        Deep = "deep",
    }
}

words! {
    /// Where a top-level machine runs in multiplayer. A sub-machine runs with its parent.
    pub(crate) enum RunsOn {
        Server = "server",
        Owner = "owner",
        /// On every machine, each for itself.
        Local = "local",
    }
}

words! {
    /// Who may send an event.
    pub(super) enum Sender {
        Server = "server",
        Owner = "owner",
    }
}

#[derive(Debug)]
pub(crate) struct Chart {
    pub(crate) name: Name,
    pub(crate) uses: Uses,
    /// The entries of `events`.
    pub(crate) payloads: Vec<(Mention, FieldTypes)>,
    /// Those of them that say `from: owner`.
    pub(crate) owner_events: Vec<Name>,
    /// Those of them that give default options, the narrowest family first.
    pub(super) policies: Vec<Policy>,
    pub(crate) runs_on: RunsOn,
    pub(super) pace: Pace,
    pub(super) queue_limit: usize,
    pub(super) step_limit: usize,
    pub(super) states: Vec<State>,
    /// For each state. They lie apart, because most ticks need nothing else of it.
    pub(super) routes: Vec<Routes>,
    pub(super) rules: Vec<Rule>,
    /// The states of each name, and where no state has that name, of each dotted path.
    pub(super) named: FxHashMap<Name, Vec<StateId>>,
    /// How many slots all the history states remember together.
    pub(super) memory_size: usize,
    pub(super) has_always: bool,
    pub(super) has_tick: bool,
}

/// How a chart takes a family of events, unless the sender says otherwise.
#[derive(Debug)]
pub(super) struct Policy {
    pub(super) defaults: Event,
    pub(super) buffer: Option<Length>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Leaf,
    Final,
    Compound,
    Parallel,
    History(Depth),
}

#[derive(Debug)]
pub(super) struct State {
    pub(super) name: Name,
    pub(super) path: Name,
    pub(super) location: Location,
    pub(super) kind: Kind,
    /// The root is its own parent.
    pub(super) parent: StateId,
    pub(super) depth: usize,
    /// One past its last descendant.
    pub(super) end: StateId,
    /// Without its history states.
    pub(super) children: Vec<StateId>,
    /// Where a machine records that the state is active. States that are never active together share a slot,
    /// and the active ones lie in file order.
    pub(super) slot: usize,
    /// The slots of its descendants.
    pub(super) inner_slots: Range<usize>,
    /// Where its inner slots are copied when it is left, if it has a history state.
    pub(super) memory: Option<usize>,
    pub(super) body: Body,
    /// Whether a timeout may be pending while this is the innermost active state.
    pub(super) is_timed: bool,
}

/// What a state does, as against where it stands.
#[derive(Debug, Default)]
pub(super) struct Body {
    /// Where a compound state starts, or where a history state leads while it remembers nothing.
    pub(super) initial: Entry,
    pub(super) enter: Actions,
    pub(super) exit: Actions,
    pub(super) tick: Actions,
    pub(super) on: Vec<(Pattern, RuleId)>,
    pub(super) always: Range<RuleId>,
    pub(super) done: Range<RuleId>,
    pub(super) failed: Range<RuleId>,
    /// Shortest first.
    pub(super) timeouts: Vec<Timeout>,
    /// The timeouts whose lengths are worked out on entry.
    pub(super) timers: Vec<(Length, Range<RuleId>)>,
    pub(super) defer: Vec<Pattern>,
    pub(super) task: Option<WorkDef>,
    pub(super) machine_names: Vec<Mention>,
    /// Indices into the library's charts, once it is linked.
    pub(super) machines: Vec<u32>,
    /// The hidden variables that count the state while it is active, for `in(…)`.
    pub(super) counters: Vec<Name>,
    /// `done.state.NAME`, for a state that has states.
    pub(super) done_event: Option<Name>,
    /// Whether an `always` rule's guard can change while no variable does.
    pub(super) is_restless: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    pub(super) targets: Vec<StateId>,
    pub(super) actions: Actions,
}

#[derive(Debug)]
pub(super) struct Timeout {
    pub(super) after: Time,
    pub(super) rules: Range<RuleId>,
}

/// Which events a rule or a deferral takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pattern {
    Any,
    /// `hit`, and `hit.fire` too.
    Family(Name),
}

#[derive(Debug)]
pub(super) struct Rule {
    pub(super) source: StateId,
    pub(super) guard: Option<Expr>,
    /// None for a handler.
    pub(super) targets: Vec<StateId>,
    /// The innermost state that the transition does not leave.
    pub(super) domain: StateId,
    pub(super) actions: Actions,
    pub(super) via: Option<WorkDef>,
    pub(super) cooldown: Option<Length>,
    /// A rule that chooses stands for all its options until it fires: it has all their targets, and their
    /// widest domain.
    pub(super) choice: Option<Choice>,
    /// Whether it is an `always` rule, or an option of one.
    pub(super) is_watched: bool,
    pub(super) location: Location,
}

#[derive(Debug)]
pub(super) struct Choice {
    /// The options are the rules from this one on, one for each weight.
    pub(super) first: RuleId,
    pub(super) weights: Box<[Expr]>,
    pub(super) repeats: bool,
}

impl Pattern {
    #[inline]
    pub(super) fn takes(self, event: Name) -> bool {
        match self {
            Self::Any => true,
            Self::Family(family) => event.is_within(family),
        }
    }

    /// Whether some event is taken by both.
    pub(super) fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Family(a), Self::Family(b)) => a.is_within(b) || b.is_within(a),
            _ => true,
        }
    }
}

impl Body {
    pub(super) fn has_timeouts(&self) -> bool {
        !self.timeouts.is_empty() || !self.timers.is_empty()
    }

    /// Whether the state starts something that must be stopped when it is left.
    pub(super) fn has_work(&self) -> bool {
        self.task.is_some() || !self.machines.is_empty() || !self.timers.is_empty()
    }
}

impl Rule {
    pub(super) fn is_handler(&self) -> bool {
        self.targets.is_empty()
    }

    /// Whether firing it leaves a state. For a rule that chooses, its option does that.
    pub(super) fn moves(&self) -> bool {
        !self.is_handler() && self.choice.is_none()
    }

    /// Whether its guard alone decides if it is enabled, and nothing is remembered of its firing.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        self.cooldown.is_none() && self.choice.is_none()
    }

    pub(super) fn is_always_enabled(&self) -> bool {
        self.guard.is_none() && self.is_plain()
    }
}

impl Chart {
    /// Whether `inner` is a descendant of `outer`, and not `outer` itself.
    #[inline]
    pub(super) fn is_inside(&self, inner: StateId, outer: StateId) -> bool {
        outer < inner && inner < self.states[outer].end
    }

    /// From the state's parent out to the root.
    pub(super) fn ancestors(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| (state != ROOT).then(|| self.states[state].parent))
            .skip(1)
    }

    pub(super) fn states_named(&self, name: Name) -> &[StateId] {
        self.named.get(&name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn has_state(&self, name: Name) -> bool {
        self.named.contains_key(&name)
    }

    /// Each state's name and path.
    pub(crate) fn state_names(&self) -> impl Iterator<Item = Name> {
        self.states[1..].iter().flat_map(|state| [state.name, state.path])
    }

    /// The families of events that its rules take. `None` stands for a rule that takes anything.
    pub(crate) fn handled_events(&self) -> impl Iterator<Item = Option<Name>> {
        self.states.iter().flat_map(|state| &state.body.on).map(|(pattern, _)| match *pattern {
            Pattern::Any => None,
            Pattern::Family(name) => Some(name),
        })
    }

    /// Whether some state has a rule for the event, or defers it.
    pub(crate) fn wants(&self, event: Name) -> bool {
        let bodies = self.states.iter().map(|state| &state.body);
        bodies
            .flat_map(|body| body.on.iter().map(|(pattern, _)| pattern).chain(&body.defer))
            .any(|pattern| pattern.takes(event))
    }

    /// The families of events that it defers by name.
    pub(crate) fn deferred_events(&self) -> impl Iterator<Item = Name> {
        self.states.iter().flat_map(|state| &state.body.defer).filter_map(|pattern| match *pattern {
            Pattern::Any => None,
            Pattern::Family(name) => Some(name),
        })
    }

    /// The rule's own conditions and weights, and those of its options.
    pub(super) fn conditions<'c>(&'c self, rule: &'c Rule) -> impl Iterator<Item = &'c Expr> {
        let of_options = rule.choice.iter().flat_map(|choice| {
            let options = &self.rules[choice.first..][..choice.weights.len()];
            options.iter().flat_map(|option| &option.guard).chain(&choice.weights)
        });
        rule.guard.iter().chain(of_options)
    }

    /// A rule in a few words, as in "closed → opening".
    pub(super) fn describe(&self, rule: &Rule) -> String {
        let source = self.states[rule.source].name;
        let targets: Vec<&str> =
            rule.targets.iter().map(|&target| self.states[target].name.as_str()).collect();
        if rule.is_handler() {
            format!("a handler in {source}")
        } else {
            format!("{source} → {}", targets.join(if rule.moves() { ", " } else { " or " }))
        }
    }
}
