//! The first pass over a chart: which states there are and how they nest. Rules can then name any of them.

use rustc_hash::FxHashMap;

use super::definition::{Body, Chart, Depth, Kind, Pace, ROOT, RunsOn, State, StateId};
use super::forms::STATE;
use super::routes::Routes;
use super::using::{Scope, ScopeId, Used};
use crate::base::{Name, closest};
use crate::expr::Uses;
use crate::source::{Code, Keys, Node, Reader, Span};

/// A chart whose states have no bodies yet.
pub(super) struct Outline<'n> {
    pub(super) chart: Chart,
    /// Each state's keys, and where its name is written.
    pub(super) written: Vec<(Keys<'n>, Span)>,
    pub(super) scopes: Vec<Scope<'n>>,
    /// For each state, the scope that it is written in, and the one that it opens if it is a `chart`.
    pub(super) homes: Vec<ScopeId>,
    pub(super) opened: Vec<Option<ScopeId>>,
    pub(super) used: &'n Used,
    pub(super) used_bytes: usize,
    children: FxHashMap<(StateId, Name), StateId>,
}

impl<'n> Outline<'n> {
    pub(super) fn read(name: Name, reader: &mut Reader, keys: Keys<'n>, used: &'n Used) -> Self {
        let chart = Chart {
            name,
            uses: Uses::default(),
            payloads: Vec::new(),
            owner_events: Vec::new(),
            policies: Vec::new(),
            routes: Vec::new(),
            runs_on: RunsOn::Server,
            pace: Pace::Tick,
            queue_limit: 256,
            step_limit: 10_000,
            states: Vec::new(),
            rules: Vec::new(),
            named: FxHashMap::default(),
            memory_size: 0,
            has_always: false,
            has_tick: false,
        };
        let mut outline = Self {
            chart,
            written: Vec::new(),
            scopes: vec![Scope { chart: name, keys, state: ROOT }],
            homes: Vec::new(),
            opened: Vec::new(),
            used,
            used_bytes: 0,
            children: FxHashMap::default(),
        };
        if reader
            .required(keys, "states")
            .is_some_and(|states| states.is_empty() || states.is_map() && states.peek_entries().is_empty())
        {
            reader
                .error(
                    Code::Missing,
                    keys.span_of("states").unwrap_or_default(),
                    "a chart needs at least one state",
                )
                .hint("add one, as in `states: { idle: {} }`");
        }
        outline.add(reader, name, Span::new(keys.span().start, keys.span().start), keys, None, 0);
        outline.index_names();
        outline
    }

    fn add(
        &mut self,
        reader: &mut Reader,
        name: Name,
        span: Span,
        keys: Keys<'n>,
        parent: Option<StateId>,
        slot: usize,
    ) {
        let id = self.chart.states.len();
        let (path, depth) = match parent.map(|parent| (parent, &self.chart.states[parent])) {
            None => (name, 0),
            Some((ROOT, _)) => (name, 1),
            Some((_, parent)) => (format!("{}.{name}", parent.path).into(), parent.depth + 1),
        };
        self.homes.push(parent.map_or(0, |parent| self.opened[parent].unwrap_or(self.homes[parent])));
        let mut entries = reader.entries(keys.get("states"));
        let mut kind = read_kind(reader, keys, !entries.is_empty());
        let opened = (id != ROOT && kind == Kind::Leaf).then(|| self.open_scope(reader, id, keys)).flatten();
        if let Some(Scope { keys, .. }) = opened.map(|scope| self.scopes[scope]) {
            entries = reader.entries(keys.get("states"));
            kind = read_kind(reader, keys, !entries.is_empty());
        } else if id != ROOT && !entries.is_empty() {
            reader.forbid(keys, "chart", "gives the state its states, but it has `states` already");
        }
        if id != ROOT {
            self.chart.uses.was.extend(reader.renames(path, keys));
        }
        self.opened.push(opened);
        self.written.push((keys, span));
        self.chart.routes.push(Routes::default());
        self.chart.states.push(State {
            name,
            path,
            location: reader.locate(span),
            kind,
            parent: parent.unwrap_or(ROOT),
            depth,
            end: id + 1,
            children: Vec::new(),
            slot,
            inner_slots: slot + 1..slot + 1,
            memory: None,
            body: Body::default(),
            is_timed: false,
        });

        let (mut slots_end, mut has_history) = (slot + 1, false);
        for (key, node) in entries {
            let child_keys = reader.keys(node, &STATE);
            let Some(child_name) = reader.name(key) else { continue };
            let (child, outer) =
                (self.chart.states.len(), if id == ROOT { 0 } else { path.as_str().len() + 1 });
            if !reader.admits_state(child - 1, depth + 1, outer + child_name.as_str().len(), key.span) {
                break;
            }
            self.children.insert((id, child_name), child);
            self.add(
                reader,
                child_name,
                key.span,
                child_keys,
                Some(id),
                if kind == Kind::Parallel { slots_end } else { slot + 1 },
            );
            match self.chart.states[child].kind {
                Kind::History(_) => has_history = true,
                child_kind => {
                    if (kind, child_kind) == (Kind::Parallel, Kind::Final) {
                        reader.forbid(
                            child_keys,
                            "final",
                            "does not apply to a region; put a final state inside it",
                        );
                    }
                    slots_end = slots_end.max(self.chart.states[child].inner_slots.end);
                    self.chart.states[id].children.push(child);
                }
            }
        }

        let (end, memory) = (self.chart.states.len(), has_history.then_some(self.chart.memory_size));
        let state = &mut self.chart.states[id];
        (state.end, state.inner_slots.end, state.memory) = (end, slots_end, memory);
        self.chart.memory_size += if has_history { state.inner_slots.len() } else { 0 };
        if has_history && state.children.is_empty() {
            reader
                .error(
                    Code::Missing,
                    keys.span_of("states").unwrap_or(span),
                    "there are only history states here",
                )
                .hint("add the states that they remember");
        }
    }

    fn index_names(&mut self) {
        let Chart { states, named, .. } = &mut self.chart;
        for (id, state) in states.iter().enumerate().skip(1) {
            named.entry(state.name).or_default().push(id);
        }
        for (id, state) in states.iter().enumerate().skip(1) {
            named.entry(state.path).or_insert_with(|| vec![id]);
        }
    }

    /// Follows a name, or names joined by dots, down from `from`. A name may itself hold dots.
    pub(super) fn follow(&self, from: StateId, path: &str) -> Option<StateId> {
        let child = |name: &str| self.children.get(&(from, Name::existing(name)?)).copied();
        child(path).or_else(|| {
            path.match_indices('.').find_map(|(dot, _)| self.follow(child(&path[..dot])?, &path[dot + 1..]))
        })
    }

    /// Looks inside each of `places` in turn, and then for the only state of that name. A chart that is used as
    /// a state sees nothing outside itself, and a file's own states come before those of the charts it uses.
    pub(super) fn find(
        &self,
        reader: &mut Reader,
        node: &Node,
        places: &[StateId],
        scope: ScopeId,
    ) -> Option<StateId> {
        let name = node
            .scalar()
            .or_else(|| reader.expected("the name of a state", node))
            .and_then(|_| reader.name(node))?;
        let fence = self.scopes[scope].state;
        let places = places.iter().filter(|&&place| place == fence || self.chart.is_inside(place, fence));
        let nearby = places.filter_map(|&place| self.follow(place, name.as_str()));
        if let Some(found) = nearby.clone().find(|&found| self.homes[found] == scope) {
            return Some(found);
        }
        let named = self.chart.states_named(name);
        let named = named[named.partition_point(|&id| id <= fence)..].iter().copied();
        let (own, borrowed): (Vec<_>, Vec<_>) =
            named.take_while(|&id| self.chart.is_inside(id, fence)).partition(|&id| self.homes[id] == scope);
        if let Some(found) = { nearby }.next().filter(|_| own.is_empty()) {
            return Some(found);
        }
        match &if own.is_empty() { borrowed } else { own }[..] {
            [only] => return Some(*only),
            [] => {
                let hint = closest(name.as_str(), self.chart.state_names())
                    .map_or("name a state of this chart, or give its dotted path".into(), |name| {
                        format!("did you mean `{name}`?")
                    });
                reader
                    .error(Code::UnknownName, node.span, format!("there is no state named `{name}`"))
                    .hint(hint)
            }
            [first, second, ..] => {
                let [first, second] = [first, second].map(|&state| self.chart.states[state].path);
                reader
                    .error(Code::UnknownName, node.span, format!("several states are named `{name}`"))
                    .hint(format!("write a path, such as `{first}` or `{second}`"))
            }
        };
        None
    }
}

fn read_kind(reader: &mut Reader, keys: Keys<'_>, has_states: bool) -> Kind {
    let is_parallel = keys.read("parallel", reader, Reader::bool) == Some(true);
    let mut only = |allowed: &[&str], because: &str| {
        let others = STATE.keys.iter().filter(|key| !allowed.contains(&key.name));
        others.for_each(|key| reader.forbid(keys, key.name, because));
    };
    if keys.allows("history") {
        if let Some(history) = keys.get("history") {
            only(&["history", "default", "was"], "does not apply to a history state, which is never active");
            return Kind::History(reader.word(history).unwrap_or(Depth::Shallow));
        }
        if keys.get("final").and_then(Node::scalar).is_some_and(|word| word.eq_ignore_ascii_case("true")) {
            only(&["final", "enter", "exit", "play", "was"], "does not apply to a final state");
            return Kind::Final;
        }
        keys.read("final", reader, Reader::bool);
        reader.forbid(keys, "default", "applies only to a history state");
    }
    if is_parallel {
        reader.forbid(keys, "initial", "does not apply to a parallel state, whose states all start");
    }
    match (has_states, is_parallel) {
        (true, true) => Kind::Parallel,
        (true, false) => Kind::Compound,
        (false, _) if !keys.allows("history") => Kind::Leaf,
        (false, true) => {
            reader.forbid(keys, "parallel", "needs `states` to run side by side");
            Kind::Leaf
        }
        (false, false) => {
            reader.forbid(keys, "initial", "needs `states` to start in");
            Kind::Leaf
        }
    }
}
