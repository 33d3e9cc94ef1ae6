//! Warnings about an object that loads, but probably does not do what was meant.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Action, ObjectDef, describe_state};
use crate::base::{Name, closest, hidden};
use crate::source::{Code, Keys, Reader, Span};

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

/// An action that can be chosen, and where its states are written.
struct Written<'d> {
    action: &'d Action,
    state: Span,
    then: Span,
}

/// The file has no errors, so its sides and actions are those of `object`, one for one.
pub(super) fn check(
    reader: &mut Reader,
    keys: Keys<'_>,
    object: &ObjectDef,
    start: State,
    meant: &Intentions,
) {
    let actions = warn_of_hidden(reader, keys, object);
    if actions.is_empty() {
        reader
            .error(Code::DeadEnd, keys.span(), "this object has no actions, so it can never be used")
            .hint("add `sides: [{ actions: [{ task: … }] }]`");
        return;
    }
    let reachable = reachable_states(&actions, start, meant);
    warn_of_unreachable(reader, &actions, &reachable);

    let start_span = keys.get("state").map_or(keys.span(), |node| node.span);
    let is_stuck_at_start = actions.iter().all(|written| written.action.state != start);
    let entries = actions.iter().filter_map(|&Written { action, then: span, .. }| {
        let then = action.then.filter(|&then| then != action.state)?;
        (reachable.contains(&action.state) && !escapes(action)).then_some((then, span))
    });
    let entries = is_stuck_at_start.then_some((start, start_span)).into_iter().chain(entries);
    warn_of_dead_ends(reader, &actions, entries, meant);
}

/// Gives the actions that are not hidden.
fn warn_of_hidden<'d>(reader: &mut Reader, keys: Keys<'_>, object: &'d ObjectDef) -> Vec<Written<'d>> {
    let mut earlier: FxHashMap<State, Vec<_>> = FxHashMap::default();
    let mut visible = Vec::new();
    for (side, node) in object.sides.iter().zip(keys.each("sides")) {
        let nodes = node.peek("actions").map_or(&[][..], |actions| actions.one_or_many());
        for (action, node) in side.actions.iter().zip(nodes) {
            let span_of = |key| node.peek(key).unwrap_or(node).span;
            let rivals = earlier.entry(action.state).or_default();
            if let Some(&(_, first)) = rivals.iter().find(|(sector, _)| side.sector.is_within(*sector)) {
                let (first, state) = (reader.site(first), describe_state(action.state));
                reader
                    .error(Code::HiddenRule, node.span, format!("this action for {state} never runs"))
                    .see(first, "this one always comes first")
                    .hint("remove one, or give it another `state`, or put the narrower side first");
            } else {
                rivals.push((side.sector, node.span));
                visible.push(Written { action, state: span_of("state"), then: span_of("then") });
            }
        }
    }
    visible
}

fn sets_state(action: &Action) -> bool {
    action.on_finish.may_assign(hidden::object_state())
}

/// Whether the action's `do` may leave the object somewhere other than its `then`.
fn escapes(action: &Action) -> bool {
    sets_state(action) || action.on_finish.may_despawn_self()
}

fn reachable_states(actions: &[Written<'_>], start: State, meant: &Intentions) -> FxHashSet<State> {
    let mut by_state: FxHashMap<State, Vec<&Action>> = FxHashMap::default();
    for written in actions {
        by_state.entry(written.action.state).or_default().push(written.action);
    }
    let mut reached = FxHashSet::default();
    let mut pending = Vec::from_iter(meant.externals.iter().copied().chain([start]));
    while let Some(state) = pending.pop() {
        reached.insert(state);
        for action in by_state.remove(&state).unwrap_or_default() {
            pending.extend(action.then);
            // An expression could give any state.
            if sets_state(action) {
                pending.extend(by_state.drain().flat_map(|(state, actions)| {
                    actions.into_iter().filter_map(|action| action.then).chain([state])
                }));
            }
        }
    }
    reached
}

fn warn_of_unreachable(reader: &mut Reader, actions: &[Written<'_>], reachable: &FxHashSet<State>) {
    let mut names: Vec<Name> = reachable.iter().flatten().copied().collect();
    names.sort_unstable();
    let mut reported = FxHashSet::default();
    for &Written { action: &Action { state, .. }, state: span, .. } in actions {
        if reachable.contains(&state) || !reported.insert(state) {
            continue;
        }
        let message =
            format!("nothing here puts the object in {}, so this action never runs", describe_state(state));
        let hint = match state.map(|name| (name, closest(name.as_str(), &names))) {
            Some((_, Some(likely))) => format!("did you mean `{likely}`?"),
            Some((name, None)) => format!("if a chart or the game sets it, write `external: {name}`"),
            None => "an action with no `state` is for the empty state only; give it one".into(),
        };
        reader.error(Code::Unreachable, span, message).hint(hint);
    }
}

/// `entries` are the ways into states. An object that only ever has one state, and can be used in it, has none.
fn warn_of_dead_ends(
    reader: &mut Reader,
    actions: &[Written<'_>],
    entries: impl Iterator<Item = (State, Span)>,
    meant: &Intentions,
) {
    let leaves = |action: &&Action| escapes(action) || action.then.is_some_and(|then| then != action.state);
    let with_exits = actions.iter().map(|written| written.action).filter(leaves).map(|action| action.state);
    let mut settled: FxHashSet<State> = with_exits.chain(&meant.finals | &meant.externals).collect();
    for (state, span) in entries.filter(|(state, _)| settled.insert(*state)) {
        let word = state.map_or("none", Name::as_str);
        reader
            .error(Code::DeadEnd, span, format!("there is no way out of {}", describe_state(state)))
            .note("that is right for something used once, such as a key that has been taken")
            .hint(format!(
                "if it is meant, write `final: {word}`; if not, add an action for it with a `then`"
            ));
    }
}
