//! States, and what a chart's root has in common with them.

use std::collections::BTreeMap;

use super::{ActionBuilder, RuleBuilder, duration};
use crate::base::{Time, Type};
use crate::source::writer::{Entries, Yaml};

#[derive(Clone, Debug, Default)]
pub(super) struct Body {
    pub(super) is_parallel: bool,
    pub(super) initial: Option<RuleBuilder>,
    pub(super) enter: Vec<ActionBuilder>,
    pub(super) exit: Vec<ActionBuilder>,
    pub(super) tick: Vec<ActionBuilder>,
    pub(super) machines: Vec<String>,
    pub(super) defer: Vec<String>,
    pub(super) always: Vec<RuleBuilder>,
    pub(super) on: Vec<(String, RuleBuilder)>,
    pub(super) after: BTreeMap<Time, Vec<RuleBuilder>>,
    pub(super) after_expr: BTreeMap<String, Vec<RuleBuilder>>,
    pub(super) states: Vec<StateBuilder>,
}

/// The calls that fill in `self.body`.
macro_rules! body_methods {
    () => {
        /// Adds a state inside this one. The first is the initial state, unless another is named.
        pub fn state(mut self, state: StateBuilder) -> Self {
            self.body.states.push(state);
            self
        }

        /// Makes all the states inside active at once.
        pub fn parallel(mut self) -> Self {
            self.body.is_parallel = true;
            self
        }

        /// Names the state to start in. A rule can give several, and actions.
        pub fn initial(mut self, target: impl Into<RuleBuilder>) -> Self {
            self.body.initial = Some(target.into());
            self
        }

        /// Adds a rule for an event. Rules are tried in the order they are added.
        pub fn on(mut self, event: impl Into<String>, rule: impl Into<RuleBuilder>) -> Self {
            self.body.on.push((event.into(), rule.into()));
            self
        }

        /// Adds a rule that needs no event.
        pub fn always(mut self, rule: impl Into<RuleBuilder>) -> Self {
            self.body.always.push(rule.into());
            self
        }

        /// Adds a rule for when the time spent here reaches `time`.
        pub fn after(mut self, time: impl Into<Time>, rule: impl Into<RuleBuilder>) -> Self {
            self.body.after.entry(time.into()).or_default().push(rule.into());
            self
        }

        /// The same, with the time as an expression in seconds, which is worked out on entry.
        pub fn after_expr(mut self, seconds: impl Into<String>, rule: impl Into<RuleBuilder>) -> Self {
            self.body.after_expr.entry(seconds.into()).or_default().push(rule.into());
            self
        }

        /// Adds an action to run on entry.
        pub fn enter(mut self, action: impl Into<ActionBuilder>) -> Self {
            self.body.enter.push(action.into());
            self
        }

        /// Adds an action to run on exit.
        pub fn exit(mut self, action: impl Into<ActionBuilder>) -> Self {
            self.body.exit.push(action.into());
            self
        }

        /// Adds an action to run on each tick that takes no transition.
        pub fn tick(mut self, action: impl Into<ActionBuilder>) -> Self {
            self.body.tick.push(action.into());
            self
        }

        /// Sets an event aside until after the next transition.
        pub fn defer(mut self, event: impl Into<String>) -> Self {
            self.body.defer.push(event.into());
            self
        }

        /// Runs another chart as a sub-machine.
        pub fn machine(mut self, chart: impl Into<String>) -> Self {
            self.body.machines.push(chart.into());
            self
        }
    };
}
pub(super) use body_methods;

impl Body {
    pub(super) fn write(&self, entries: Entries) -> Entries {
        let actions = |actions| ActionBuilder::write_all(actions, Yaml::block_list);
        let names =
            |names: &[String]| (!names.is_empty()).then(|| Yaml::inline_list(names.iter().map(Yaml::text)));
        let after = self
            .after
            .iter()
            .map(|(&time, rules)| (duration(time), rules))
            .chain(self.after_expr.iter().map(|(seconds, rules)| (seconds.clone(), rules)))
            .filter_map(|(length, rules)| Some((length, RuleBuilder::write_all(rules)?)));
        let states = self.states.iter().map(|state| (state.name.clone(), state.write()));
        entries
            .with("parallel", self.is_parallel.then(|| Yaml::text(true)))
            .with("initial", self.initial.as_ref().map(RuleBuilder::write_entry))
            .with("enter", actions(&self.enter))
            .with("exit", actions(&self.exit))
            .with("tick", actions(&self.tick))
            .with("machines", names(&self.machines))
            .with("defer", names(&self.defer))
            .with("always", RuleBuilder::write_all(&self.always))
            .with("on", self.write_event_rules())
            .with("after", after.collect::<Entries>().block_if_any())
            .with("states", states.collect::<Entries>().block_if_any())
    }

    /// A map by event where that keeps the rules' order of precedence, and a list where it would not.
    fn write_event_rules(&self) -> Option<Yaml> {
        let mut groups: Vec<(&str, Vec<&RuleBuilder>)> = Vec::new();
        let mut latest_group = BTreeMap::<&str, usize>::new();
        for (event, rule) in &self.on {
            match latest_group.get(event.as_str()) {
                Some(&at) if !groups[at + 1..].iter().any(|(other, _)| overlap(event, other)) => {
                    groups[at].1.push(rule);
                }
                _ => {
                    latest_group.insert(event, groups.len());
                    groups.push((event, vec![rule]));
                }
            }
        }
        let is_interleaved = groups.len() > latest_group.len();
        let entries = groups
            .into_iter()
            .filter_map(|(event, rules)| Some((event.into(), RuleBuilder::write_all(rules)?)));
        if is_interleaved {
            Some(Yaml::block_list(entries.map(|entry| Entries::from_iter([entry]).block())))
        } else {
            entries.collect::<Entries>().block_if_any()
        }
    }
}

/// Whether some event is taken by the rules for both names.
fn overlap(a: &str, b: &str) -> bool {
    let takes = |wide: &str, narrow: &str| {
        wide == "*" || narrow.strip_prefix(wide).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    takes(a, b) || takes(b, a)
}

/// A state of a [`ChartBuilder`](super::ChartBuilder).
#[derive(Clone, Debug)]
#[must_use]
pub struct StateBuilder {
    name: String,
    is_final: bool,
    history: Option<&'static str>,
    default: Option<RuleBuilder>,
    task: Option<String>,
    chart: Option<String>,
    play: Option<Yaml>,
    arguments: Vec<(String, Yaml)>,
    results: Vec<(String, Yaml)>,
    done: Vec<RuleBuilder>,
    failed: Vec<RuleBuilder>,
    body: Body,
}

impl StateBuilder {
    /// An ordinary state.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            is_final: false,
            history: None,
            default: None,
            task: None,
            chart: None,
            play: None,
            arguments: Vec::new(),
            results: Vec::new(),
            done: Vec::new(),
            failed: Vec::new(),
            body: Body::default(),
        }
    }

    /// A final state: entering it completes its parent.
    pub fn final_state(name: impl Into<String>) -> Self {
        Self { is_final: true, ..Self::new(name) }
    }

    /// A target that stands for whichever child of its parent was last active.
    pub fn shallow_history(name: impl Into<String>) -> Self {
        Self { history: Some("shallow"), ..Self::new(name) }
    }

    /// A target that stands for all the states inside its parent that were last active.
    pub fn deep_history(name: impl Into<String>) -> Self {
        Self { history: Some("deep"), ..Self::new(name) }
    }

    /// Where a history leads while it has nothing to remember.
    pub fn default_to(self, target: impl Into<RuleBuilder>) -> Self {
        Self { default: Some(target.into()), ..self }
    }

    /// Starts a task on entry, and cancels it on exit.
    pub fn task(self, task: impl Into<String>) -> Self {
        Self { task: Some(task.into()), ..self }
    }

    /// Makes another chart's states and rules this state's own. [`with`](Self::with) gives its parameters.
    pub fn chart(self, chart: impl Into<String>) -> Self {
        Self { chart: Some(chart.into()), ..self }
    }

    /// Cuts the actor's animator to one of its states on entry.
    pub fn play(self, state: impl Into<String>) -> Self {
        Self { play: Some(Yaml::Text(state.into())), ..self }
    }

    /// Fades one layer of the actor's animator to a state on entry.
    pub fn cross_fade(
        self,
        layer: impl Into<String>,
        state: impl Into<String>,
        blend: impl Into<Time>,
    ) -> Self {
        let cue = Entries::default()
            .with("state", Some(Yaml::Text(state.into())))
            .with("layer", Some(Yaml::Text(layer.into())))
            .with("blend", Some(Yaml::text(duration(blend.into()))));
        Self { play: Some(cue.inline()), ..self }
    }

    /// Gives the task an argument, as an expression.
    pub fn with(mut self, argument: impl Into<String>, expression: impl Into<String>) -> Self {
        self.arguments.push((argument.into(), Yaml::Text(expression.into())));
        self
    }

    /// Declares a field of the task's result, which its rules read as `event.FIELD`.
    pub fn result(mut self, field: impl Into<String>, ty: Type) -> Self {
        self.results.push((field.into(), Yaml::text(ty)));
        self
    }

    /// Adds a rule for when the task finishes, or the states inside reach a final state.
    pub fn done(mut self, rule: impl Into<RuleBuilder>) -> Self {
        self.done.push(rule.into());
        self
    }

    /// Adds a rule for when the task fails.
    pub fn failed(mut self, rule: impl Into<RuleBuilder>) -> Self {
        self.failed.push(rule.into());
        self
    }

    body_methods!();

    fn write(&self) -> Yaml {
        let kind = Entries::default()
            .with("final", self.is_final.then(|| Yaml::text(true)))
            .with("history", self.history.map(Yaml::text))
            .with("default", self.default.as_ref().map(RuleBuilder::write_entry));
        let keys_of_kind = kind.len();
        let own = kind
            .with("task", self.task.as_ref().map(Yaml::text))
            .with("chart", self.chart.as_ref().map(Yaml::text))
            .with("play", self.play.clone())
            .with("with", Entries::from(&*self.arguments).inline_if_any())
            .with("results", Entries::from(&*self.results).inline_if_any())
            .with("done", RuleBuilder::write_all(&self.done))
            .with("failed", RuleBuilder::write_all(&self.failed));
        let all = self.body.write(own);
        if all.len() == keys_of_kind { all.inline() } else { all.block() }
    }
}
