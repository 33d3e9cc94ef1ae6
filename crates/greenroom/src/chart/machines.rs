//! All the machines of one actor.

use super::Chart;
use super::definition::RunsOn;
use super::delays::Delayed;
use super::instance::{Machine, Run, Spares, Status};
use super::mirror::Mirror;
use super::several::Several;
use crate::base::{
    ActorId, Catalog, Error, Event, Name, Reach, Scope, System, Topic, Trace, Verdict, World, clone_in_place,
    prefetch,
};

#[derive(Debug, Default)]
pub(crate) struct Machines {
    /// The top-level machines, in the order they started.
    pub(super) running: Several,
    pub(super) rare: Option<Box<Rare>>,
}

clone_in_place!(Machines { running, rare });

/// What most actors never need, so that those stay small.
#[derive(Clone, Debug, Default)]
pub(super) struct Rare {
    /// Latest first.
    pub(super) delayed: Vec<Delayed>,
    pub(super) spares: Spares,
    pub(super) mirror: Mirror,
}

impl Machines {
    /// The actor must have the chart's variables.
    pub(crate) fn start(
        &mut self,
        charts: &Catalog<Chart>,
        world: &mut World,
        actor: ActorId,
        chart: u32,
    ) -> Result<(), Error> {
        self.check_free(charts, chart)?;
        world.enlist(actor, System::Chart);
        let spare = self.rare.as_mut().and_then(|rare| rare.spares.take(chart));
        let mut machine = spare.unwrap_or_else(|| Machine::new(chart, charts));
        Run::new(&mut machine, charts, world, actor).discreetly(Run::start);
        machine.come_to_rest(&charts[chart]);
        self.running.push(machine);
        Ok(())
    }

    pub(crate) fn check_free(&self, charts: &Catalog<Chart>, chart: u32) -> Result<(), Error> {
        let is_running = self.running.iter().any(|machine| machine.chart == chart);
        if is_running { Err(Error::AlreadyRunning(charts[chart].name)) } else { Ok(()) }
    }

    /// Says whether the chart was running.
    pub(crate) fn stop(
        &mut self,
        charts: &Catalog<Chart>,
        world: &mut World,
        actor: ActorId,
        chart: u32,
    ) -> bool {
        let Some(position) = self.running.iter().position(|machine| machine.chart == chart) else {
            return false;
        };
        let mut machine = self.running.remove(position);
        Run::new(&mut machine, charts, world, actor).discreetly(Run::stop);
        self.rare.get_or_insert_default().spares.keep(machine);
        true
    }

    pub(crate) fn stop_all(&mut self, charts: &Catalog<Chart>, world: &mut World, actor: ActorId) {
        while let Some(mut machine) = self.running.pop() {
            Run::new(&mut machine, charts, world, actor).discreetly(Run::stop);
        }
        if let Some(rare) = &mut self.rare {
            rare.mirror.replace(charts, world, actor, &[]);
        }
        self.forget_delayed(world, actor, "its sender is gone", |_| true);
    }

    pub(crate) fn has_finished(&self, chart: u32) -> bool {
        self.running.iter().any(|machine| machine.chart == chart && machine.status == Status::Finished)
    }

    #[inline(always)]
    pub(crate) fn tick(&mut self, charts: &Catalog<Chart>, world: &mut World, actor: ActorId) {
        if let Self { running: Several::One(only), rare: None } = self
            && only.tick_at_rest(charts, world, actor).is_some()
        {
            return;
        }
        self.tick_in_full(charts, world, actor);
    }

    #[inline(never)]
    fn tick_in_full(&mut self, charts: &Catalog<Chart>, world: &mut World, actor: ActorId) {
        if world.is_paused(actor) {
            return self
                .running
                .iter_mut()
                .for_each(|machine| Run::new(machine, charts, world, actor).discreetly(Run::tick_paused));
        }
        let is_tried = matches!(self, Self { running: Several::One(_), rare: None });
        if self.rare.is_some() {
            self.post_delayed(charts, world, actor);
        }
        for machine in self.running.iter_mut() {
            let chart = &charts[machine.chart];
            if is_tried || machine.tick_at_rest(charts, world, actor).is_none() {
                Run::new(machine, charts, world, actor).discreetly(Run::tick);
                machine.come_to_rest(chart);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch_extra(&self) {
        if let Several::One(Machine { extra: Some(extra), .. }) = &self.running {
            prefetch(&raw const **extra);
        }
    }

    /// Whether there is one machine, at rest, with no event waiting and some shortcut to take.
    #[inline]
    pub(crate) fn may_glide(&self, charts: &Catalog<Chart>) -> bool {
        matches!(self, Self { running: Several::One(only), rare: None } if only.may_glide(&charts[only.chart]))
    }

    /// A tick for such a machine, with an event that was never queued. It sets no alarm. Says whether it could.
    #[inline(always)]
    pub(crate) fn glide(&mut self, charts: &Catalog<Chart>, event: Option<Name>, reach: Reach<'_>) -> bool {
        let Several::One(only) = &mut self.running else { return false };
        only.glide(&charts[only.chart], event, reach)
    }

    /// Queues the results that the host has given for tasks.
    pub(crate) fn take_results(&mut self, charts: &Catalog<Chart>, world: &mut World, actor: ActorId) {
        self.running.iter_mut().for_each(|machine| Run::new(machine, charts, world, actor).take_results());
    }

    /// Queues a bare event, if there is one machine and it is at rest. Says whether it did. It wakes nobody.
    #[inline(always)]
    pub(crate) fn post(&mut self, world: &World, actor: ActorId, event: Name) -> bool {
        if let Several::One(only) = &mut self.running { only.post(world, actor, event) } else { false }
    }

    /// Says whether any machine received the event.
    #[inline]
    pub(crate) fn send(
        &mut self,
        charts: &Catalog<Chart>,
        world: &mut World,
        actor: ActorId,
        event: &Event,
    ) -> bool {
        let received = match event.state {
            Some(state) => self.send_to_state(charts, world, actor, event, state),
            None if event.is_bare() => self.running.iter_mut().fold(false, |received, machine| {
                let is_posted = machine.post(world, actor, event.name);
                received | (is_posted || Run::new(machine, charts, world, actor).receive(event))
            }),
            None => self.offer(charts, world, actor, |run| run.receive(event)),
        };
        if received {
            world.wake(actor, System::Chart);
        }
        received
    }

    #[inline(never)]
    fn send_to_state(
        &mut self,
        charts: &Catalog<Chart>,
        world: &mut World,
        actor: ActorId,
        event: &Event,
        state: Name,
    ) -> bool {
        if !self.is_in(charts, state) {
            let reason = || format!("it is addressed to `{state}`, which is not active");
            world.trace(actor, |_| {
                Trace::new(state, event.name, Verdict::Refused, reason()).about([Topic::Event(event.name)])
            });
            return false;
        }
        self.offer(charts, world, actor, |run| match run.scope_of(event) {
            Scope::Actor => run.receive(event),
            Scope::State => run.send_to_machines_of(state, event),
        })
    }

    #[inline(always)]
    fn offer(
        &mut self,
        charts: &Catalog<Chart>,
        world: &mut World,
        actor: ActorId,
        receive: impl Fn(&mut Run<'_>) -> bool,
    ) -> bool {
        let mut received = false;
        for machine in self.running.iter_mut() {
            received |= receive(&mut Run::new(machine, charts, world, actor));
        }
        received
    }

    /// Drops its spare machines, and says whether it then holds no chart from this index on.
    pub(crate) fn let_go_of_charts_from(&mut self, first: u32) -> bool {
        self.rare.iter_mut().for_each(|rare| rare.spares = Spares::default());
        let mirrored = self.mirrored().into_iter().flat_map(Mirror::charts);
        self.running.iter().map(|machine| machine.chart).chain(mirrored).all(|chart| chart < first)
    }
}

/// Multiplayer.
impl Machines {
    pub(crate) fn mirror(&mut self) -> &mut Mirror {
        &mut self.rare.get_or_insert_default().mirror
    }

    pub(crate) fn mirrored(&self) -> Option<&Mirror> {
        self.rare.as_ref().map(|rare| &rare.mirror)
    }

    /// Whether a machine that runs here has any use for the event.
    pub(crate) fn wants(&self, charts: &Catalog<Chart>, event: Name) -> bool {
        let mut found = false;
        visit(self.running.iter(), &mut |machine| found |= charts[machine.chart].wants(event));
        found
    }

    /// Whether the events that are counted take up half of any machine's `queue_limit`.
    pub(crate) fn is_half_full(&self, charts: &Catalog<Chart>, is_counted: impl Fn(Name) -> bool) -> bool {
        let mut found = false;
        visit(self.running.iter(), &mut |machine| {
            let deferred = machine.extra.iter().flat_map(|extra| &extra.deferred).map(|event| event.name);
            let waiting = machine.queue.iter().map(|event| event.name).chain(deferred);
            found |=
                waiting.filter(|&event| is_counted(event)).count() * 2 >= charts[machine.chart].queue_limit;
        });
        found
    }
}

/// Explaining.
impl Machines {
    /// The charts of the top-level machines, and of those that run elsewhere.
    pub(crate) fn charts(&self) -> Vec<u32> {
        self.running
            .iter()
            .map(|machine| machine.chart)
            .chain(self.mirrored().into_iter().flat_map(Mirror::charts))
            .collect()
    }

    pub(super) fn each_run(
        &mut self,
        charts: &Catalog<Chart>,
        world: &mut World,
        actor: ActorId,
        visitor: &mut dyn FnMut(&mut Run<'_>),
    ) {
        fn descend(run: &mut Run<'_>, visitor: &mut dyn FnMut(&mut Run<'_>)) {
            visitor(run);
            run.for_each_child(|_, child| descend(child, visitor));
        }
        self.running
            .iter_mut()
            .for_each(|machine| descend(&mut Run::new(machine, charts, world, actor), visitor));
    }
}

/// Visits each machine, and after it its sub-machines.
pub(super) fn visit<'m>(
    machines: impl IntoIterator<Item = &'m Machine>,
    visitor: &mut dyn FnMut(&'m Machine),
) {
    for machine in machines {
        visitor(machine);
        machine.children().iter().for_each(|child| visit([&child.machine], visitor));
    }
}

impl Run<'_> {
    /// Runs a top-level machine. What a `run: local` one does is no news to other machines, which run their own.
    #[inline(always)]
    pub(super) fn discreetly(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = (self.chart.runs_on == RunsOn::Local).then(|| self.world.mute(true));
        work(self);
        if let Some(was_muted) = outer {
            self.world.mute(was_muted);
        }
    }

    /// Offers an event to the machines that states of this name run, at any depth.
    #[inline(never)]
    fn send_to_machines_of(&mut self, state: Name, event: &Event) -> bool {
        let owners = self.chart.states_named(state);
        let mut received = false;
        self.for_each_child(|owner, child| {
            received |= if owners.contains(&owner) {
                child.receive(event)
            } else {
                child.send_to_machines_of(state, event)
            };
        });
        received
    }
}
