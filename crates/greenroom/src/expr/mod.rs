//! Expressions and actions: typed and compiled at load, and run without allocating.

mod across;
mod action;
mod action_syntax;
mod arithmetic;
mod context;
mod cursor;
mod declaration;
mod enums;
mod errand;
mod eval;
mod glance;
mod length;
mod lifecycle_syntax;
mod mistake;
mod motions;
mod options;
mod params;
mod parse;
mod payload;
mod stimuli;
#[cfg(feature = "graph")]
mod summary;
mod term;
mod typing;
mod uses;
mod work;

pub(crate) use action::{Actions, Arguments};
pub(crate) use arithmetic::assigned;
pub(crate) use context::{ACTIONS, Context, FieldTypes};
pub(crate) use cursor::{Cursor, Word};
pub(crate) use declaration::{Declared, PARAMS, VARS, read_declaration, read_value};
pub(crate) use enums::Spelt;
pub(crate) use eval::Frame;
pub(crate) use length::Length;
pub(crate) use mistake::Mistake;
pub(crate) use motions::{PLAY, Played};
pub(crate) use options::{read_event_option, read_request_option, request_with};
pub(crate) use params::Params;
pub(crate) use parse::{Lookup, Scope};
pub(crate) use payload::{Payloads, RESULTS, read_field_types, read_fields};
pub(crate) use stimuli::stimulus_option;
pub(crate) use term::{Expr, Quantifier, Term};
pub(crate) use uses::{Given, Requested, Sent, Uses};
pub(crate) use work::{WITH, WORK, WorkDef};
