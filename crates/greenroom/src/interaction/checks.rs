//! Warnings about an object that loads, but probably does not do what was meant.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Action, ObjectDef, Rule, describe_state};
use crate::base::{Choices, Name, closest, hidden};
use crate::expr::Actions;
use crate::source::{Code, Keys, Node, Reader, Span};

type State = Option<Name>;

/// What the file says is deliberate.
pub(super) struct Intentions {
    finals: FxHashSet<State>,
    externals: FxHashSet<State>,
}

impl Intentions {
    pub(super) fn read(reader: &mut Reader, keys: Keys<'_>) -> Self {
        let mut states = |key| keys.each(key).iter().filter_map(|node| reader.tag(node)).collect();
        Self { finals: states("final"), externals: states("external") }
    }
}

pub(super) fn mentioned_states(object: &ObjectDef, meant: &Intentions) -> Choices {
    let actions = object.sides.iter().flat_map(|side| &side.actions);
    let of_actions = actions.flat_map(|action| [action.state, action.then.flatten()]);
    let of_rules = object.rules.iter().flat_map(|rule| rule.states.iter().copied().chain(rule.then));
    let listed = meant.finals.iter().chain(&meant.externals).copied();
    let words =
        object.uses.words.iter().filter(|it| it.is_own && it.is_assigned && it.var == hidden::object_state());
    let mut states = Vec::from_iter(of_actions.chain(of_rules).chain(listed).flatten());
    states.extend(words.map(|it| it.word.name).chain(object.states.words().iter().copied()));
    states.sort_unstable();
    states.into_iter().collect()
}

/// A way from one state to another: an action that can be chosen, or a rule for one of its states.
struct Way {
    /// `None` for a rule that is for every state.
    from: Option<State>,
    then: Option<State>,
    /// Whether it may assign the state, to anything at all.
    sets_state: bool,
    /// Whether it may leave the object somewhere other than its `then`.
    escapes: bool,
    noun: &'static str,
    from_span: Span,
    then_span: Span,
}

impl Way {
    fn new(
        noun: &'static str,
        node: &Node,
        from: Option<State>,
        then: Option<State>,
        lists: &[&Actions],
    ) -> Self {
        let sets_state = lists.iter().any(|list| list.may_assign(hidden::object_state()));
        let escapes = sets_state || lists.iter().any(|list| list.may_despawn_self());
        let from_span = node.peek("state").unwrap_or(node).span;
        let then_span = node.peek("then").or(node.peek("to")).unwrap_or(node).span;
        Self { from, then, sets_state, escapes, noun, from_span, then_span }
    }

    fn of_action(action: &Action, node: &Node) -> Self {
        let lists = [&action.on_enter, &action.on_exit, &action.on_finish];
        Self::new("action", node, Some(action.state), action.then, &lists)
    }

    fn of_rule(rule: &Rule, node: &Node) -> impl Iterator<Item = Self> {
        let states = rule.states.iter().copied().map(Some).chain(rule.states.is_empty().then_some(None));
        states.map(move |from| Self::new("rule", node, from, rule.then, &[&rule.actions]))
    }

    fn leaves(&self, state: State) -> bool {
        self.escapes || self.then.is_some_and(|then| then != state)
    }
}

/// The file has no errors, so its sides, actions and rules are those of `object`, one for one.
pub(super) fn check(
    reader: &mut Reader,
    keys: Keys<'_>,
    object: &ObjectDef,
    start: State,
    meant: &Intentions,
) {
    let mut ways = warn_of_hidden(reader, keys, object);
    let rules =
        keys.get("on").map_or(&[][..], Node::peek_entries).iter().flat_map(|(_, it)| it.one_or_many());
    ways.extend(object.rules.iter().zip(rules).flat_map(|(rule, node)| Way::of_rule(rule, node)));
    if ways.is_empty() {
        reader
            .error(Code::DeadEnd, keys.span(), "this object has no actions, so it can never be used")
            .hint("add `sides: [{ actions: [{ task: … }] }]`");
        return;
    }
    let reachable = reachable_states(&ways, start, meant);
    warn_of_unreachable(reader, &ways, &reachable);

    let start_span = keys.get("state").map_or(keys.span(), |node| node.span);
    let is_stuck_at_start = ways.iter().all(|way| way.from.is_some_and(|from| from != start));
    let entries = ways.iter().filter_map(|way| {
        let then = way.then.filter(|_| way.then != way.from)?;
        (way.from.is_none_or(|from| reachable.contains(&from)) && !way.escapes)
            .then_some((then, way.then_span))
    });
    let entries = is_stuck_at_start.then_some((start, start_span)).into_iter().chain(entries);
    warn_of_dead_ends(reader, &ways, entries, meant);
}

/// Gives the actions that are not hidden.
fn warn_of_hidden(reader: &mut Reader, keys: Keys<'_>, object: &ObjectDef) -> Vec<Way> {
    let mut earlier: FxHashMap<(State, Name), Vec<_>> = FxHashMap::default();
    let mut visible = Vec::new();
    for (side, node) in object.sides.iter().zip(keys.each("sides")) {
        let nodes = node.peek("actions").map_or(&[][..], |actions| actions.one_or_many());
        for (action, node) in side.actions.iter().zip(nodes) {
            let rivals = earlier.entry((action.state, action.verb)).or_default();
            if let Some(&(_, first)) = rivals.iter().find(|(sector, _)| side.sector.is_within(*sector)) {
                let (first, state) = (reader.site(first), describe_state(action.state));
                reader
                    .error(Code::HiddenRule, node.span, format!("this action for {state} never runs"))
                    .see(first, "this one always comes first")
                    .hint("remove one, or give it another `state` or `verb`, or put the narrower side first");
            } else {
                rivals.push((side.sector, node.span));
                visible.push(Way::of_action(action, node));
            }
        }
    }
    visible
}

fn reachable_states(ways: &[Way], start: State, meant: &Intentions) -> FxHashSet<State> {
    let mut by_state: FxHashMap<Option<State>, Vec<&Way>> = FxHashMap::default();
    for way in ways {
        by_state.entry(way.from).or_default().push(way);
    }
    let mut reached = FxHashSet::default();
    let mut pending = Vec::from_iter(meant.externals.iter().copied().chain([start]));
    while let Some(state) = pending.pop() {
        reached.insert(state);
        for way in [None, Some(state)].map(|from| by_state.remove(&from)).into_iter().flatten().flatten() {
            pending.extend(way.then);
            // An expression could give any state.
            if way.sets_state {
                let rest = by_state.drain().flat_map(|(_, ways)| ways);
                pending.extend(rest.flat_map(|way| [way.from, way.then]).flatten());
            }
        }
    }
    reached
}

fn warn_of_unreachable(reader: &mut Reader, ways: &[Way], reachable: &FxHashSet<State>) {
    let mut names: Vec<Name> = reachable.iter().flatten().copied().collect();
    names.sort_unstable();
    let mut reported = FxHashSet::default();
    for &Way { from, from_span, noun, .. } in ways {
        let Some(state) = from.filter(|state| !reachable.contains(state) && reported.insert(*state)) else {
            continue;
        };
        let message =
            format!("nothing here puts the object in {}, so this {noun} never runs", describe_state(state));
        let hint = match state.map(|name| (name, closest(name.as_str(), &names))) {
            Some((_, Some(likely))) => format!("did you mean `{likely}`?"),
            Some((name, None)) => format!("if a chart or the game sets it, write `external: {name}`"),
            None => "an action with no `state` is for the empty state only; give it one".into(),
        };
        reader.error(Code::Unreachable, from_span, message).hint(hint);
    }
}

/// `entries` are the ways into states. An object that only ever has one state, and can be used in it, has none.
fn warn_of_dead_ends(
    reader: &mut Reader,
    ways: &[Way],
    entries: impl Iterator<Item = (State, Span)>,
    meant: &Intentions,
) {
    let with_exits = ways.iter().filter_map(|way| way.from.filter(|&from| way.leaves(from)));
    let mut settled: FxHashSet<State> = with_exits.chain(&meant.finals | &meant.externals).collect();
    let from_anywhere = Vec::from_iter(ways.iter().filter(|way| way.from.is_none()));
    let mut has_no_exit = |state| settled.insert(state) && !from_anywhere.iter().any(|way| way.leaves(state));
    for (state, span) in entries.filter(|&(state, _)| has_no_exit(state)) {
        let word = state.map_or("none", Name::as_str);
        reader
            .error(Code::DeadEnd, span, format!("there is no way out of {}", describe_state(state)))
            .note("that is right for something used once, such as a key that has been taken")
            .hint(format!(
                "if it is meant, write `final: {word}`; if not, add an action for it with a `then`"
            ));
    }
}
