//! Values that an experience carries for the game.

use crate::base::Name;
use crate::source::{Node, NodeKind, parse_number};

/// A tree of plain values, as written under `data`, `payload` or `metadata`. The game gives it meaning.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// Nothing, `~` or `null`.
    #[default]
    Nothing,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// Anything in quotes, and any other word.
    Text(String),
    /// A list.
    List(Vec<Data>),
    /// A map, in the file's order.
    Map(Vec<(Name, Data)>),
}

impl Data {
    /// The value under a map's key.
    pub fn get(&self, key: &str) -> Option<&Data> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// The value, if it is true or false.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is a whole number.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is any number.
    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Int(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if it is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(super) fn from_node(node: &Node) -> Self {
        match &node.kind {
            NodeKind::Empty | NodeKind::Broken => Self::Nothing,
            NodeKind::Scalar { text, quoted: true } => Self::Text(text.clone()),
            NodeKind::Scalar { text, quoted: false } => Self::from_word(text),
            NodeKind::List(items) => Self::List(items.iter().map(Self::from_node).collect()),
            NodeKind::Map(entries) => Self::from_entries(entries),
        }
    }

    pub(super) fn from_entries(entries: &[(Node, Node)]) -> Self {
        let entry = |(key, value): &(Node, Node)| Some((key.scalar()?.into(), Self::from_node(value)));
        Self::Map(entries.iter().filter_map(entry).collect())
    }

    pub(super) fn has_entries(&self) -> bool {
        matches!(self, Self::Map(entries) if !entries.is_empty())
    }

    fn from_word(text: &str) -> Self {
        match (text, text.parse(), parse_number(text)) {
            ("true" | "True" | "TRUE", ..) => Self::Bool(true),
            ("false" | "False" | "FALSE", ..) => Self::Bool(false),
            (_, Ok(int), _) => Self::Int(int),
            (_, _, Some(float)) => Self::Float(float),
            _ => Self::Text(text.into()),
        }
    }
}
