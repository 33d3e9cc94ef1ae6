//! The fields that an event or a task's result is declared to carry.

use super::FieldTypes;
use crate::base::{Type, Words};
use crate::source::{Code, Key, Node, Reader, Shape};

/// What [`read_field_types`] reads.
const FIELDS: Shape = Shape::Map(&Shape::Words(Type::WORDS));

pub(crate) const RESULTS: Key =
    Key::new("results", FIELDS, "The types of the task's results, which `done` reads as `event.FIELD`.");

/// The options of `send`, and what else `event.` already means.
const RESERVED_FIELDS: [&str; 7] = ["age", "queue", "expire", "handlers", "submachines", "scope", "delay"];

pub(crate) fn read_field_types(reader: &mut Reader, node: Option<&Node>) -> FieldTypes {
    let entries = reader.entries(node);
    read_fields(reader, entries)
}

/// The same, from some of a map's entries.
pub(crate) fn read_fields<'n>(
    reader: &mut Reader,
    entries: impl IntoIterator<Item = &'n (Node, Node)>,
) -> FieldTypes {
    let mut fields = FieldTypes::new();
    for (key, node) in entries {
        let Some(name) = reader.name(key) else { continue };
        if RESERVED_FIELDS.contains(&name.as_str()) {
            reader
                .error(Code::BadValue, key.span, format!("`{name}` cannot be the name of a field"))
                .hint(format!("{} mean something else", RESERVED_FIELDS.join(", ")));
        }
        fields.push((name, reader.word(node).unwrap_or(Type::Int)));
    }
    fields
}
