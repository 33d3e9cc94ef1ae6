//! States and transitions.

use greenroom::{ChartBuilder, RuleBuilder, StateBuilder};
use roxmltree::Node;

use super::Translator;
use super::document::{children, children_named, tag};
use super::outline::{STATES, is_inside};

/// Adds what is inside an element to a builder. A chart and a state take the same calls.
macro_rules! with_contents {
    ($translator:ident, $builder:expr, $node:ident) => {{
        let mut builder = $builder;
        if let Some(initial) = $translator.initial($node) {
            builder = builder.initial(initial);
        }
        for child in children($node) {
            builder = match tag(child) {
                "onentry" => $translator.actions(child).into_iter().fold(builder, |to, it| to.enter(it)),
                "onexit" => $translator.actions(child).into_iter().fold(builder, |to, it| to.exit(it)),
                "transition" => match ($translator.transition(child, $node), $translator.events(child)) {
                    (rule, events) if events.is_empty() => builder.always(rule),
                    (rule, events) => events.into_iter().fold(builder, |to, it| to.on(it, rule.clone())),
                },
                name if STATES.contains(&name) => builder.state($translator.state(child)),
                _ => builder,
            };
        }
        builder
    }};
}

impl<'a> Translator<'a> {
    pub(super) fn chart(&mut self, chart: ChartBuilder, root: Node<'a, 'a>) -> ChartBuilder {
        if first_state(root).is_none() {
            self.remarks.refuse(root, "the document has no states");
        }
        with_contents!(self, self.declare_data(chart), root)
    }

    fn state(&mut self, node: Node<'a, 'a>) -> StateBuilder {
        let name = self.outline.name(node);
        let state = match tag(node) {
            "history" => return self.history(name, node),
            "final" => self.final_state(name, node),
            "parallel" if first_state(node).is_some() => StateBuilder::new(name).parallel(),
            _ => StateBuilder::new(name),
        };
        with_contents!(self, state, node)
    }

    fn final_state(&mut self, name: String, node: Node<'a, 'a>) -> StateBuilder {
        if node.parent().is_some_and(|parent| tag(parent) == "scxml")
            && let Some(exit) = children_named(node, "onexit").next()
        {
            self.remarks
                .note(exit, "a finished machine stays in its final state, so this runs when it is stopped");
        }
        StateBuilder::final_state(name)
    }

    fn history(&mut self, name: String, node: Node<'a, 'a>) -> StateBuilder {
        let history = match self.choice(node, "type", ["shallow", "deep"]) {
            "deep" => StateBuilder::deep_history(name),
            _ => StateBuilder::shallow_history(name),
        };
        match self.default_transition(node) {
            Some(rule) => history.default_to(rule),
            None => history,
        }
    }

    fn initial(&mut self, node: Node<'a, 'a>) -> Option<RuleBuilder> {
        let mut elements = children_named(node, "initial");
        let has_attribute = node.attribute("initial").is_some_and(|ids| !ids.trim().is_empty());
        let element = if has_attribute { None } else { elements.next() };
        for extra in elements {
            self.remarks.refuse(extra, "the initial state is given twice");
        }
        if has_attribute {
            Some(self.rule_into(node, node, "initial"))
        } else if let Some(element) = element {
            if children(element).next().is_none() {
                self.remarks.refuse(element, "`<initial>` needs a `<transition>`");
            }
            self.default_transition(element)
        } else {
            let first = first_state(node).filter(|_| tag(node) != "parallel")?;
            Some(RuleBuilder::to(self.outline.name(first)))
        }
    }

    /// The one transition of an `<initial>` or a `<history>`.
    fn default_transition(&mut self, holder: Node<'a, 'a>) -> Option<RuleBuilder> {
        let mut transitions = children(holder);
        let (node, name) = (transitions.next()?, tag(holder));
        for extra in transitions {
            self.remarks.refuse(extra, format!("`<{name}>` takes one transition"));
        }
        for attribute in ["event", "cond"].into_iter().filter(|&attribute| node.has_attribute(attribute)) {
            let message = format!("the transition of `<{name}>` cannot have `{attribute}`");
            self.remarks.refuse_attribute(node, attribute, message);
        }
        self.remarks.required(node, "target");
        let rule = self.rule_into(holder.parent()?, node, "target");
        Some(self.actions(node).into_iter().fold(rule, RuleBuilder::run))
    }

    /// A rule whose targets must lie inside `state`.
    fn rule_into(&mut self, state: Node, node: Node, attribute: &str) -> RuleBuilder {
        let targets = self.outline.targets(node, attribute, &mut self.remarks);
        for &outside in targets.iter().filter(|&&target| !is_inside(target, state)) {
            let [outside, state] = [self.outline.name(outside), self.outline.name(state)];
            self.remarks.refuse_attribute(node, attribute, format!("`{outside}` is not inside `{state}`"));
        }
        self.rule_to(&targets)
    }

    fn rule_to(&self, targets: &[Node]) -> RuleBuilder {
        targets.iter().fold(RuleBuilder::stay(), |rule, &target| rule.and_to(self.outline.name(target)))
    }

    fn transition(&mut self, node: Node<'a, 'a>, source: Node) -> RuleBuilder {
        let targets = self.outline.targets(node, "target", &mut self.remarks);
        let mut rule = self.rule_to(&targets);
        if node.attribute("cond").is_some_and(|text| !text.trim().is_empty()) {
            rule = rule.when(self.condition(node).unwrap_or_default());
        }
        // Anywhere else, SCXML treats an internal transition as an external one.
        let can_be_internal =
            tag(source) == "state" && !targets.is_empty() && targets.iter().all(|&to| is_inside(to, source));
        if self.choice(node, "type", ["external", "internal"]) == "internal" && can_be_internal {
            rule = rule.internal();
        }
        self.actions(node).into_iter().fold(rule, RuleBuilder::run)
    }

    /// A transition's event descriptors. A rule for `hit` takes `hit.fire` already, so `hit.*` is `hit`.
    fn events(&mut self, node: Node<'a, 'a>) -> Vec<&'a str> {
        let descriptors = node.attribute("event").unwrap_or_default().split_whitespace();
        let mut events: Vec<&str> = descriptors
            .map(|descriptor| {
                descriptor.strip_suffix(".*").or(descriptor.strip_suffix('.')).unwrap_or(descriptor)
            })
            .map(|event| if event.is_empty() { "*" } else { event })
            .collect();
        events.dedup();
        for &event in &events {
            if event != "*" && event.contains('*') {
                let message = format!("in `{event}`, a `*` must stand alone or come last, after a dot");
                self.remarks.refuse_attribute(node, "event", message);
            } else if event.split('.').next() == Some("error") {
                self.remarks
                    .note(node, format!("a machine raises no errors, so `{event}` comes only if it is sent"));
            }
        }
        events
    }

    /// An attribute that is one of two words. The first is the default.
    fn choice(&mut self, node: Node<'a, 'a>, attribute: &str, [usual, other]: [&'a str; 2]) -> &'a str {
        let word = node.attribute(attribute).unwrap_or(usual);
        if word != usual && word != other {
            let message = format!("`{attribute}` is `{usual}` or `{other}`, not `{word}`");
            self.remarks.refuse_attribute(node, attribute, message);
        }
        word
    }
}

fn first_state<'a>(node: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    children(node).find(|&child| matches!(tag(child), "state" | "parallel" | "final"))
}
