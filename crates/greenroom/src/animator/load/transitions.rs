//! Reads transitions, and the routes into and out of machines.

use super::Loader;
use super::forms::{ROUTE, TRANSITION};
use super::outline::Outline;
use crate::animator::definition::{BlendLength, Route, Transition};
use crate::base::Time;
use crate::expr::Expr;
use crate::source::{Form, Keys, Node, Reader, has_decimal_comma, parse_number};

/// Where a list is written.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub(super) outline: &'a Outline<'a>,
    /// The machine whose states are its siblings.
    pub(super) machine: usize,
    /// As in "transition from `idle`".
    pub(super) described: &'a str,
}

impl Loader<'_> {
    pub(super) fn routes(&mut self, nodes: &[Node], origin: Origin<'_>) -> Box<[Route]> {
        self.list(nodes, &ROUTE, origin).into_iter().filter_map(|(_, route)| route).collect()
    }

    pub(super) fn transitions(&mut self, nodes: &[Node], origin: Origin<'_>) -> Box<[Transition]> {
        let list = self.list(nodes, &TRANSITION, origin);
        list.into_iter().filter_map(|(keys, route)| transition(self.reader, keys, route)).collect()
    }

    fn list<'n>(
        &mut self,
        nodes: &'n [Node],
        form: &'static Form,
        origin: Origin<'_>,
    ) -> Vec<(Keys<'n>, Option<Route>)> {
        let mut read = |node| {
            let keys = self.reader.keys(node, form);
            let [mute, solo] =
                ["mute", "solo"].map(|key| keys.read(key, self.reader, Reader::bool) == Some(true));
            (keys, mute, solo)
        };
        let items: Vec<_> = nodes.iter().map(&mut read).collect();
        let has_solo = items.iter().any(|&(_, _, solo)| solo);
        items
            .into_iter()
            .map(|(keys, mute, solo)| (keys, self.route(keys, mute || has_solo && !solo, origin)))
            .collect()
    }

    fn route(&mut self, keys: Keys<'_>, is_muted: bool, origin: Origin<'_>) -> Option<Route> {
        let reader = &mut *self.reader;
        let to =
            reader.required(keys, "to").and_then(|node| origin.outline.find(reader, node, origin.machine));
        let condition = keys.get("if").and_then(|node| self.context.guard(reader, node));
        let (to, location) = (to?, reader.locate(keys.span()));
        let label = origin.outline.label(to);
        if !is_muted {
            self.context.uses.landmarks.push((location, format!("{} to `{label}`", origin.described)));
        }
        let consumes =
            condition.iter().flat_map(Expr::vars).filter(|var| self.trigger_vars.contains(var)).collect();
        Some(Route { to, label, condition, consumes, is_muted, location, span: keys.span() })
    }
}

fn transition(reader: &mut Reader, keys: Keys<'_>, route: Option<Route>) -> Option<Transition> {
    Some(Transition {
        exit_time: keys.read("exit_time", reader, |reader, node| reader.number_in(node, 0.0..=f64::MAX)),
        blend: keys.read("blend", reader, read_blend).unwrap_or(BlendLength::Fixed(Time::ZERO)),
        is_inertial: keys.read("inertial", reader, Reader::bool).unwrap_or(false),
        offset: keys.read("offset", reader, |reader, node| reader.number_in(node, 0.0..=1.0)).unwrap_or(0.0),
        interrupt: keys.read("interrupt", reader, Reader::word).unwrap_or_default(),
        ordered: keys.read("ordered", reader, Reader::bool).unwrap_or(true),
        to_self: keys.read("to_self", reader, Reader::bool).unwrap_or(false),
        // Last, so that a bad destination does not hide the other mistakes.
        route: route?,
    })
}

/// A duration, or a percentage of some length.
pub(super) fn read_blend(reader: &mut Reader, node: &Node) -> Option<BlendLength> {
    let Some(digits) = node.scalar().and_then(|text| text.strip_suffix('%')) else {
        return reader.duration(node).map(BlendLength::Fixed);
    };
    if has_decimal_comma(digits) {
        reader.decimal_comma(node.span);
        return None;
    }
    match parse_number(digits.trim()) {
        Some(percent) if percent >= 0.0 => Some(BlendLength::Fraction(percent / 100.0)),
        _ => reader.expected("a percentage of at least 0, such as `25%`", node),
    }
}
