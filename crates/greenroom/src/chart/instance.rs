//! A running chart, as plain data.

use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;

use super::definition::{Chart, ROOT, RuleId, StateId};
use super::line::Line;
use super::rest::RESTLESS;
use super::slot::Slot;
use crate::base::{
    ActorId, Catalog, Event, Fields, Name, Time, Topic, Trace, Verdict, Work, World, clone_in_place,
};
use crate::expr::Frame;

#[derive(Debug)]
pub(super) struct Machine {
    pub(super) chart: u32,
    pub(super) status: Status,
    /// Its leaf while it may take a shortcut, and otherwise the root. A cache, which any [`Run`] clears.
    pub(super) resting: u16,
    pub(super) slots: SmallVec<[Slot; 4]>,
    pub(super) queue: Line,
    /// What most machines never need, so that those stay small.
    pub(super) extra: Option<Box<Extra>>,
}

clone_in_place!(Machine { chart, status, resting, slots, queue, extra });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Running,
    /// Waiting out a `via`.
    Between,
    /// In a top-level final state.
    Finished,
    /// It never settled, or it is being stopped.
    Halted,
}

#[derive(Debug, Default)]
pub(super) struct Extra {
    /// Raised and done events, which go before the queue.
    pub(super) raised: VecDeque<Pending>,
    /// Oldest first.
    pub(super) deferred: Vec<Pending>,
    /// Events with a `buffer` that no rule has taken yet, oldest first.
    pub(super) buffered: Vec<Pending>,
    pub(super) timers: Vec<Timer>,
    /// When each rule that has fired is enabled again.
    pub(super) cooldowns: Vec<(RuleId, Time)>,
    /// What each rule with `repeat: false` chose last.
    pub(super) chosen: Vec<(RuleId, RuleId)>,
    /// What history states remember: copies of slots.
    pub(super) memory: Vec<Slot>,
    pub(super) tasks: Vec<(StateId, Work)>,
    /// In the order they started.
    pub(super) children: Vec<Child>,
    pub(super) spares: Spares,
    pub(super) passage: Passage,
}

clone_in_place!(Extra {
    raised,
    deferred,
    buffered,
    timers,
    cooldowns,
    chosen,
    memory,
    tasks,
    children,
    spares,
    passage,
});

/// A timeout whose length was worked out when its state was entered.
#[derive(Clone, Debug)]
pub(super) struct Timer {
    pub(super) state: StateId,
    pub(super) due: Time,
    pub(super) rules: Range<RuleId>,
}

#[derive(Clone, Debug)]
pub(super) struct Child {
    pub(super) owner: StateId,
    pub(super) machine: Machine,
    /// Whether the owner has been told that its sub-machines have finished.
    pub(super) is_reported: bool,
}

/// Stopped machines, kept so that starting one again allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Spares(Vec<Machine>);

impl Spares {
    pub(super) fn keep(&mut self, mut machine: Machine) {
        if let Some(extra) = &mut machine.extra {
            extra.memory.clear();
            extra.cooldowns.clear();
            extra.chosen.clear();
        }
        self.0.push(Machine { status: Status::Running, ..machine });
    }

    pub(super) fn take(&mut self, chart: u32) -> Option<Machine> {
        self.0.iter().position(|machine| machine.chart == chart).map(|position| self.0.swap_remove(position))
    }
}

pub(super) type Selected = SmallVec<[RuleId; 8]>;

/// Transitions that have left their states, and have yet to enter their targets.
#[derive(Clone, Debug, Default)]
pub(super) struct Passage {
    pub(super) rules: Selected,
    /// Durations here are on the wall clock, which runs while the actor is paused.
    pub(super) waits: SmallVec<[Work; 1]>,
    pub(super) cause: Option<Pending>,
}

/// An event that waits its turn.
#[derive(Clone, Debug)]
pub(super) struct Pending {
    pub(super) name: Name,
    pub(super) fields: Fields,
    pub(super) sent_at: Time,
    /// The last moment at which it is live.
    pub(super) expires_at: Time,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Sent {
        handlers: bool,
    },
    /// As `Sent`, for an event that is kept if no rule takes it.
    Buffered {
        handlers: bool,
    },
    /// This state reached a final state. Any state may have a rule for it.
    Completed(u32),
    /// This state's task or sub-machines ended. Only its own `done` or `failed` applies.
    Result {
        state: u32,
        failed: bool,
    },
}

impl Pending {
    #[inline]
    pub(super) fn sent(event: &Event, now: Time) -> Self {
        let handlers = event.handlers;
        Self {
            name: event.name,
            fields: event.fields.clone(),
            sent_at: now,
            expires_at: now + event.expire,
            origin: if event.is_buffered { Origin::Buffered { handlers } } else { Origin::Sent { handlers } },
        }
    }

    pub(super) fn skips_handlers(&self) -> bool {
        matches!(self.origin, Origin::Sent { handlers: false } | Origin::Buffered { handlers: false })
    }

    pub(super) fn new(name: Name, fields: Fields, now: Time, origin: Origin) -> Self {
        Self { name, fields, sent_at: now, expires_at: Time::MAX, origin }
    }
}

impl Machine {
    pub(super) fn new(chart: u32, charts: &Catalog<Chart>) -> Self {
        let slots = SmallVec::from_elem(Slot::VACANT, charts[chart].states[ROOT].inner_slots.end);
        Self { chart, status: Status::Running, resting: RESTLESS, slots, queue: Line::EMPTY, extra: None }
    }

    pub(super) fn extra(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
    }

    /// In file order, starting with the root.
    #[inline]
    pub(super) fn active(&self) -> impl DoubleEndedIterator<Item = StateId> {
        self.slots.iter().filter_map(|slot| slot.state())
    }

    /// The last active state in file order. With no regions, all the others are its ancestors.
    #[inline]
    pub(super) fn innermost(&self) -> StateId {
        self.active().next_back().unwrap_or(ROOT)
    }

    pub(super) fn is_active(&self, chart: &Chart, state: StateId) -> bool {
        self.slots.get(chart.states[state].slot).is_some_and(|slot| slot.state() == Some(state))
    }

    #[inline]
    pub(super) fn children(&self) -> &[Child] {
        self.extra.as_ref().map_or(&[], |extra| &extra.children)
    }
}

/// A machine together with all that it needs in order to run.
pub(super) struct Run<'a> {
    pub(super) machine: &'a mut Machine,
    pub(super) chart: &'a Chart,
    pub(super) charts: &'a Catalog<Chart>,
    pub(super) world: &'a mut World,
    pub(super) actor: ActorId,
    /// On the actor's clock.
    pub(super) now: Time,
}

impl<'a> Run<'a> {
    #[inline(always)]
    pub(super) fn new(
        machine: &'a mut Machine,
        charts: &'a Catalog<Chart>,
        world: &'a mut World,
        actor: ActorId,
    ) -> Self {
        machine.resting = RESTLESS;
        Self { chart: &charts[machine.chart], machine, charts, now: world.now(actor), world, actor }
    }

    /// Runs `visit` on each sub-machine, with the state that owns it.
    #[inline]
    pub(super) fn for_each_child(&mut self, mut visit: impl FnMut(StateId, &mut Run<'_>)) {
        let Some(extra) = &mut self.machine.extra else { return };
        for child in &mut extra.children {
            visit(child.owner, &mut Run::new(&mut child.machine, self.charts, self.world, self.actor));
        }
    }

    /// Where the expressions of a state run. The slot keeps its time for a while after the state is left.
    #[inline]
    pub(super) fn frame<'e>(&self, state: StateId, cause: Option<&'e Pending>) -> Frame<'e> {
        let entered_at = self.machine.slots[self.chart.states[state].slot].entered_at;
        Frame {
            event: cause.map(|event| (&event.fields, event.sent_at)),
            ..Frame::new(self.actor, entered_at)
        }
    }

    #[inline]
    pub(super) fn trace(&mut self, event: Name, verdict: Verdict, reason: impl FnOnce() -> String) {
        let chart = self.chart;
        self.world.trace(self.actor, |_| {
            Trace::new(chart.name, event, verdict, reason()).about([Topic::Event(event)])
        });
    }
}
