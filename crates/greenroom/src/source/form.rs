//! The keys that each part of a file may have. The loader and the JSON Schemas read the same tables.

/// A map with fixed keys.
pub(crate) struct Form {
    /// What messages call it, as in "a state".
    pub(crate) name: &'static str,
    pub(crate) keys: &'static [Key],
}

#[cfg_attr(not(feature = "schema"), expect(dead_code, reason = "only schemas read shapes and docs"))]
pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) shape: Shape,
    pub(crate) doc: &'static str,
}

impl Key {
    pub(crate) const fn new(name: &'static str, shape: Shape, doc: &'static str) -> Self {
        Self { name, shape, doc }
    }
}

/// What a value looks like, for an editor.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "schema"), expect(dead_code, reason = "only schemas read shapes and docs"))]
pub(crate) enum Shape {
    Anything,
    Bool,
    Number,
    Whole,
    /// A name, an expression or an action. YAML may see a number or a bool in it.
    Text,
    Duration,
    /// A duration, or an expression in seconds. A bare number is neither.
    Length,
    Words(&'static [&'static str]),
    List(&'static Shape),
    /// One of them, or a list.
    OneOrMany(&'static Shape),
    /// A map whose keys the user chooses.
    Map(&'static Shape),
    Form(&'static Form),
    Either(&'static [Shape]),
}

impl Shape {
    pub(crate) const NAMES: Self = Self::OneOrMany(&Self::Text);
    pub(crate) const NUMBERS: Self = Self::List(&Self::Number);
}
