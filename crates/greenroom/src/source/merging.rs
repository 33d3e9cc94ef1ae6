//! What `extends` means, which is the same for every kind of file.
//!
//! Maps merge key by key, and so do lists of named things. Anything else is replaced whole, and a key that is
//! left empty is removed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{EXTENDS, Node, NodeKind, parse_duration, parse_number};

/// The lists of names at the top of a file that add up.
const SETS: [&str; 3] = ["charts", "tags", "triggers"];

pub(super) fn extend(base: Node, mut heir: Node) -> Node {
    if let NodeKind::Map(entries) = &mut heir.kind {
        entries.retain(|(key, _)| key.scalar() != Some(EXTENDS.name));
    }
    merge_maps(base, heir, |key, base, heir| match key {
        "vars" | "params" if base.is_map() && heir.is_map() => {
            merge_maps(base, heir, |_, base, heir| merge_variable(base, heir))
        }
        "triggers" if base.is_map() != heir.is_map() && !heir.is_empty() => {
            merge_maps(as_map(base), as_map(heir), merge)
        }
        _ if SETS.contains(&key) && !base.is_map() && !heir.is_map() => unite(base, heir),
        _ => merge(key, base, heir),
    })
}

/// A list of names, as a map of each to no settings.
fn as_map(node: Node) -> Node {
    let entries = |item: &Node| match item.is_map() {
        true => item.peek_entries().to_vec(),
        false => vec![(item.clone(), Node { kind: NodeKind::Map(Vec::new()), span: item.span })],
    };
    Node { kind: NodeKind::Map(node.one_or_many().iter().flat_map(entries).collect()), span: node.span }
}

fn merge(key: &str, base: Node, heir: Node) -> Node {
    let is_named = |node: &Node| {
        !node.one_or_many().is_empty() && node.one_or_many().iter().all(|item| name_of(item).is_some())
    };
    let is_list = |node: &Node| matches!(node.kind, NodeKind::List(_));
    // Half of one rule and half of another would be neither.
    let replaces_rule =
        key != "states" && is_rule(&base) && (is_rule(&heir) || heir.peek_entries().is_empty());
    if (is_list(&base) || is_list(&heir)) && is_named(&base) && is_named(&heir) {
        merge_named(base, heir)
    } else if base.is_map() && heir.is_map() && !replaces_rule {
        merge_maps(base, heir, merge)
    } else {
        heir
    }
}

fn is_rule(node: &Node) -> bool {
    let is_of_handler =
        |(key, _): &(Node, Node)| matches!(key.scalar(), Some("if" | "do" | "else" | "cooldown"));
    node.peek("to").or(node.peek("choose")).is_some()
        || node.peek("do").is_some() && node.peek_entries().iter().all(is_of_handler)
}

fn name_of(item: &Node) -> Option<&str> {
    item.peek("name")?.scalar()
}

/// The base's keys keep their places, so its first state is still the first.
fn merge_maps(base: Node, heir: Node, merge_values: fn(&str, Node, Node) -> Node) -> Node {
    let text = |key: &Node| key.scalar().unwrap_or_default().to_owned();
    let into_entries = |node: Node| if let NodeKind::Map(entries) = node.kind { entries } else { Vec::new() };
    let span = heir.span;
    let mut entries: Vec<Option<(Node, Node)>> = into_entries(base).into_iter().map(Some).collect();
    let places: FxHashMap<String, usize> =
        entries.iter().flatten().map(|(key, _)| text(key)).zip(0..).collect();
    for (key, value) in into_entries(heir) {
        let name = text(&key);
        match places.get(&name).map(|&place| &mut entries[place]) {
            Some(entry) => {
                let inherited = entry.take().filter(|_| !value.is_empty());
                *entry = inherited.map(|(_, inherited)| (key, merge_values(&name, inherited, value)));
            }
            None => entries.push(Some((key, value))),
        }
    }
    Node { span, kind: NodeKind::Map(entries.into_iter().flatten().collect()) }
}

fn merge_named(base: Node, heir: Node) -> Node {
    let mut items = base.one_or_many().to_vec();
    let mut places: FxHashMap<_, _> = base.one_or_many().iter().map(name_of).zip(0..).collect();
    for item in heir.one_or_many() {
        match places.remove(&name_of(item)) {
            Some(place) => items[place] = merge_maps(items[place].clone(), item.clone(), merge),
            None => items.push(item.clone()),
        }
    }
    Node { span: heir.span, kind: NodeKind::List(items) }
}

fn unite(base: Node, heir: Node) -> Node {
    let inherited: FxHashSet<&str> = base.one_or_many().iter().filter_map(Node::scalar).collect();
    let added =
        heir.one_or_many().iter().filter(|item| item.scalar().is_none_or(|it| !inherited.contains(it)));
    Node { span: heir.span, kind: NodeKind::List(base.one_or_many().iter().chain(added).cloned().collect()) }
}

/// A new value leaves the rest of a declaration as it was, and a float stays a float.
fn merge_variable(base: Node, heir: Node) -> Node {
    let in_long_form = |node: Node| {
        let key = Node { span: node.span, kind: NodeKind::Scalar { text: "value".into(), quoted: false } };
        if node.is_map() { node } else { Node { span: node.span, kind: NodeKind::Map(vec![(key, node)]) } }
    };
    let keeps_type = heir.peek("type").is_none();
    let merge_values: fn(&str, Node, Node) -> Node = if keeps_type { keep_float } else { |_, _, heir| heir };
    merge_maps(in_long_form(base), in_long_form(heir), merge_values)
}

fn keep_float(_: &str, base: Node, mut heir: Node) -> Node {
    let is_int = |text: &str| text.parse::<i64>().is_ok();
    let is_float =
        |text: &str| !is_int(text) && (parse_number(text).is_some() || parse_duration(text).is_ok());
    if let NodeKind::Scalar { text, quoted: false } = &mut heir.kind
        && is_int(text)
        && base.scalar().is_some_and(is_float)
    {
        text.push_str(".0");
    }
    heir
}
