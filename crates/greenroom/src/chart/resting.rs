//! The quickest way through the commonest tick: a machine at rest gets one bare event or one timeout, whose
//! route can be told at a glance.
//!
//! It gives up before it has changed anything, as soon as something needs a closer look.

use super::definition::Chart;
use super::instance::{Machine, Run, Status};
use super::line::Glance;
use super::rest::{RESTLESS, Rest};
use super::routes::{Route, Routes};
use super::shortcuts::Shortcut;
use crate::base::{ActorId, Catalog, Name, Reach, System, Time, Vars, World};

/// What a tick holds for a machine at rest.
#[derive(Clone, Copy)]
enum Turn<'c> {
    Nothing,
    Event(&'c Route),
    Timeout(&'c Route),
}

impl Machine {
    /// Notes whether it is at rest, after the general code has run it.
    pub(super) fn come_to_rest(&mut self, chart: &Chart) {
        if self.status == Status::Running && self.extra.is_none() && self.queue.is_empty() {
            let leaf = self.innermost();
            self.resting = chart.routes[leaf].rest.leaf(leaf);
        }
    }

    /// Queues a bare event, if it is at rest and has no other. Says whether it did.
    #[inline(always)]
    pub(super) fn post(&mut self, world: &World, actor: ActorId, event: Name) -> bool {
        let is_free = self.resting != RESTLESS && !world.traces(actor) && self.queue.is_empty();
        if is_free {
            self.queue.push_bare(event, world.now(actor));
        }
        is_free
    }

    /// `None` if the tick is still to do.
    #[inline(always)]
    pub(super) fn tick_at_rest(
        &mut self,
        charts: &Catalog<Chart>,
        world: &mut World,
        actor: ActorId,
    ) -> Option<()> {
        let event = match self.queue.glance() {
            _ if self.resting == RESTLESS => return None,
            Glance::Empty => None,
            Glance::Bare(event) => Some(event),
            Glance::More => return None,
        };
        let chart = &charts[self.chart];
        if let Some(shortcut) = event.and_then(|event| self.routes(chart).sure_shortcut(event))
            && self.tick_by(shortcut, chart, world, actor).is_some()
        {
            return Some(());
        }
        self.tick_by_turn(charts, world, actor, event)
    }

    #[inline(always)]
    fn tick_by(
        &mut self,
        shortcut: &Shortcut,
        chart: &Chart,
        world: &mut World,
        actor: ActorId,
    ) -> Option<()> {
        let reach = world.reach_for(actor)?;
        let now = reach.now;
        self.take(shortcut, reach).then_some(())?;
        if chart.has_always {
            world.wake(actor, System::Chart);
        }
        self.rest(shortcut.then, now, world, actor);
        Some(())
    }

    #[inline(never)]
    fn tick_by_turn(
        &mut self,
        charts: &Catalog<Chart>,
        world: &mut World,
        actor: ActorId,
        event: Option<Name>,
    ) -> Option<()> {
        let (chart, reach) = (&charts[self.chart], world.reach_for(actor)?);
        let turn = self.turn(chart, event, reach.now, reach.vars)?;
        let (Turn::Event(route) | Turn::Timeout(route)) = turn else {
            self.rest(self.routes(chart).rest, reach.now, world, actor);
            return Some(());
        };
        if route.shortcut.as_ref().and_then(|it| self.tick_by(it, chart, world, actor)).is_none() {
            // After a handler, the tick goes on.
            route.path.as_ref()?;
            let cause = self.queue.pop_front().filter(|_| matches!(turn, Turn::Event(_)));
            let mut run = Run::new(self, charts, world, actor);
            run.follow(route, cause.as_ref());
            run.end_tick(true);
            self.come_to_rest(chart);
        }
        Some(())
    }

    #[inline(always)]
    fn rest(&mut self, rest: Rest, now: Time, world: &mut World, actor: ActorId) {
        self.queue.clear();
        if let Some(due) = self.deadline(rest).filter(|&due| due != Time::MAX) {
            world.wake_after(actor, due - now);
        }
    }

    #[inline]
    pub(super) fn may_glide(&self, chart: &Chart) -> bool {
        self.resting != RESTLESS && self.queue.is_empty() && self.routes(chart).has_shortcuts
    }

    /// A tick for a machine at rest that needs no alarm, with an event that was never queued. It takes only
    /// shortcuts, and says whether those were enough.
    #[inline(always)]
    pub(super) fn glide(&mut self, chart: &Chart, event: Option<Name>, reach: Reach<'_>) -> bool {
        let shortcut = match event.and_then(|event| self.routes(chart).sure_shortcut(event)) {
            Some(shortcut) => Some(shortcut),
            None => match self.turn(chart, event, reach.now, reach.vars) {
                Some(Turn::Nothing) => return true,
                Some(Turn::Event(route) | Turn::Timeout(route)) => route.shortcut.as_deref(),
                None => None,
            },
        };
        let Some(shortcut) = shortcut else { return false };
        self.take(shortcut, reach)
    }

    #[inline(always)]
    fn routes<'c>(&self, chart: &'c Chart) -> &'c Routes {
        &chart.routes[usize::from(self.resting)]
    }

    /// `None` if that cannot be told at a glance.
    #[inline(never)]
    fn turn<'c>(&self, chart: &'c Chart, event: Option<Name>, now: Time, vars: &Vars) -> Option<Turn<'c>> {
        let routes = self.routes(chart);
        if let Some(event) = event
            && let Some(route) = route_at_a_glance(chart, routes, event, vars)?
        {
            return Some(Turn::Event(route));
        }
        match self.deadline(routes.rest) {
            Some(due) if due <= now => timeout_route(routes).map(Turn::Timeout),
            _ => Some(Turn::Nothing),
        }
    }

    #[inline(always)]
    fn take(&mut self, shortcut: &Shortcut, reach: Reach<'_>) -> bool {
        let is_taken = shortcut.take(&mut self.slots, reach);
        if is_taken {
            self.resting = shortcut.leaf;
        }
        is_taken
    }

    #[inline(always)]
    fn deadline(&self, rest: Rest) -> Option<Time> {
        let Rest::Waits { slot, after } = rest else { return None };
        let slot = self.slots.as_slice()[slot as usize];
        (slot.spent() == 0).then(|| slot.entered_at + after)
    }
}

/// The route that an event takes, or that it takes none. `None` if that cannot be told at a glance.
#[inline(always)]
fn route_at_a_glance<'r>(
    chart: &Chart,
    routes: &'r Routes,
    event: Name,
    vars: &Vars,
) -> Option<Option<&'r Route>> {
    let all = routes.by_event.as_ref()?;
    for (name, route) in all {
        if *name == event {
            return if route.is_sure { Some(Some(route)) } else { guarded_route(chart, all, event, vars) };
        }
    }
    (!event.is_dotted()).then_some(None)
}

#[inline(never)]
fn guarded_route<'r>(
    chart: &Chart,
    all: &'r [(Name, Route)],
    event: Name,
    vars: &Vars,
) -> Option<Option<&'r Route>> {
    // A dotted event may meet a rule for its family first.
    (!event.is_dotted()).then_some(())?;
    for (_, route) in all.iter().filter(|(name, _)| *name == event) {
        if chart.rules[route.rule].guard.as_ref().map_or(Some(true), |guard| guard.at_a_glance(vars))? {
            return Some(Some(route));
        }
    }
    Some(None)
}

/// The route of the only timeout, if it leaves its state, which then need not remember that it has had its turn.
#[inline]
fn timeout_route(routes: &Routes) -> Option<&Route> {
    let (Rest::Waits { slot, .. }, [route]) = (routes.rest, &*routes.by_timeout) else { return None };
    (route.is_sure && route.path.as_ref()?.first_slot <= slot as usize).then_some(route)
}
