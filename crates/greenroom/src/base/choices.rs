//! The words of an enum.

use std::fmt;
use std::sync::Arc;

use super::{Error, Name, Value, closest};

/// The only words that a variable may hold. To the runtime an enum is a name, so it may also be `none`.
#[derive(Clone, Debug)]
pub(crate) struct Choices(Arc<[Name]>);

impl Choices {
    pub(crate) fn words(&self) -> &[Name] {
        &self.0
    }

    pub(crate) fn admits(&self, value: Value) -> bool {
        !matches!(value, Value::Name(Some(word)) if !self.0.contains(&word))
    }

    /// `name` is what the error calls the enum.
    pub(crate) fn check(&self, name: Name, value: Value) -> Result<(), Error> {
        match value {
            Value::Name(Some(word)) if !self.admits(value) => {
                Err(Error::NotInEnum { name, word, suggestion: closest(word.as_str(), self.words()) })
            }
            _ => Ok(()),
        }
    }

    /// Order does not matter.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().all(|word| other.0.contains(word))
    }

    pub(crate) fn hint(&self) -> String {
        if self.0.is_empty() { "it is always `none`".into() } else { format!("write one of {self}") }
    }
}

/// Keeps the first of each word.
impl<W: Into<Name>> FromIterator<W> for Choices {
    fn from_iter<I: IntoIterator<Item = W>>(words: I) -> Self {
        let mut seen = rustc_hash::FxHashSet::default();
        Self(words.into_iter().map(Into::into).filter(|&word: &Name| seen.insert(word)).collect())
    }
}

impl fmt::Display for Choices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 16;
        let shown = Vec::from_iter(self.0.iter().take(MOST_SHOWN).map(|word| word.as_str()));
        write!(f, "{}{}", shown.join(", "), if self.0.len() > MOST_SHOWN { ", …" } else { "" })
    }
}
