//! Gives a project's states random behaviour, and writes them as files.

use crate::dice::Dice;
use crate::project::{Kind, Project};

pub(crate) const EVENTS: &[&str] = &["a", "b", "c", "a.x"];
const PATTERNS: &[&str] = &["a", "b", "c", "a.x", "a", "b", "c", "done.state", "'*'"];
const DURATIONS: &[&str] = &["0.1s", "0.25s", "0s", "n % 3 * 0.1s"];
const POLICIES: &[&str] = &["buffer: 0.3s", "buffer: 1s", "buffer: 0s", "queue: keep_first", "expire: 0.1s"];

pub(crate) fn write(project: &Project, dice: &mut Dice<'_>) -> Vec<(String, String)> {
    let mut writer = Writer { project, dice };
    project.roots().map(|root| (format!("s{root}.chart.yaml"), writer.chart(root))).collect()
}

fn list(ids: impl IntoIterator<Item = usize>) -> String {
    format!("[{}]", Vec::from_iter(ids.into_iter().map(|id| format!("s{id}"))).join(", "))
}

struct Writer<'a, 'b> {
    project: &'a Project,
    dice: &'a mut Dice<'b>,
}

impl Writer<'_, '_> {
    fn chart(&mut self, root: usize) -> String {
        let mut lines = vec![
            "vars: { n: 0, flag: false }".into(),
            format!("pace: {}", self.dice.pick(&["tick", "settle"])),
            format!("queue_limit: {}", self.dice.pick(&[32, 32, 3])),
            "step_limit: 12".into(),
        ];
        self.maybe(&mut lines, 2, "events", |writer| {
            format!("{{ {}: {{ {} }} }}", writer.dice.pick(EVENTS), writer.dice.pick(POLICIES))
        });
        lines.extend(self.state(root));
        lines.join("\n")
    }

    /// Adds `key` one time in `odds`.
    fn maybe(
        &mut self,
        lines: &mut Vec<String>,
        odds: usize,
        key: &str,
        value: impl FnOnce(&mut Self) -> String,
    ) {
        if self.dice.one_in(odds) {
            lines.push(format!("{key}: {}", value(self)));
        }
    }

    fn state(&mut self, id: usize) -> Vec<String> {
        let state = &self.project.states[id];
        let mut lines = Vec::new();
        if let (Kind::History, Some(parent)) = (state.kind, state.parent) {
            lines.push(format!("history: {}", self.dice.pick(&["shallow", "deep"])));
            let child = self.dice.pick(&self.project.states[parent].children);
            self.maybe(&mut lines, 3, "default", |writer| list([writer.at_or_inside(child)]));
            return lines;
        }
        self.maybe(&mut lines, 5, "enter", Self::action);
        self.maybe(&mut lines, 5, "exit", Self::action);
        match state.kind {
            Kind::Final => return [lines, vec!["final: true".into()]].concat(),
            Kind::Parallel => lines.push("parallel: true".into()),
            Kind::Compound => self.maybe(&mut lines, 4, "initial", |writer| writer.targets_inside(id)),
            Kind::Leaf | Kind::History => {}
        }
        self.behaviour(id, &mut lines);
        lines.extend((!state.children.is_empty()).then(|| "states:".into()));
        for child in self.project.ids().filter(|&child| self.project.states[child].parent == Some(id)) {
            lines.push(format!("  s{child}:"));
            lines.extend(self.state(child).iter().map(|line| format!("    {line}")));
        }
        lines
    }

    fn behaviour(&mut self, id: usize, lines: &mut Vec<String>) {
        let state = &self.project.states[id];
        let rules = self.dice.below(4);
        lines.extend((rules > 0).then(|| "on:".into()));
        for _ in 0..rules {
            lines.push(format!("  - {}: {}", self.dice.pick(PATTERNS), self.rule(id, 4)));
        }
        self.maybe(lines, 10, "always", |writer| writer.rule(id, 1));
        self.maybe(lines, 5, "after", |writer| {
            format!("{{ {}: {} }}", writer.dice.pick(DURATIONS), writer.rule(id, 4))
        });
        self.maybe(lines, 8, "defer", |writer| writer.dice.pick(PATTERNS).into());
        self.maybe(lines, 20, "tick", Self::action);
        let machines = Vec::from_iter(self.project.machines_of(id));
        let mut can_finish = !machines.is_empty() || !state.children.is_empty();
        lines.extend((!machines.is_empty()).then(|| format!("machines: {}", list(machines))));
        if state.parent.is_some() && self.dice.one_in(5) {
            can_finish = true;
            lines.push(format!("task: {}", self.dice.pick(&["work", "work", "0.1s"])));
            self.maybe(lines, 2, "failed", |writer| writer.rule(id, 4));
        }
        if state.parent.is_some() && can_finish {
            self.maybe(lines, 2, "done", |writer| writer.rule(id, 4));
        }
    }

    /// It has a guard one time in `guard_odds`.
    fn rule(&mut self, source: usize, guard_odds: usize) -> String {
        if !self.dice.one_in(8) {
            return self.plain_rule(source, guard_odds, Vec::new());
        }
        let options = [(); 2].map(|()| {
            let weight = format!("weight: {}", self.dice.pick(&["1", "3", "n % 2"]));
            self.plain_rule(source, guard_odds, vec![weight])
        });
        let mut keys = vec![format!("choose: [{}]", options.join(", "))];
        self.maybe(&mut keys, 3, "repeat", |_| "false".into());
        self.maybe(&mut keys, 4, "cooldown", |writer| writer.dice.pick(DURATIONS).into());
        format!("{{ {} }}", keys.join(", "))
    }

    fn plain_rule(&mut self, source: usize, guard_odds: usize, mut keys: Vec<String>) -> String {
        let root = self.project.states[source].root;
        self.maybe(&mut keys, 8, "cooldown", |writer| writer.dice.pick(DURATIONS).into());
        self.maybe(&mut keys, guard_odds, "if", |writer| writer.guard(root));
        let mut actions = Vec::from_iter(self.dice.one_in(3).then(|| self.action()));
        if !self.dice.one_in(5) {
            let is_internal = !self.project.states[source].children.is_empty() && self.dice.one_in(3);
            keys.push(format!("to: {}", self.targets_inside(if is_internal { source } else { root })));
            keys.extend(is_internal.then(|| "internal: true".into()));
            if self.dice.one_in(8) {
                keys.push(format!("via: {}", self.dice.pick(&["0.1s", "walk", "0s"])));
                // This is how the observer knows that the machine is between states.
                actions.push(format!("emit s{root}"));
            }
        }
        keys.push(format!("do: [{}]", actions.join(", ")));
        format!("{{ {} }}", keys.join(", "))
    }

    /// One state, or one in each of several regions.
    fn targets_inside(&mut self, outer: usize) -> String {
        let target = self.dice.pick(&self.project.inside(outer));
        let state = &self.project.states[target];
        if state.kind == Kind::Parallel && !self.dice.one_in(3) {
            return list(
                state.children.iter().take(2 + self.dice.below(2)).map(|&region| self.at_or_inside(region)),
            );
        }
        list([target])
    }

    fn at_or_inside(&mut self, id: usize) -> usize {
        self.dice.pick(&[vec![id], self.project.inside(id)].concat())
    }

    fn guard(&mut self, root: usize) -> String {
        if self.dice.one_in(4) {
            return format!("in(s{})", self.dice.pick(&self.project.states[root].children));
        }
        self.dice.pick(&["flag", "not flag", "n % 3 == 1", "n > 4", "time_in_state > 0.25"]).into()
    }

    fn action(&mut self) -> String {
        let event = self.dice.pick(EVENTS);
        match self.dice.below(7) {
            0 | 1 => "n += 1".into(),
            2 => "flag = not flag".into(),
            3 | 4 => format!("raise {event}"),
            5 => format!("send {event} queue={}", self.dice.pick(&["all", "keep_first", "keep_last"])),
            _ => format!("send {event} delay=0.2s"),
        }
    }
}
