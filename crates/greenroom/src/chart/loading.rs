//! The second pass over a chart: what each state does.

use std::ops::Range;

use super::definition::{Body, Chart, Entry, Kind, Pattern, ROOT, Rule, RuleId, Sender, StateId, Timeout};
use super::forms::{ENTRY, FORM, RULE};
use super::lints;
use super::outline::Outline;
use super::payloads::Payloads;
use crate::base::{Name, System, Words};
use crate::expr::{Context, WorkDef, read_field_types, read_fields};
use crate::source::{Code, Keys, Node, NodeKind, Reader, Span};

pub(crate) fn load(name: Name, reader: &mut Reader, root: &Node) -> Chart {
    let keys = reader.keys(root, &FORM);
    let mut outline = Outline::read(name, reader, keys);
    let chart = &mut outline.chart;
    let limit = |reader: &mut Reader, node| reader.whole_in(node, 1..=1_000_000).map(|limit| limit as usize);
    chart.pace = keys.read("pace", reader, Reader::word).unwrap_or(chart.pace);
    chart.runs_on = keys.read("run", reader, Reader::word).unwrap_or(chart.runs_on);
    chart.queue_limit = keys.read("queue_limit", reader, limit).unwrap_or(chart.queue_limit);
    chart.step_limit = keys.read("step_limit", reader, limit).unwrap_or(chart.step_limit);
    for (event, fields) in reader.entries(keys.get("events")) {
        // `from: actor` is a field, because no type is called `owner` or `server`.
        let sender = |(key, value): &(Node, Node)| {
            Sender::from_word(value.scalar().filter(|_| key.scalar() == Some("from"))?)
        };
        let entries = reader.entries(fields);
        let fields = read_fields(reader, entries.iter().filter(|entry| sender(entry).is_none()));
        let Some(event) = reader.mention(event) else { continue };
        chart
            .owner_events
            .extend((entries.iter().find_map(sender) == Some(Sender::Owner)).then_some(event.name));
        chart.payloads.push((event, fields));
    }

    let mut context = Context::new(System::Chart);
    context.read_vars(reader, keys.get("vars"));
    context.chart = Some((name, chart.named.keys().copied().collect()));
    let payloads = Payloads::of(chart);
    let mut loader = Loader { outline, payloads, context, reader, rule_spans: Vec::new() };
    for state in 0..loader.outline.chart.states.len() {
        loader.outline.chart.states[state].body = loader.body(state);
    }

    let Loader { outline: Outline { mut chart, written, .. }, context, rule_spans, .. } = loader;
    chart.uses = context.uses;
    summarize(&mut chart);
    if !reader.diagnostics.has_errors() {
        lints::check(&chart, reader, &written, &rule_spans);
    }
    chart
}

/// Notes what lets a tick skip whole steps, and what coverage counts.
fn summarize(chart: &mut Chart) {
    let any = |has: fn(&Body) -> bool| chart.states.iter().any(|state| has(&state.body));
    (chart.has_always, chart.has_tick) =
        (any(|body| !body.always.is_empty()), any(|body| !body.tick.is_empty()));
    // With regions, the last active state is not inside all the others.
    let are_all_timed = any(|body| !body.timeouts.is_empty())
        && chart.states.iter().any(|state| state.kind == Kind::Parallel);
    for id in 0..chart.states.len() {
        let state = &chart.states[id];
        chart.states[id].is_timed =
            are_all_timed || !state.body.timeouts.is_empty() || chart.states[state.parent].is_timed;
    }

    let states = chart.states[1..].iter().filter(|state| !matches!(state.kind, Kind::History(_)));
    let states = states.map(|state| (state.location, format!("state `{}`", state.path)));
    let transitions = chart.rules.iter().filter(|rule| !rule.is_handler());
    let transitions =
        transitions.map(|rule| (rule.location, format!("transition `{}`", chart.describe(rule))));
    chart.uses.landmarks = states.chain(transitions).collect();
}

struct Loader<'a, 'n> {
    outline: Outline<'n>,
    payloads: Payloads,
    context: Context,
    reader: &'a mut Reader,
    rule_spans: Vec<Span>,
}

impl Loader<'_, '_> {
    fn body(&mut self, id: StateId) -> Body {
        let (keys, _) = self.outline.written[id];
        let mut body = Body::default();
        for map in keys.each("on") {
            for (event, node) in self.reader.entries(map) {
                let pattern = self.pattern(event);
                self.offer_fields(pattern.unwrap_or(Pattern::Any));
                let rules = self.rules(id, node, false);
                body.on.extend(
                    pattern.into_iter().flat_map(|pattern| rules.clone().map(move |rule| (pattern, rule))),
                );
            }
        }
        body.defer = keys.each("defer").iter().filter_map(|node| self.pattern(node)).collect();

        // Any event may be the cause of an entry or an exit.
        self.offer_fields(Pattern::Any);
        body.initial = self.initial(id, keys);
        body.enter = self.context.actions(self.reader, keys.get("enter"));
        body.exit = self.context.actions(self.reader, keys.get("exit"));
        body.machine_names = self.reader.mentions(keys.each("machines"));
        self.context.uses.charts.extend(body.machine_names.iter().cloned());
        if id != ROOT {
            self.completion(id, keys, &mut body);
        }

        self.context.event = None;
        body.tick = self.context.actions(self.reader, keys.get("tick"));
        body.always = keys.get("always").map_or(0..0, |node| self.rules(id, node, true));
        for (key, node) in self.reader.entries(keys.get("after")) {
            let rules = self.rules(id, node, false);
            body.timeouts.extend(self.reader.duration(key).map(|after| Timeout { after, rules }));
        }
        body.timeouts.sort_by_key(|timeout| timeout.after);
        let mut guards = self.outline.chart.rules[body.always.clone()].iter().flat_map(|rule| &rule.guard);
        body.is_restless = guards.any(|guard| guard.is_restless);
        body
    }

    /// The state's task, and the rules for its end.
    fn completion(&mut self, id: StateId, keys: Keys<'_>, body: &mut Body) {
        let state = &self.outline.chart.states[id];
        let has_states = !state.children.is_empty();
        body.done_event = has_states.then(|| format!("done.state.{}", state.name).into());
        let task = self.context.work_in(self.reader, keys);
        if keys.get("task").is_none() && matches!(state.kind, Kind::Leaf | Kind::Compound | Kind::Parallel) {
            self.reader.forbid(keys, "failed", "is for a task, but the state has none");
            self.reader.forbid(keys, "results", "is for a task, but the state has none");
            if !has_states && keys.get("machines").is_none() {
                self.reader.forbid(keys, "done", "needs a `task`, `machines` or `states` that can finish");
            }
        }
        self.context.event = Some(read_field_types(self.reader, keys.get("results")));
        body.done = keys.get("done").map_or(0..0, |node| self.rules(id, node, false));
        body.failed = keys.get("failed").map_or(0..0, |node| self.rules(id, node, false));
        match task {
            Some(WorkDef::Duration(after)) => body.timeouts.push(Timeout { after, rules: body.done.clone() }),
            task => body.task = task,
        }
    }

    fn pattern(&mut self, node: &Node) -> Option<Pattern> {
        let name = self.reader.name(node)?;
        Some(match name.as_str() {
            "*" => Pattern::Any,
            text => Pattern::Family(text.strip_suffix(".*").map_or(name, Name::new)),
        })
    }

    /// Lets the next expressions read the payloads of the events that `pattern` takes.
    fn offer_fields(&mut self, pattern: Pattern) {
        self.context.event = Some(self.payloads.fields(&self.outline.chart, pattern));
    }

    fn rules(&mut self, source: StateId, node: &Node, is_watched: bool) -> Range<RuleId> {
        if node.one_or_many().is_empty() {
            self.empty_target(node.span);
        }
        let first = self.outline.chart.rules.len();
        for node in node.one_or_many() {
            let rule = self.rule(source, node, is_watched);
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

    fn rule(&mut self, source: StateId, node: &Node, is_watched: bool) -> Rule {
        let chart = &self.outline.chart;
        let scopes: Vec<StateId> =
            [chart.states[source].parent, source].into_iter().chain(chart.ancestors(source)).collect();
        let location = self.reader.locate(node.span);
        let mut rule = Rule {
            source,
            guard: None,
            targets: Vec::new(),
            domain: source,
            actions: Default::default(),
            via: None,
            location,
        };
        let mut is_internal = false;
        if node.is_map() {
            let keys = self.reader.keys(node, &RULE);
            let guard = if is_watched { Context::guard } else { Context::passing_guard };
            rule.guard = keys.get("if").and_then(|node| guard(&mut self.context, self.reader, node));
            rule.targets = keys.get("to").map_or(Vec::new(), |node| self.targets(node, &scopes));
            rule.actions = self.context.actions(self.reader, keys.get("do"));
            rule.via = keys.get("via").and_then(|node| self.context.work(self.reader, node));
            is_internal = keys.read("internal", self.reader, Reader::bool) == Some(true);
            if keys.get("to").is_none() {
                self.reader.forbid(keys, "via", "makes a transition take time, but this rule has no `to`");
            }
        } else {
            rule.targets = self.targets(node, &scopes);
        }

        let chart = &self.outline.chart;
        let holds_all = |&outer: &StateId| {
            chart.states[outer].kind == Kind::Compound
                && rule.targets.iter().all(|&target| chart.is_inside(target, outer))
        };
        let candidates = is_internal.then_some(source).into_iter().chain(chart.ancestors(source));
        rule.domain = { candidates }.find(holds_all).unwrap_or(ROOT);
        rule
    }

    /// One state, or several that can be active together.
    fn targets(&mut self, node: &Node, scopes: &[StateId]) -> Vec<StateId> {
        if node.one_or_many().is_empty() {
            self.empty_target(node.span);
        }
        let found = node.one_or_many().iter().filter_map(|node| self.outline.find(self.reader, node, scopes));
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

    fn initial(&mut self, id: StateId, keys: Keys<'_>) -> Entry {
        let states = &self.outline.chart.states;
        let (key, within) = match states[id].kind {
            Kind::Compound => ("initial", id),
            Kind::History(_) => ("default", states[id].parent),
            _ => return Entry::default(),
        };
        let is_own_history = |&target: &StateId| {
            states[target].parent == within && matches!(states[target].kind, Kind::History(_))
        };
        let Some(node) = keys.get(key) else {
            let parents = &states[within].body.initial;
            if id != within && !parents.targets.iter().any(is_own_history) {
                return parents.clone();
            }
            return Entry {
                targets: states[within].children.first().copied().into_iter().collect(),
                ..Entry::default()
            };
        };

        let mut entry = Entry::default();
        let mut targets = Some(node);
        if matches!(node.kind, NodeKind::Map(_)) {
            let keys = self.reader.keys(node, &ENTRY);
            entry.actions = self.context.actions(self.reader, keys.get("do"));
            targets = self.reader.required(keys, "to");
        }
        entry.targets = targets.map_or(Vec::new(), |node| self.targets(node, &[within]));
        let chart = &self.outline.chart;
        for &target in &entry.targets {
            let state = &chart.states[target];
            let problem = if !chart.is_inside(target, within) {
                format!("`{}` is not inside `{}`", state.path, chart.states[within].path)
            } else if id != within && state.parent == within && matches!(state.kind, Kind::History(_)) {
                format!("`{}` is a history state of the same parent", state.path)
            } else {
                continue;
            };
            self.reader
                .error(Code::Contradiction, node.span, problem)
                .hint(format!("give `{key}` an ordinary state inside"));
        }
        entry
    }
}
