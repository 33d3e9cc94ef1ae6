//! Definition files as text: decoding, a spanned tree of YAML, typed reading, and diagnostics.

mod diagnostic;
mod file;
mod form;
mod reader;
mod scalars;
#[cfg(feature = "schema")]
mod schema;
mod syntax_errors;
mod tree;

pub(crate) use diagnostic::Code;
pub use diagnostic::{Diagnostic, Diagnostics, Severity, printable};
pub(crate) use file::{MAX_FILE_BYTES, Site, SourceFile, Span};
pub(crate) use form::{Form, Key, Shape};
pub(crate) use reader::{Keys, MAX_NAME_BYTES, Mention, Reader};
pub(crate) use scalars::{SMART_QUOTES, has_decimal_comma, parse_duration, parse_number};
#[cfg(feature = "schema")]
pub(crate) use schema::json_schema;
pub(crate) use tree::{Node, NodeKind};
