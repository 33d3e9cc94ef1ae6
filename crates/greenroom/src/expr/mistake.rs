//! What goes wrong in one line of text.

use std::ops::Range;

use crate::base::{Error, closest};
use crate::source::{Code, Diagnostic, Node, Reader, Site, Span};

/// Something wrong with a part of the line.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub(crate) range: Range<usize>,
    code: Code,
    /// `None` if it follows from a mistake that has been reported.
    message: Option<String>,
    hint: Option<String>,
    /// Stands only if nobody gives a better one.
    last_hint: Option<String>,
}

impl Mistake {
    pub(crate) fn new(code: Code, range: Range<usize>, message: impl Into<String>) -> Self {
        Self { range, code, message: Some(message.into()), hint: None, last_hint: None }
    }

    pub(crate) fn syntax(range: Range<usize>, message: impl Into<String>) -> Self {
        Self::new(Code::BadExpression, range, message)
    }

    pub(crate) fn already_reported(range: Range<usize>) -> Self {
        Self { range, code: Code::BadValue, message: None, hint: None, last_hint: None }
    }

    pub(crate) fn from_error(range: Range<usize>, error: &Error) -> Self {
        match error {
            Error::Unknown { kind, name, suggestion } => Self {
                hint: suggestion.as_ref().map(|name| format!("did you mean `{name}`?")),
                ..Self::new(Code::UnknownName, range, format!("there is no {kind} named `{name}`"))
            },
            Error::NotInEnum { name, word, suggestion } => Self {
                hint: suggestion.as_ref().map(|word| format!("did you mean `{word}`?")),
                ..Self::new(Code::UnknownName, range, format!("`{name}` cannot be `{word}`"))
            },
            Error::WrongType { .. } => Self::new(Code::WrongType, range, error.to_string()),
            _ => Self::new(Code::BadValue, range, error.to_string()),
        }
    }

    pub(crate) fn unknown<S: AsRef<str>>(
        kind: &'static str,
        name: &str,
        range: Range<usize>,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::from_error(range, &Error::unknown(kind, name, known))
    }

    /// The first hint stands, so give the most specific one first.
    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint.get_or_insert_with(|| hint.into());
        self
    }

    pub(super) fn or_hint(self, hint: String) -> Self {
        Self { last_hint: Some(hint), ..self }
    }

    pub(crate) fn suggest<S: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        match closest(name, known) {
            Some(likely) => self.hint(format!("did you mean `{likely}`?")),
            None => self,
        }
    }

    /// The diagnostic, given a way to find a part of the line in its file.
    pub(crate) fn into_diagnostic(self, site_of: impl FnOnce(Range<usize>) -> Site) -> Option<Diagnostic> {
        let mut diagnostic = Diagnostic::new(self.code, site_of(self.range), self.message?);
        if let Some(hint) = self.hint.or(self.last_hint) {
            diagnostic.hint(hint);
        }
        Some(diagnostic)
    }

    /// Reports a mistake in the text of `node`.
    pub(crate) fn report(self, reader: &mut Reader, node: &Node) {
        let site_of = |range| {
            let span: Span = reader.span_within(node, range);
            // A mistake at the end of the text has nothing of its own to underline.
            reader.site(if span.start == span.end { node.span } else { span })
        };
        if let Some(diagnostic) = self.into_diagnostic(site_of) {
            reader.diagnostics.add(diagnostic);
        }
    }
}
