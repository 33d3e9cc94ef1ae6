//! JSON Schemas of the file formats.

use crate::library::{ACTOR, FileKind};
use crate::source::json_schema;
use crate::{animator, brain, chart, experience, interaction, scenario};

impl FileKind {
    /// A JSON Schema for editors, made from the same tables of keys that the loader reads.
    pub fn schema(self) -> String {
        let form = match self {
            Self::Chart => &chart::FORM,
            Self::Brain => &brain::FORM,
            Self::Animator => &animator::FORM,
            Self::Object => &interaction::FORM,
            Self::Experience => &experience::FORM,
            Self::Actor => &ACTOR,
            Self::Scenario => &scenario::FORM,
        };
        json_schema(&format!("Greenroom {self}"), form)
    }
}
