//! Selection and transitions, worked out ahead of time where that is possible.
//!
//! In a chart with no parallel state, the innermost active state decides which rules an event meets, and which
//! states a rule leaves and enters. A route is that answer, kept. Whatever has no route takes the general
//! path, and so does everything while tracing is on. The two must give the same effects.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::definition::{Chart, Kind, Pattern, Rule, RuleId, StateId};
use super::instance::{Origin, Pending, Run};
use super::rest::Rest;
use super::shortcuts::{self, Shortcut};
use crate::base::Name;

/// Every leaf repeats its ancestors' rules, so a chart's routes may hold only this many entries in all.
const BUDGET: usize = 1 << 18;

#[derive(Debug, Default)]
pub(super) struct Routes {
    /// Every rule that an event can meet, in the order it meets them. `None` if a deferral, `*`, a
    /// cooldown or a choice is among them.
    pub(super) by_event: Option<Box<[(Name, Route)]>>,
    /// The events that first meet a sure rule with a shortcut.
    sure_shortcuts: Box<[(Name, Arc<Shortcut>)]>,
    pub(super) by_timeout: Box<[Route]>,
    pub(super) has_shortcuts: bool,
    pub(super) rest: Rest,
}

#[derive(Debug)]
pub(super) struct Route {
    pub(super) rule: RuleId,
    /// Whether it has no guard, and no dot in the name of its event.
    pub(super) is_sure: bool,
    /// `None` if the rule does more than run actions and change plain states.
    pub(super) path: Option<Path>,
    pub(super) shortcut: Option<Arc<Shortcut>>,
}

#[derive(Debug)]
pub(super) struct Path {
    pub(super) left: Box<[StateId]>,
    pub(super) entered: Box<[StateId]>,
    /// The outermost slot that it changes.
    pub(super) first_slot: usize,
}

pub(super) fn plan(chart: &mut Chart) {
    if chart.states.iter().any(|state| state.kind == Kind::Parallel) {
        return;
    }
    let leaves = Vec::from_iter((0..chart.states.len()).filter(|&id| chart.states[id].kind == Kind::Leaf));
    leaves.iter().for_each(|&leaf| chart.routes[leaf].rest = Rest::of(chart, leaf));
    let (positions, mut spent) = (shortcuts::positions(chart), 0);
    for leaf in leaves {
        let bodies = || std::iter::once(leaf).chain(chart.ancestors(leaf)).map(|id| &chart.states[id].body);
        let timeouts = || bodies().flat_map(|body| &body.timeouts).flat_map(|timeout| timeout.rules.clone());
        spent += (bodies().map(|body| body.on.len()).sum::<usize>() + timeouts().count())
            * chart.states[leaf].depth;
        if spent > BUDGET {
            return;
        }
        let route = |id: RuleId, is_dotted: bool| {
            let (rule, path) = (&chart.rules[id], path(chart, leaf, &chart.rules[id]));
            let shortcut =
                path.as_ref().and_then(|path| Shortcut::along(chart, rule, path, &positions)).map(Arc::new);
            Route { rule: id, is_sure: rule.guard.is_none() && !is_dotted, path, shortcut }
        };
        let by_event = bodies().flat_map(|body| &body.on).map(|&(pattern, rule)| match pattern {
            Pattern::Family(event) if chart.rules[rule].is_plain() => {
                Some((event, route(rule, event.is_dotted())))
            }
            _ => None,
        });
        let by_event =
            by_event.collect::<Option<Box<_>>>().filter(|_| bodies().all(|body| body.defer.is_empty()));
        let by_timeout: Box<[Route]> = timeouts().map(|rule| route(rule, false)).collect();
        let mut all = by_event.iter().flatten().map(|(_, route)| route).chain(&by_timeout);
        chart.routes[leaf] = Routes {
            has_shortcuts: all.any(|route| route.shortcut.is_some()),
            sure_shortcuts: by_event.as_deref().map(sure_shortcuts).unwrap_or_default(),
            by_event,
            by_timeout,
            rest: chart.routes[leaf].rest,
        };
    }
}

fn sure_shortcuts(by_event: &[(Name, Route)]) -> Box<[(Name, Arc<Shortcut>)]> {
    let mut met = FxHashSet::default();
    let firsts = by_event.iter().filter(|(event, route)| met.insert(*event) && route.is_sure);
    firsts.filter_map(|(event, route)| Some((*event, route.shortcut.clone()?))).collect()
}

impl Routes {
    #[inline(always)]
    pub(super) fn sure_shortcut(&self, event: Name) -> Option<&Shortcut> {
        self.sure_shortcuts.iter().find(|(name, _)| *name == event).map(|(_, shortcut)| &**shortcut)
    }
}

fn path(chart: &Chart, leaf: StateId, rule: &Rule) -> Option<Path> {
    let (&[mut target], None, true) = (&rule.targets[..], &rule.via, rule.is_plain()) else { return None };
    let inside = |innermost| {
        std::iter::once(innermost).chain(chart.ancestors(innermost)).take_while(|&id| id != rule.domain)
    };
    while chart.states[target].kind == Kind::Compound {
        let initial = &chart.states[target].body.initial;
        target =
            *initial.targets.first().filter(|_| initial.targets.len() == 1 && initial.actions.is_empty())?;
    }
    let (left, mut entered): (Box<[_]>, Box<[_]>) = (inside(leaf).collect(), inside(target).collect());
    entered.reverse();
    let is_plain = |&id: &StateId| {
        let state = &chart.states[id];
        matches!(state.kind, Kind::Leaf | Kind::Compound)
            && state.memory.is_none()
            && state.body.counters.is_empty()
            && !state.body.has_work()
    };
    let first_slot = chart.states[*entered.first()?].slot;
    left.iter().chain(&entered).all(is_plain).then_some(Path { left, entered, first_slot })
}

impl<'a> Run<'a> {
    #[inline]
    fn routes(&self) -> Option<&'a Routes> {
        (!self.world.traces(self.actor)).then(|| &self.chart.routes[self.machine.innermost()])
    }

    /// Gives a live event its turn, and says whether it caused a transition. `None` if it has no route.
    #[inline]
    pub(super) fn route_event(&mut self, event: &Pending) -> Option<bool> {
        if event.origin != (Origin::Sent { handlers: true }) || event.name.is_dotted() {
            return None;
        }
        for (name, route) in self.routes()?.by_event.as_ref()? {
            if *name == event.name && (route.is_sure || self.is_enabled(route.rule, Some(event))) {
                return Some(self.follow(route, Some(event)));
            }
        }
        Some(false)
    }

    /// Fires the rule of a timeout, and says whether it was a transition.
    pub(super) fn route_timeout(&mut self, rule: RuleId) -> bool {
        match self.routes().and_then(|routes| routes.by_timeout.iter().find(|route| route.rule == rule)) {
            Some(route) => self.follow(route, None),
            None => self.fire(&[rule], None),
        }
    }

    /// Says whether it was a transition.
    pub(super) fn follow(&mut self, route: &Route, cause: Option<&Pending>) -> bool {
        let Some(path) = &route.path else { return self.fire(&[route.rule], cause) };
        let (chart, rule) = (self.chart, &self.chart.rules[route.rule]);
        for &id in &path.left {
            self.leave_plain(id, &chart.states[id], cause, true);
        }
        self.perform(&rule.actions, rule.source, cause);
        for &id in &path.entered {
            self.enter_plain(id, &chart.states[id], cause, true);
        }
        self.recall_deferred();
        true
    }
}
