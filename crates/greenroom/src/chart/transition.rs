//! Leaving and entering states.

use smallvec::SmallVec;

use super::definition::{Depth, Kind, ROOT, RuleId, State, StateId};
use super::instance::{Child, Machine, Origin, Passage, Pending, Run, Status};
use super::slot::Slot;
use crate::base::{ActorId, EffectKind, Fields, System, Value, Verdict, World};
use crate::expr::Actions;

impl Run<'_> {
    /// Runs rules that do not conflict: all exits, then their own actions, then all entries.
    /// Says whether any was a transition.
    pub(super) fn fire(&mut self, ids: &[RuleId], cause: Option<&Pending>) -> bool {
        if ids.iter().all(|&id| self.chart.rules[id].is_plain()) {
            return self.run_rules(ids, cause);
        }
        let committed = self.commit(ids, cause);
        self.run_rules(&committed, cause)
    }

    fn run_rules(&mut self, ids: &[RuleId], cause: Option<&Pending>) -> bool {
        let chart = self.chart;
        if self.world.traces(self.actor) {
            self.note_firing(ids, cause);
        }
        let rules = ids.iter().map(|&id| &chart.rules[id]);
        let (mut moves, mut takes_time) = (false, false);
        for rule in rules.clone().rev().filter(|rule| rule.moves()) {
            self.world.reach(&rule.location);
            self.leave_inside(rule.domain, cause);
            (moves, takes_time) = (true, takes_time || rule.via.is_some());
        }
        rules.for_each(|rule| self.perform(&rule.actions, rule.source, cause));
        if takes_time {
            self.set_out(ids, cause);
        } else if moves {
            self.arrive(ids, cause);
        }
        moves
    }

    #[inline(always)]
    pub(super) fn perform(&mut self, actions: &Actions, state: StateId, cause: Option<&Pending>) {
        if !actions.is_empty() {
            actions.run(self.world, &self.frame(state, cause));
            if !self.world.inward.is_empty() {
                self.take_raised();
            }
        }
    }

    #[inline(never)]
    fn set_out(&mut self, ids: &[RuleId], cause: Option<&Pending>) {
        let mut passage = Passage { rules: ids.into(), waits: SmallVec::new(), cause: cause.cloned() };
        for rule in ids.iter().map(|&id| &self.chart.rules[id]) {
            if let Some(via) = &rule.via {
                let (frame, now) = (self.frame(rule.source, cause), self.world.wall_time(self.actor));
                passage.waits.push(via.start(self.world, &frame, now, System::Chart));
            }
        }
        self.machine.extra().passage = passage;
        self.machine.status = Status::Between;
    }

    /// Enters the targets of a `via` whose wait is over, and says whether it was.
    pub(super) fn travel(&mut self) -> bool {
        let now = self.world.wall_time(self.actor);
        let passage = &mut self.machine.extra().passage;
        passage.waits.retain(|wait| wait.collect(self.world, now).is_none());
        if !passage.waits.is_empty() {
            return false;
        }
        let Passage { rules, cause, .. } = std::mem::take(passage);
        self.machine.status = Status::Running;
        self.arrive(&rules, cause.as_ref());
        true
    }

    #[inline]
    fn arrive(&mut self, ids: &[RuleId], cause: Option<&Pending>) {
        for rule in ids.iter().map(|&id| &self.chart.rules[id]).filter(|rule| rule.moves()) {
            self.enter_inside(rule.domain, &rule.targets, cause);
        }
        self.recall_deferred();
    }
}

/// Leaving.
impl Run<'_> {
    #[inline]
    fn leave_inside(&mut self, domain: StateId, cause: Option<&Pending>) {
        let slots = self.chart.states[domain].inner_slots.clone();
        if self.chart.memory_size > 0 {
            self.remember(domain);
        }
        for slot in slots.rev() {
            if let Some(state) = self.machine.slots[slot].state() {
                self.leave(state, cause);
            }
        }
    }

    /// Records what history states need, for each state that is about to be left.
    fn remember(&mut self, domain: StateId) {
        let Machine { slots, extra, .. } = &mut *self.machine;
        let memory = &mut extra.get_or_insert_default().memory;
        memory.resize(self.chart.memory_size, Slot::VACANT);
        let leaving =
            slots[self.chart.states[domain].inner_slots.clone()].iter().filter_map(|slot| slot.state());
        for state in leaving.map(|id| &self.chart.states[id]) {
            if let Some(start) = state.memory {
                memory[start..][..state.inner_slots.len()].copy_from_slice(&slots[state.inner_slots.clone()]);
            }
        }
    }

    fn leave(&mut self, id: StateId, cause: Option<&Pending>) {
        let state = &self.chart.states[id];
        if state.body.has_work() {
            self.stop_work(id);
        }
        self.leave_plain(id, state, cause, false);
        count(self.world, self.actor, state, -1);
    }

    /// The part of leaving that every state has.
    #[inline(always)]
    pub(super) fn leave_plain(
        &mut self,
        id: StateId,
        state: &State,
        cause: Option<&Pending>,
        is_routed: bool,
    ) {
        self.perform(&state.body.exit, id, cause);
        self.machine.slots[state.slot].vacate();
        if id != ROOT {
            let chart = self.chart;
            self.world.report_state(self.actor, is_routed, || EffectKind::Exited {
                chart: chart.name,
                state: state.name,
                path: state.path,
            });
        }
    }

    #[inline(never)]
    pub(super) fn stop_work(&mut self, id: StateId) {
        let extra = self.machine.extra();
        while let Some(position) = extra.children.iter().rposition(|child| child.owner == id) {
            let mut child = extra.children.remove(position).machine;
            Run::new(&mut child, self.charts, self.world, self.actor).stop();
            extra.spares.keep(child);
        }
        if let Some(position) = extra.tasks.iter().rposition(|&(owner, _)| owner == id) {
            extra.tasks.remove(position).1.cancel(self.world);
        }
        extra.timers.retain(|timer| timer.state != id);
        let is_its_result =
            |event: &Pending| matches!(event.origin, Origin::Result { state, .. } if state as StateId == id);
        self.discard(Verdict::Dropped, "its state was left", is_its_result);
    }

    /// Leaves every state, and gives up whatever is waiting.
    pub(super) fn stop(&mut self) {
        self.end(Status::Halted, "the machine was stopped");
        self.leave_inside(ROOT, None);
        self.leave(ROOT, None);
    }

    /// From here on the machine takes no event, though it still reads as being in its states.
    pub(super) fn end(&mut self, status: Status, reason: &str) {
        self.machine.status = status;
        self.discard(Verdict::Dropped, reason, |_| true);
        if let Some(extra) = &mut self.machine.extra {
            std::mem::take(&mut extra.passage).waits.into_iter().for_each(|wait| wait.cancel(self.world));
        }
    }

    /// Ends a machine that goes on existing, together with its tasks and sub-machines.
    pub(super) fn retire(&mut self, status: Status, reason: &str) {
        self.end(status, reason);
        for slot in (0..self.machine.slots.len()).rev() {
            if let Some(state) = self.machine.slots[slot].state().filter(|_| self.machine.extra.is_some()) {
                self.stop_work(state);
            }
        }
    }
}

/// Keeps the hidden variables behind `in(…)` in step with a state being entered or left.
#[inline]
pub(super) fn count(world: &mut World, actor: ActorId, state: &State, change: i64) {
    for &counter in &state.body.counters {
        let count = world.get_as::<i64>(actor, counter).unwrap_or(0);
        world.set(actor, counter, Value::Int(count + change));
    }
}

/// Entering.
impl Run<'_> {
    pub(super) fn enter_first_states(&mut self) {
        self.enter(ROOT, None);
        self.enter_inside(ROOT, &[], None);
    }

    /// Enters states inside `id`, which is active: towards those `targets` that lie there, else by default.
    /// The targets are sorted.
    pub(super) fn enter_inside(&mut self, mut id: StateId, targets: &[StateId], cause: Option<&Pending>) {
        let chart = self.chart;
        let mut targets = targets;
        while !chart.states[id].children.is_empty() {
            let state = &chart.states[id];
            targets = &targets[targets.partition_point(|&target| target <= id)..];
            targets = &targets[..targets.partition_point(|&target| target < state.end)];
            if targets.is_empty() && state.kind == Kind::Compound {
                self.perform(&state.body.initial.actions, id, cause);
                targets = &state.body.initial.targets;
            }
            if let [only] = *targets
                && let Kind::History(depth) = chart.states[only].kind
                && chart.states[only].parent == id
            {
                return self.restore(only, depth, cause);
            }
            if state.kind == Kind::Parallel {
                for &region in &state.children {
                    self.enter(region, cause);
                    self.enter_inside(region, targets, cause);
                }
                return;
            }
            let mut child = targets[0];
            while chart.states[child].parent != id {
                child = chart.states[child].parent;
            }
            self.enter(child, cause);
            id = child;
        }
    }

    #[inline(never)]
    fn restore(&mut self, history: StateId, depth: Depth, cause: Option<&Pending>) {
        let (parent, default) = (self.chart.states[history].parent, &self.chart.states[history].body.initial);
        let state = &self.chart.states[parent];
        let memory = state.memory.and_then(|start| {
            self.machine.extra.as_ref()?.memory.get(start..start + state.inner_slots.len())
        });
        let remembered = memory.unwrap_or_default().iter().filter_map(|slot| slot.state());
        let is_kept = |&id: &StateId| depth == Depth::Deep || self.chart.states[id].parent == parent;
        let targets: SmallVec<[StateId; 32]> = remembered.filter(is_kept).collect();
        if targets.is_empty() {
            self.perform(&default.actions, parent, cause);
        }
        self.enter_inside(parent, if targets.is_empty() { &default.targets } else { &targets }, cause);
    }

    pub(super) fn enter(&mut self, id: StateId, cause: Option<&Pending>) {
        let state = &self.chart.states[id];
        count(self.world, self.actor, state, 1);
        if id != ROOT {
            self.world.reach(&state.location);
        }
        self.enter_plain(id, state, cause, false);
        if state.body.has_work() {
            self.start_work(id, cause);
        }
        if state.kind == Kind::Final {
            self.complete(state.parent);
        }
    }

    /// The part of entering that every state has.
    #[inline(always)]
    pub(super) fn enter_plain(
        &mut self,
        id: StateId,
        state: &State,
        cause: Option<&Pending>,
        is_routed: bool,
    ) {
        self.machine.slots[state.slot] = Slot::new(id, self.now);
        if id != ROOT {
            let chart = self.chart;
            self.world.report_state(self.actor, is_routed, || EffectKind::Entered {
                chart: chart.name,
                state: state.name,
                path: state.path,
            });
        }
        self.perform(&state.body.enter, id, cause);
    }

    #[inline(never)]
    pub(super) fn start_work(&mut self, id: StateId, cause: Option<&Pending>) {
        let body = &self.chart.states[id].body;
        self.start_timers(id, cause);
        if let Some(task) = &body.task {
            let work = task.start(self.world, &self.frame(id, cause), self.now, System::Chart);
            self.machine.extra().tasks.push((id, work));
        }
        let extra = self.machine.extra();
        for &chart in &body.machines {
            let mut machine = extra.spares.take(chart).unwrap_or_else(|| Machine::new(chart, self.charts));
            Run::new(&mut machine, self.charts, self.world, self.actor).start();
            extra.children.push(Child { owner: id, machine, is_reported: false });
        }
    }

    /// `id` has reached a final state. That may complete the parallel states around it too.
    #[inline(never)]
    pub(super) fn complete(&mut self, id: StateId) {
        let state = &self.chart.states[id];
        let Some(done) = state.body.done_event else {
            self.retire(Status::Finished, "the machine has finished");
            self.world.report(self.actor, EffectKind::Finished { chart: self.chart.name });
            return self.world.wake_all(self.actor);
        };
        self.raise(done, Fields::new(), Origin::Completed(id as u32));
        if self.chart.states[state.parent].kind == Kind::Parallel && self.is_complete(state.parent) {
            self.complete(state.parent);
        }
    }

    pub(super) fn is_complete(&self, id: StateId) -> bool {
        let state = &self.chart.states[id];
        let is_final = |child: StateId| self.chart.states[child].kind == Kind::Final;
        self.machine.is_active(self.chart, id)
            && match state.kind {
                Kind::Compound => self.machine.slots[state.slot + 1].state().is_some_and(is_final),
                Kind::Parallel => state.children.iter().rev().all(|&region| self.is_complete(region)),
                _ => false,
            }
    }
}
