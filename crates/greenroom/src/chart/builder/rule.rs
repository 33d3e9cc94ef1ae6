//! Rules and actions.

use super::duration;
use crate::base::Time;
use crate::source::writer::{Entries, Yaml};

/// What a state does about an event, a timeout or a condition. A state's name converts to a rule that goes
/// there.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RuleBuilder {
    guard: Option<String>,
    targets: Vec<String>,
    actions: Vec<ActionBuilder>,
    via: Option<String>,
    via_arguments: Vec<(String, Yaml)>,
    is_internal: bool,
    cooldown: Option<String>,
    options: Vec<RuleBuilder>,
    weight: Option<String>,
    never_repeats: bool,
}

impl RuleBuilder {
    /// A transition.
    pub fn to(target: impl Into<String>) -> Self {
        Self::stay().and_to(target)
    }

    /// A handler: it runs its actions, and no state is left or entered.
    pub fn stay() -> Self {
        Self::default()
    }

    /// A rule that draws one of those `options` that are enabled, by [`weight`](Self::weight).
    pub fn choose(options: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self { options: options.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Gives an option its share of the chances, as an expression. By default it is 1.
    pub fn weight(self, expression: impl Into<String>) -> Self {
        Self { weight: Some(expression.into()), ..self }
    }

    /// Never draws the same option twice in a row, as `repeat: false` does.
    pub fn never_repeat(self) -> Self {
        Self { never_repeats: true, ..self }
    }

    /// Disables the rule for a time once it fires.
    pub fn cooldown(self, time: impl Into<Time>) -> Self {
        self.cooldown_expr(duration(time.into()))
    }

    /// The same, with the time as an expression in seconds.
    pub fn cooldown_expr(self, seconds: impl Into<String>) -> Self {
        Self { cooldown: Some(seconds.into()), ..self }
    }

    /// Adds a target. Several targets lie in different regions of a parallel state.
    pub fn and_to(mut self, target: impl Into<String>) -> Self {
        self.targets.push(target.into());
        self
    }

    /// Applies only while an expression is true.
    pub fn when(self, condition: impl Into<String>) -> Self {
        Self { guard: Some(condition.into()), ..self }
    }

    /// Adds an action.
    pub fn run(mut self, action: impl Into<ActionBuilder>) -> Self {
        self.actions.push(action.into());
        self
    }

    /// Makes the transition take time.
    pub fn via(self, time: impl Into<Time>) -> Self {
        Self { via: Some(duration(time.into())), ..self }
    }

    /// Makes the transition wait for a task.
    pub fn via_task(self, task: impl Into<String>) -> Self {
        Self { via: Some(task.into()), ..self }
    }

    /// Gives that task an argument, as an expression.
    pub fn with(mut self, argument: impl Into<String>, expression: impl Into<String>) -> Self {
        self.via_arguments.push((argument.into(), Yaml::Text(expression.into())));
        self
    }

    /// Stays in the rule's own state when the targets are inside it.
    pub fn internal(self) -> Self {
        Self { is_internal: true, ..self }
    }

    fn has_only_targets(&self) -> bool {
        self.entries().len() == usize::from(!self.targets.is_empty())
    }

    fn write(&self) -> Yaml {
        if self.options.is_empty() { self.entries().inline() } else { self.entries().block() }
    }

    fn entries(&self) -> Entries {
        let options = self.options.iter().map(Self::write);
        Entries::default()
            .with("if", self.guard.as_ref().map(Yaml::text))
            .with("to", Yaml::names(&self.targets))
            .with("internal", self.is_internal.then(|| Yaml::text(true)))
            .with("do", ActionBuilder::write_all(&self.actions, Yaml::inline_list))
            .with("via", self.write_via())
            .with("cooldown", self.cooldown.as_ref().map(Yaml::text))
            .with("weight", self.weight.as_ref().map(Yaml::text))
            .with("repeat", self.never_repeats.then(|| Yaml::text(false)))
            .with("choose", (!self.options.is_empty()).then(|| Yaml::block_list(options)))
    }

    fn write_via(&self) -> Option<Yaml> {
        let via = self.via.as_ref().map(Yaml::text);
        match Entries::from(&*self.via_arguments).inline_if_any() {
            Some(arguments) => Some(Entries::default().with("task", via).with("with", arguments).inline()),
            None => via,
        }
    }

    /// As an `initial` or a `default`, where a list means several targets.
    pub(super) fn write_entry(&self) -> Yaml {
        Yaml::names(&self.targets).filter(|_| self.has_only_targets()).unwrap_or_else(|| self.write())
    }

    pub(super) fn write_all<'a>(rules: impl IntoIterator<Item = &'a Self>) -> Option<Yaml> {
        match rules.into_iter().collect::<Vec<_>>()[..] {
            [] => None,
            [rule] if rule.has_only_targets() && rule.targets.len() == 1 => Yaml::names(&rule.targets),
            [rule] => Some(rule.write()),
            ref rules => Some(Yaml::block_list(rules.iter().map(|rule| rule.write()))),
        }
    }
}

impl From<&str> for RuleBuilder {
    fn from(target: &str) -> Self {
        Self::to(target)
    }
}

impl From<String> for RuleBuilder {
    fn from(target: String) -> Self {
        Self::to(target)
    }
}

/// An action. Text such as `"hp -= 1"` or `"emit creak"` converts to one.
#[derive(Clone, Debug)]
#[must_use]
pub struct ActionBuilder(Yaml);

impl ActionBuilder {
    /// Runs `actions` if an expression is true.
    pub fn when(condition: impl Into<String>, actions: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::when_else(condition, actions, Vec::<Self>::new())
    }

    /// Runs `actions` if an expression is true, and `otherwise` if it is not.
    pub fn when_else(
        condition: impl Into<String>,
        actions: impl IntoIterator<Item: Into<Self>>,
        otherwise: impl IntoIterator<Item: Into<Self>>,
    ) -> Self {
        let then: Vec<Self> = actions.into_iter().map(Into::into).collect();
        let otherwise: Vec<Self> = otherwise.into_iter().map(Into::into).collect();
        let is_nested = then.iter().chain(&otherwise).any(|action| matches!(action.0, Yaml::Map(..)));
        let arm = |arm: Vec<Self>| Yaml::one_or_many(arm.into_iter().map(|it| it.0), Yaml::inline_list);
        let branch = Entries::default()
            .with("if", Yaml::Text(condition.into()))
            .with("do", arm(then))
            .with("else", arm(otherwise));
        Self(if is_nested { branch.block() } else { branch.inline() })
    }

    pub(super) fn write_all(actions: &[Self], list: fn(Vec<Yaml>) -> Yaml) -> Option<Yaml> {
        let written = actions.iter().map(|action| action.0.clone());
        match actions {
            [Self(Yaml::Map(..))] => Some(Yaml::block_list(written)),
            _ => Yaml::one_or_many(written, list),
        }
    }
}

impl From<&str> for ActionBuilder {
    fn from(text: &str) -> Self {
        Self(Yaml::text(text))
    }
}

impl From<String> for ActionBuilder {
    fn from(text: String) -> Self {
        Self(Yaml::Text(text))
    }
}
