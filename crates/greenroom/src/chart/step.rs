//! One machine's tick, and when it next needs one.

use super::definition::{Pace, RuleId, StateId};
use super::instance::{Origin, Pending, Run, Status};
use super::selection::Selection;
use crate::base::{EffectKind, Fields, Outcome, System, Time, Topic, Trace, Verdict};

/// Counts the steps of settling, and keeps the last of them so that a loop can be named.
#[derive(Default)]
struct Steps {
    taken: usize,
    last: Vec<RuleId>,
}

const STEPS_KEPT: usize = 64;

impl Run<'_> {
    pub(super) fn start(&mut self) {
        self.enter_first_states();
        self.note_start();
        if self.chart.pace == Pace::Settle {
            self.settle(&mut Steps::default());
        }
        self.world.wake(self.actor, System::Chart);
    }

    #[inline]
    pub(super) fn tick(&mut self) {
        let moved = match (self.machine.status, self.chart.pace) {
            (Status::Running, Pace::Tick) => self.tick_once(),
            (Status::Running, Pace::Settle) => self.tick_until_settled(),
            (Status::Between, _) => self.travel(),
            (Status::Finished | Status::Halted, _) => return,
        };
        self.end_tick(moved);
    }

    #[inline]
    pub(super) fn end_tick(&mut self, mut moved: bool) {
        if self.machine.extra.is_some() {
            moved |= self.finish_tick();
        }
        // The new states have not been looked at, and nor have the sub-machines that the tick stopped short of.
        if moved && (self.chart.has_always || !self.machine.children().is_empty()) {
            self.world.wake(self.actor, System::Chart);
        }
        self.set_alarm();
    }

    /// The part of a tick that only a machine with `extra` needs. Buffered events get the last word, so that
    /// none waits a tick for the state that takes it. Says whether one caused a transition.
    #[inline(never)]
    fn finish_tick(&mut self) -> bool {
        let moved = self.machine.status == Status::Running && self.drain_buffer();
        if moved && self.chart.pace == Pace::Settle {
            self.settle(&mut Steps::default());
        }
        if let (Status::Running, Some(extra)) = (self.machine.status, &self.machine.extra) {
            if !extra.raised.is_empty() || !extra.buffered.is_empty() {
                self.world.wake(self.actor, System::Chart);
            } else if let Some(end) = self.next_cooldown_end() {
                self.world.wake_at(self.actor, end);
            }
        }
        moved
    }

    /// While the actor is paused, only a `via` goes on.
    pub(super) fn tick_paused(&mut self) {
        if self.machine.status != Status::Between {
            self.for_each_child(|_, child| child.tick_paused());
        } else if !self.travel() {
            self.set_alarm();
        } else if !self.machine.children().is_empty() {
            // A sub-machine may have a `via` of its own, whose alarm lapsed while this one held it up.
            self.world.wake(self.actor, System::Chart);
        }
    }

    /// Says whether there was a transition, which ends the tick.
    #[inline]
    fn tick_once(&mut self) -> bool {
        // What is raised from here on waits for the next tick.
        let mut raised = 0;
        if let Some(extra) = &self.machine.extra {
            raised = extra.raised.len();
            if raised == 0 && !extra.buffered.is_empty() && self.take_oldest_buffered() {
                return true;
            }
        }
        while let Some(event) = self.next_event(&mut raised) {
            let routed = if event.expires_at < self.now { None } else { self.route_event(&event) };
            if routed.unwrap_or_else(|| self.process(event, &mut Selection::default())) {
                return true;
            }
        }
        if self.chart.has_always {
            let mut selection = Selection::default();
            if self.follow_always(&mut selection) {
                return true;
            } else if !selection.rules.is_empty() {
                // A handler ran, and will run again for as long as its guard holds.
                self.world.wake(self.actor, System::Chart);
            }
        }
        self.tick_states();
        while let Some(rules) = self.due_timeout() {
            if self.time_out(rules, &mut Selection::default()) {
                return true;
            }
        }
        false
    }

    #[inline(never)]
    fn tick_until_settled(&mut self) -> bool {
        let mut steps = Steps::default();
        let deferred = self.machine.extra.as_ref().map_or(0, |extra| extra.deferred.len());
        // Each event from outside earns a fresh count. One that was raised and then deferred does not.
        let mut from_outside = self.machine.queue.len() + deferred;
        self.settle(&mut steps);
        while self.machine.status == Status::Running
            && let Some(event) = self.machine.queue.pop_front()
        {
            if let Some(fewer) = from_outside.checked_sub(1) {
                (from_outside, steps.taken) = (fewer, 0);
            }
            self.process(event, &mut Selection::default());
            self.settle(&mut steps);
        }
        if self.machine.status == Status::Running {
            self.tick_states();
        }
        steps.taken = 0;
        while self.machine.status == Status::Running
            && let Some(rules) = self.due_timeout()
        {
            let mut selection = Selection::default();
            self.time_out(rules, &mut selection);
            self.count_step(&mut steps, &selection);
            self.settle(&mut steps);
        }
        false
    }

    /// Follows `always` rules, raised events and buffered ones until there are no more.
    fn settle(&mut self, steps: &mut Steps) {
        while self.machine.status == Status::Running {
            let mut selection = Selection::default();
            if self.chart.has_always {
                self.follow_always(&mut selection);
            }
            if selection.rules.is_empty() {
                if let Some(event) = self.machine.extra.as_mut().and_then(|extra| extra.raised.pop_front()) {
                    self.process(event, &mut selection);
                } else if self.take_buffered(&mut selection).is_none() {
                    return;
                }
            }
            self.count_step(steps, &selection);
        }
    }

    fn count_step(&mut self, steps: &mut Steps, selection: &Selection) {
        steps.taken += 1;
        if steps.taken + STEPS_KEPT > self.chart.step_limit.max(STEPS_KEPT) {
            steps.last.extend(&selection.rules);
        }
        if steps.taken > self.chart.step_limit && self.machine.status == Status::Running {
            self.give_up(&steps.last);
        }
    }

    #[cold]
    fn give_up(&mut self, last_rules: &[RuleId]) {
        let chart = self.chart;
        let mut cycle: Vec<RuleId> = last_rules.iter().rev().take(STEPS_KEPT).copied().collect();
        cycle.sort_unstable();
        cycle.dedup();
        let described: Vec<String> = cycle.iter().map(|&rule| chart.describe(&chart.rules[rule])).collect();
        let message = format!(
            "`{}` did not settle within its `step_limit` of {} and is stopped; the loop is: {}",
            chart.name,
            chart.step_limit,
            described.join("; ")
        );
        self.world.warn(self.actor, cycle.first().map(|&rule| chart.rules[rule].location), message);
        self.retire(Status::Halted, "the machine never settled");
        self.world.report(self.actor, EffectKind::Runaway { chart: chart.name });
    }

    /// Gives an event its turn, and says whether it caused a transition.
    #[inline(never)]
    fn process(&mut self, event: Pending, selection: &mut Selection) -> bool {
        if event.expires_at < self.now {
            let (age, limit) = (self.now - event.sent_at, event.expires_at - event.sent_at);
            self.trace(event.name, Verdict::Expired, || {
                format!("it is {age} old, and expires after {limit}")
            });
            return false;
        }
        self.select(Some(&event), selection);
        if let Some(state) = selection.deferred_by {
            self.defer(event, state);
            return false;
        }
        if selection.rules.is_empty() && matches!(event.origin, Origin::Buffered { .. }) {
            self.hold(event);
            return false;
        }
        self.take(&event, selection)
    }

    /// Fires the rules that an event has selected, if there are any.
    pub(super) fn take(&mut self, event: &Pending, selection: &Selection) -> bool {
        let chart = self.chart;
        let machine = &*self.machine;
        self.world.trace(self.actor, |_| match selection.rules.first() {
            Some(&first) => {
                let rules: Vec<String> =
                    selection.rules.iter().map(|&rule| chart.describe(&chart.rules[rule])).collect();
                Trace::new(chart.name, event.name, Verdict::Taken, rules.join("; "))
                    .at(chart.rules[first].location)
            }
            None => {
                let leaves =
                    machine.active().map(|id| &chart.states[id]).filter(|state| state.children.is_empty());
                let leaves: Vec<&str> = leaves.map(|state| state.path.as_str()).collect();
                let location = chart.states[machine.innermost()].location;
                Trace::new(
                    chart.name,
                    event.name,
                    Verdict::Ignored,
                    format!("no rule is enabled in {}", leaves.join(", ")),
                )
                .at(location)
                .about([Topic::Event(event.name)])
            }
        });
        if let Origin::Result { failed: true, state } = event.origin
            && chart.states[state as StateId].body.failed.is_empty()
        {
            let state = &chart.states[state as StateId];
            self.world.warn(
                self.actor,
                state.location,
                format!("the task of `{}` failed, and it has no `failed` rule", state.name),
            );
        }
        self.fire(&selection.rules, Some(event))
    }

    fn follow_always(&mut self, selection: &mut Selection) -> bool {
        self.select(None, selection);
        self.fire(&selection.rules, None)
    }

    /// The `tick` actions from the outside in, then the sub-machines.
    #[inline]
    fn tick_states(&mut self) {
        if self.chart.has_tick {
            for slot in 0..self.machine.slots.len() {
                if let Some(state) = self.machine.slots[slot].state() {
                    self.perform(&self.chart.states[state].body.tick, state, None);
                }
            }
        }
        if !self.machine.children().is_empty() {
            self.tick_children();
        }
    }

    #[inline(never)]
    fn tick_children(&mut self) {
        self.for_each_child(|_, child| child.tick());
        let mut first = 0;
        while let Some(owner) = self.machine.children().get(first).map(|child| child.owner) {
            let count = self.chart.states[owner].body.machines.len();
            let siblings = &mut self.machine.extra().children[first..first + count];
            if !siblings[0].is_reported
                && siblings.iter().all(|child| child.machine.status == Status::Finished)
            {
                siblings[0].is_reported = true;
                self.queue_result(owner, Outcome::Done(Fields::new()));
            }
            first += count;
        }
    }

    /// Sees to it that the actor is awake when this machine next has something to do.
    #[inline]
    fn set_alarm(&mut self) {
        let (chart, machine) = (self.chart, &*self.machine);
        match (machine.status, &machine.extra) {
            (Status::Running, _) => {
                let is_busy =
                    |id: StateId| !chart.states[id].body.tick.is_empty() || chart.states[id].body.is_restless;
                if !machine.queue.is_empty()
                    || (chart.has_tick || chart.has_always) && machine.active().any(is_busy)
                {
                    self.world.wake(self.actor, System::Chart);
                } else if self.is_timed() {
                    let due = self.next_timeout();
                    if due != Time::MAX {
                        self.world.wake_after(self.actor, due - self.now);
                    }
                }
            }
            (Status::Between, Some(extra)) => {
                let end = extra
                    .passage
                    .waits
                    .iter()
                    .map(|wait| wait.deadline())
                    .min()
                    .filter(|&end| end != Time::MAX);
                if let Some(end) = end {
                    self.world.wake_after(self.actor, end - self.world.wall_time(self.actor));
                }
            }
            _ => {}
        }
    }
}
