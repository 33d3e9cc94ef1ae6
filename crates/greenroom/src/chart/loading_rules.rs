//! Reads a chart's rules, and finds their targets.

use std::ops::Range;

use super::definition::{Choice, Kind, ROOT, Rule, RuleId, StateId};
use super::forms::{OPTION, RULE};
use super::loading::Loader;
use crate::base::Value;
use crate::expr::{Context, Expr};
use crate::source::{Code, Keys, Node, Reader, Span, parse_number};

impl Loader<'_, '_> {
    pub(super) fn rules(&mut self, source: StateId, node: &Node, is_watched: bool) -> Range<RuleId> {
        if node.one_or_many().is_empty() {
            self.empty_target(node.span);
        }
        let first = self.outline.chart.rules.len();
        for node in node.one_or_many() {
            let keys = node.is_map().then(|| self.reader.keys(node, &RULE));
            let mut rule = self.rule(source, node, keys, is_watched);
            if let Some(keys) = keys {
                self.choice(&mut rule, keys);
            }
            self.outline.chart.rules.push(rule);
            self.rule_spans.push(node.span);
        }
        first..self.outline.chart.rules.len()
    }

    fn empty_target(&mut self, span: Span) {
        self.reader
            .error(Code::Missing, span, "this target is empty")
            .hint("name a state; a rule that does nothing is written `{}`");
    }

    fn rule(&mut self, source: StateId, node: &Node, keys: Option<Keys<'_>>, is_watched: bool) -> Rule {
        let chart = &self.outline.chart;
        let places: Vec<StateId> =
            [chart.states[source].parent, source].into_iter().chain(chart.ancestors(source)).collect();
        let location = self.reader.locate(node.span);
        let mut rule = Rule {
            source,
            guard: None,
            targets: Vec::new(),
            domain: source,
            actions: Default::default(),
            via: None,
            cooldown: None,
            choice: None,
            is_watched,
            location,
        };
        let mut is_internal = false;
        if let Some(keys) = keys {
            let guard = if is_watched { Context::guard } else { Context::passing_guard };
            rule.guard = keys.get("if").and_then(|node| guard(&mut self.context, self.reader, node));
            rule.targets = keys.get("to").map_or(Vec::new(), |node| self.targets(node, &places));
            rule.actions = self.context.actions(self.reader, keys.get("do"));
            rule.via = keys.get("via").and_then(|node| self.context.work(self.reader, node));
            rule.cooldown = keys.get("cooldown").and_then(|node| self.context.length(self.reader, node));
            is_internal = keys.read("internal", self.reader, Reader::bool) == Some(true);
            if keys.get("to").is_none() {
                self.reader.forbid(keys, "via", "makes a transition take time, but this rule has no `to`");
            }
        } else {
            rule.targets = self.targets(node, &places);
        }

        let chart = &self.outline.chart;
        let holds_all = |&outer: &StateId| {
            chart.states[outer].kind == Kind::Compound
                && rule.targets.iter().all(|&target| chart.is_inside(target, outer))
        };
        // No rule leaves the root of its own file, even where that root is a state of another chart.
        let fence = self.outline.scopes[self.scope].state;
        let candidates = is_internal.then_some(source).into_iter().chain(chart.ancestors(source));
        rule.domain = candidates.take_while(|&outer| outer > fence).find(holds_all).unwrap_or(fence);
        rule
    }

    /// Reads `choose`, and makes the rule stand for all its options.
    fn choice(&mut self, rule: &mut Rule, keys: Keys<'_>) {
        let Some(list) = keys.get("choose") else {
            return self.reader.forbid(keys, "repeat", "applies to a choice, but this rule has no `choose`");
        };
        for key in ["to", "internal"] {
            self.reader.forbid(keys, key, "belongs in each of the rules under `choose`");
        }
        let repeats = keys.read("repeat", self.reader, Reader::bool) != Some(false);
        if list.one_or_many().len() < if repeats { 1 } else { 2 } {
            self.reader
                .error(Code::Missing, list.span, "there are too few rules to choose from")
                .hint("list them, as in `choose: [{ to: slam, weight: 3 }, { to: sweep }]`");
        }

        let (first, mut weights) = (self.options.len(), Vec::new());
        for node in list.one_or_many() {
            let keys = node.is_map().then(|| self.reader.keys(node, &OPTION));
            let option = self.rule(rule.source, node, keys, rule.is_watched);
            let weight = keys.and_then(|keys| self.weight(keys.get("weight")?, rule.is_watched));
            weights.push(weight.unwrap_or_else(|| Expr::constant(Value::Float(1.0), option.location)));
            if !option.is_handler() {
                // All the domains hold the source, so the first in file order holds the others.
                rule.domain = if rule.is_handler() { option.domain } else { rule.domain.min(option.domain) };
                rule.targets.extend(&option.targets);
            }
            self.options.push((option, node.span));
        }
        rule.choice = Some(Choice { first, weights: weights.into(), repeats });
    }

    fn weight(&mut self, node: &Node, is_watched: bool) -> Option<Expr> {
        if node.scalar().and_then(parse_number).is_some() {
            self.reader.number_in(node, 0.0..=f64::MAX)?;
        }
        self.context.weight(self.reader, node, is_watched)
    }

    pub(super) fn place_options(&mut self) {
        let rules = &mut self.outline.chart.rules;
        let start = rules.len();
        rules.iter_mut().flat_map(|rule| &mut rule.choice).for_each(|choice| choice.first += start);
        for (option, span) in self.options.drain(..) {
            rules.push(option);
            self.rule_spans.push(span);
        }
    }

    /// One state, or several that can be active together.
    pub(super) fn targets(&mut self, node: &Node, places: &[StateId]) -> Vec<StateId> {
        if node.one_or_many().is_empty() {
            self.empty_target(node.span);
        }
        let found = node
            .one_or_many()
            .iter()
            .filter_map(|node| self.outline.find(self.reader, node, places, self.scope));
        let mut targets: Vec<StateId> = found.collect();
        targets.sort_unstable();
        targets.dedup();

        let chart = &self.outline.chart;
        // A history state stands for all that is inside its parent.
        let claim = |id: StateId| {
            if matches!(chart.states[id].kind, Kind::History(_)) { chart.states[id].parent } else { id }
        };
        let clash = targets.windows(2).find(|pair| {
            let (first, second) = (claim(pair[0]).min(claim(pair[1])), claim(pair[0]).max(claim(pair[1])));
            let shared = chart.ancestors(second).find(|&outer| outer <= first).unwrap_or(ROOT);
            let is_nested = first == second || shared == first;
            if is_nested { first != pair[0] } else { chart.states[shared].kind != Kind::Parallel }
        });
        if let Some(pair) = clash {
            let [first, second] = [pair[0], pair[1]].map(|id| chart.states[id].path);
            self.reader
                .error(
                    Code::Contradiction,
                    node.span,
                    format!("`{first}` and `{second}` cannot both be targets"),
                )
                .hint("several targets must lie in different regions of a parallel state");
        }
        targets
    }
}
