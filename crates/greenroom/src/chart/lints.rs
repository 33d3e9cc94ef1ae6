//! Warnings about a chart that is valid, but is unlikely to do what was meant.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Chart, Kind, Pattern, ROOT, RuleId, State, StateId};
use super::using::ScopeId;
use crate::base::Name;
use crate::source::{Code, Keys, Reader, Span};

pub(super) fn check(
    chart: &Chart,
    reader: &mut Reader,
    written: &[(Keys<'_>, Span)],
    homes: &[ScopeId],
    rule_spans: &[Span],
) {
    let reachable = reachable_states(chart);
    let left = states_that_can_be_left(chart);
    let handled = Handled::by(chart.states.iter());
    let mut lints = Lints { chart, reader, rule_spans };
    for (id, (state, &(keys, span))) in chart.states.iter().zip(written).enumerate() {
        // A chart that is used as a state has had its own warnings.
        if homes[id] > 0 {
            continue;
        }
        if !reachable[id] && reachable[state.parent] {
            lints
                .reader
                .error(Code::Unreachable, span, format!("nothing leads to `{}`", state.path))
                .hint("add a rule that goes to it, or remove it");
        }
        lints.hidden_rules(state);
        lints.restless_rules(state);
        lints.deferrals(state, keys, left[id], &handled);
    }
}

fn reachable_states(chart: &Chart) -> Vec<bool> {
    let mut rules_from: Vec<Vec<StateId>> = vec![Vec::new(); chart.states.len()];
    chart.rules.iter().for_each(|rule| rules_from[rule.source].extend(&rule.targets));

    // A state that is only passed through on the way to a deeper target does not start its initial state.
    let (mut reached, mut started) = (vec![false; chart.states.len()], vec![false; chart.states.len()]);
    let mut targets = vec![ROOT];
    while let Some(target) = targets.pop() {
        if !std::mem::replace(&mut started[target], true) {
            targets.extend(&chart.states[target].body.initial.targets);
        }
        for id in std::iter::once(target).chain(chart.ancestors(target)) {
            if !std::mem::replace(&mut reached[id], true) {
                targets.extend(&rules_from[id]);
                targets.extend(
                    chart.states[id].children.iter().filter(|_| chart.states[id].kind == Kind::Parallel),
                );
            }
        }
    }
    reached
}

fn states_that_can_be_left(chart: &Chart) -> Vec<bool> {
    let mut left = vec![false; chart.states.len()];
    // Those that a transition leaves together with all that is inside them.
    let mut emptied = left.clone();
    for rule in chart.rules.iter().filter(|rule| !rule.is_handler()) {
        emptied[rule.source] = true;
        for id in std::iter::once(rule.source).chain(chart.ancestors(rule.source)) {
            left[id] |= chart.is_inside(id, rule.domain);
            emptied[id] |= chart.states[id].kind == Kind::Parallel && (id == ROOT || left[id]);
        }
    }
    for (id, state) in chart.states.iter().enumerate().skip(1) {
        emptied[id] |= emptied[state.parent];
        left[id] |= emptied[state.parent];
    }
    left
}

/// The events that some states have rules for.
struct Handled {
    patterns: FxHashSet<Pattern>,
    families: FxHashSet<&'static str>,
}

impl Handled {
    fn by<'a>(states: impl Iterator<Item = &'a State>) -> Self {
        let patterns: FxHashSet<Pattern> =
            states.flat_map(|state| &state.body.on).map(|&(pattern, _)| pattern).collect();
        let names = patterns
            .iter()
            .filter_map(|&pattern| if let Pattern::Family(name) = pattern { Some(name) } else { None });
        Self { families: names.flat_map(Name::families).collect(), patterns }
    }

    fn overlaps(&self, pattern: Pattern) -> bool {
        match pattern {
            Pattern::Any => !self.patterns.is_empty(),
            Pattern::Family(name) => {
                self.families.contains(name.as_str())
                    || wider(pattern).any(|wider| self.patterns.contains(&wider))
            }
        }
    }
}

/// Every pattern that takes all that `pattern` takes.
fn wider(pattern: Pattern) -> impl Iterator<Item = Pattern> {
    let name = if let Pattern::Family(name) = pattern { Some(name) } else { None };
    name.into_iter()
        .flat_map(Name::families)
        .map(|family| Pattern::Family(family.into()))
        .chain([Pattern::Any])
}

struct Lints<'a> {
    chart: &'a Chart,
    reader: &'a mut Reader,
    rule_spans: &'a [Span],
}

impl Lints<'_> {
    fn hidden_rules(&mut self, state: &State) {
        let body = &state.body;
        self.hidden_among(body.on.iter().copied(), true);
        body.timers
            .iter()
            .for_each(|(_, rules)| self.hidden_among(rules.clone().map(|rule| (Pattern::Any, rule)), false));
        let timeouts = body.timeouts.iter().map(|timeout| &timeout.rules);
        for rules in [&body.always, &body.done, &body.failed].into_iter().chain(timeouts.clone()) {
            self.hidden_among(rules.clone().map(|rule| (Pattern::Any, rule)), false);
        }

        let rules = &self.chart.rules;
        let is_sure_exit =
            |&id: &RuleId| rules[id].is_always_enabled() && rules[id].domain != rules[id].source;
        let mut firsts = timeouts.filter(|rules| !rules.is_empty()).map(|rules| rules.start);
        if let Some(exit) = firsts.find(|id| !rules[*id].is_handler() && is_sure_exit(id)) {
            firsts.for_each(|later| self.report_hidden(later, exit));
        }
    }

    /// With `handlers=false` an event passes over handlers, so there a handler does not hide a transition.
    fn hidden_among(&mut self, rules: impl Iterator<Item = (Pattern, RuleId)>, can_skip_handlers: bool) {
        let mut unguarded: FxHashMap<(Pattern, bool), RuleId> = FxHashMap::default();
        for (pattern, id) in rules {
            let rule = &self.chart.rules[id];
            let hidden_by_handler = rule.is_handler() || !can_skip_handlers;
            let hiders = wider(pattern).flat_map(|wider| [(wider, false), (wider, hidden_by_handler)]);
            if let Some(&earlier) = hiders.filter_map(|hider| unguarded.get(&hider)).min() {
                self.report_hidden(id, earlier);
            } else if rule.is_always_enabled() {
                unguarded.insert((pattern, rule.is_handler()), id);
            }
        }
    }

    fn report_hidden(&mut self, hidden: RuleId, by: RuleId) {
        let earlier = self.reader.site(self.rule_spans[by]);
        self.reader
            .error(Code::HiddenRule, self.rule_spans[hidden], "this rule can never run")
            .see(earlier, "this one always runs first")
            .hint("give the earlier rule an `if`, or swap the two");
    }

    fn restless_rules(&mut self, state: &State) {
        for id in state.body.always.clone() {
            let rule = &self.chart.rules[id];
            let (problem, hint) = match self.chart.conditions(rule).find(|condition| condition.is_restless) {
                Some(_) => ("its guard reads the time or a distance", "for a timeout, use `after`"),
                None if rule.is_handler() && rule.is_always_enabled() => {
                    ("it has no guard and no target", "if it should run each tick, use `tick`")
                }
                _ => continue,
            };
            let message = format!("this rule keeps the actor awake, because {problem}");
            self.reader.error(Code::KeepsAwake, self.rule_spans[id], message).hint(hint);
        }
    }

    fn deferrals(&mut self, state: &State, keys: Keys<'_>, can_be_left: bool, handled: &Handled) {
        let deferred: FxHashSet<Pattern> = state.body.defer.iter().copied().collect();
        for &(pattern, rule) in &state.body.on {
            if wider(pattern).any(|wider| deferred.contains(&wider)) {
                let message = format!("`{}` also defers this event, so the rule can never run", state.name);
                self.reader
                    .error(Code::HiddenRule, self.rule_spans[rule], message)
                    .hint("remove the rule or the deferral");
            }
        }
        for (&pattern, node) in state.body.defer.iter().rev().zip(keys.each("defer").iter().rev()) {
            let because = if !handled.overlaps(pattern) {
                "no rule of this chart takes them".into()
            } else if !can_be_left && state.children.is_empty() {
                format!("nothing leaves `{}`", state.name)
            } else {
                continue;
            };
            self.reader
                .error(
                    Code::DeferredForever,
                    node.span,
                    format!("these deferred events pile up, because {because}"),
                )
                .hint("lead on to a state with a rule for them, or stop deferring them");
        }
    }
}
