//! Reads typed values out of a tree. A bad value is reported and read as `None`, so that loading goes on.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{
    Code, Diagnostic, Diagnostics, Form, Node, NodeKind, SMART_QUOTES, Site, SourceFile, Span,
    has_decimal_comma, parse_duration, parse_number,
};
use crate::base::{Error, Location, Name, Time, Vec3, Words};

pub(crate) const MAX_NAME_BYTES: usize = 256;

/// A name that one file gives for something in another, to be looked up once all are read.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub(crate) name: Name,
    pub(crate) site: Site,
}

pub(crate) struct Reader {
    pub(crate) file: Arc<SourceFile>,
    pub(crate) diagnostics: Diagnostics,
}

/// The entries of a map that has been checked against its form.
#[derive(Clone, Copy)]
pub(crate) struct Keys<'n> {
    form: &'static Form,
    node: &'n Node,
}

impl<'n> Keys<'n> {
    pub(crate) fn allows(self, key: &str) -> bool {
        self.form.keys.iter().any(|known| known.name == key)
    }

    pub(crate) fn get(self, key: &str) -> Option<&'n Node> {
        debug_assert!(self.allows(key), "{} has no `{key}`", self.form.name);
        self.node.peek(key)
    }

    /// The items under a key that takes one thing or a list.
    pub(crate) fn each(self, key: &str) -> &'n [Node] {
        self.get(key).map_or(&[], Node::one_or_many)
    }

    /// Reads a key's value, if it is given.
    pub(crate) fn read<T>(
        self,
        key: &str,
        reader: &mut Reader,
        read: impl FnOnce(&mut Reader, &'n Node) -> Option<T>,
    ) -> Option<T> {
        read(reader, self.get(key)?)
    }

    /// Where the key itself is written.
    pub(crate) fn span_of(self, key: &str) -> Option<Span> {
        let entry = self.node.peek_entries().iter().find(|(name, _)| name.scalar() == Some(key));
        entry.map(|(name, _)| name.span)
    }

    pub(crate) fn span(self) -> Span {
        self.node.span
    }
}

/// Reporting.
impl Reader {
    pub(crate) fn new(file: Arc<SourceFile>) -> Self {
        Self { file, diagnostics: Diagnostics::default() }
    }

    pub(crate) fn site(&self, span: Span) -> Site {
        Site { file: self.file.clone(), span }
    }

    pub(crate) fn locate(&self, span: Span) -> Location {
        self.file.locate(span.start)
    }

    /// Reports an error or a warning, as the code says.
    pub(crate) fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        let diagnostic = Diagnostic::new(code, self.site(span), message);
        self.diagnostics.add(diagnostic)
    }

    pub(crate) fn unknown<S: AsRef<str>>(
        &mut self,
        kind: &'static str,
        name: &str,
        span: Span,
        known: impl IntoIterator<Item = S>,
    ) -> &mut Diagnostic {
        let diagnostic = Diagnostic::from_error(self.site(span), &Error::unknown(kind, name, known));
        self.diagnostics.add(diagnostic)
    }

    pub(crate) fn smart_quote(&mut self, span: Span) {
        self.error(Code::Syntax, span, "this is a smart quote, as a word processor writes")
            .hint("use straight quotes: \"");
    }

    pub(crate) fn decimal_comma(&mut self, span: Span) {
        let text = self.file.slice(span).to_owned();
        self.error(Code::BadValue, span, format!("`{text}` has a decimal comma"))
            .hint(format!("write `{}`", text.replace(',', ".")));
    }

    /// Reports that `node` is not `wanted`.
    pub(crate) fn expected<T>(&mut self, wanted: &str, node: &Node) -> Option<T> {
        let (code, found) = match &node.kind {
            NodeKind::Broken => return None,
            NodeKind::Empty => (Code::Missing, "nothing".into()),
            NodeKind::Scalar { text, .. } => {
                (Code::BadValue, format!("`{}`", &text[..text.floor_char_boundary(60)]))
            }
            NodeKind::List(_) => (Code::BadValue, "a list".into()),
            NodeKind::Map(_) => (Code::BadValue, "a map".into()),
        };
        let hint = match &node.kind {
            NodeKind::Scalar { text, .. } if text.contains(':') => "put a space after the `:`".into(),
            NodeKind::Map(_) => format!("write {wanted} here; if it holds `: `, put it in quotes"),
            _ => format!("write {wanted} here"),
        };
        self.error(code, node.span, format!("expected {wanted}, found {found}")).hint(hint);
        None
    }

    /// Reports `key` if it is given, because of something else that is.
    pub(crate) fn forbid(&mut self, keys: Keys<'_>, key: &str, because: &str) {
        if let Some(span) = keys.span_of(key) {
            self.error(Code::Contradiction, span, format!("`{key}` {because}"))
                .hint(format!("remove `{key}`"));
        }
    }
}

/// Structure.
impl Reader {
    /// The entries of a map whose keys the user chooses. Nothing is an empty map.
    pub(crate) fn entries<'n>(&mut self, node: impl Into<Option<&'n Node>>) -> &'n [(Node, Node)] {
        match node.into() {
            Some(node) if node.is_map() || node.is_empty() => node.peek_entries(),
            Some(node) => self.expected("a map, as in `name: value`", node).unwrap_or_default(),
            None => &[],
        }
    }

    /// Checks a map against its form, and reports each key that does not belong.
    pub(crate) fn keys<'n>(&mut self, node: &'n Node, form: &'static Form) -> Keys<'n> {
        let names = || form.keys.iter().map(|key| key.name);
        if !node.is_map() && !node.is_empty() {
            self.expected::<()>(&format!("{}, as a map of keys", form.name), node);
        }
        for (key, _) in node.peek_entries() {
            let text = key.scalar().unwrap_or_default();
            if names().any(|name| name == text) {
                continue;
            }
            if text.starts_with(SMART_QUOTES) {
                self.smart_quote(self.file.char_at(key.span.start));
                continue;
            }
            let error = self.error(Code::UnknownKey, key.span, format!("{} has no key `{text}`", form.name));
            if text.contains(':') {
                error.hint("put a space after the `:`");
            }
            error
                .suggest(text, names())
                .hint(format!("its keys are {}", names().collect::<Vec<_>>().join(", ")));
        }
        Keys { form, node }
    }

    pub(crate) fn required<'n>(&mut self, keys: Keys<'n>, key: &str) -> Option<&'n Node> {
        let value = keys.get(key);
        if value.is_none() && (keys.node.is_map() || keys.node.is_empty()) {
            self.error(Code::Missing, keys.span(), format!("{} needs `{key}`", keys.form.name))
                .hint(format!("add `{key}: …`"));
        }
        value
    }
}

/// Values.
impl Reader {
    pub(crate) fn text<'n>(&mut self, node: &'n Node) -> Option<&'n str> {
        node.scalar().or_else(|| self.expected("text", node))
    }

    pub(crate) fn name(&mut self, node: &Node) -> Option<Name> {
        let text = node.scalar().or_else(|| self.expected("a name", node))?;
        if text.trim().is_empty() {
            self.error(Code::Missing, node.span, "this name is empty").hint("write a name here");
        } else if text.starts_with(SMART_QUOTES) {
            self.smart_quote(self.span_within(node, 0..text.ceil_char_boundary(1)));
        } else if text.len() > MAX_NAME_BYTES {
            self.error(
                Code::OverLimit,
                node.span,
                format!("this name is longer than {MAX_NAME_BYTES} bytes"),
            );
        } else if text.contains(char::is_control) {
            self.error(
                Code::BadValue,
                node.span,
                "this name holds a line break or another control character",
            );
        } else {
            return Some(text.into());
        }
        None
    }

    /// A name, or `Some(None)` for nothing, `""` and `none`.
    pub(crate) fn tag(&mut self, node: &Node) -> Option<Option<Name>> {
        match &node.kind {
            NodeKind::Empty => Some(None),
            NodeKind::Scalar { text, quoted } if text.is_empty() || !quoted && text == "none" => Some(None),
            _ => self.name(node).map(Some),
        }
    }

    pub(crate) fn mention(&mut self, node: &Node) -> Option<Mention> {
        Some(Mention { name: self.name(node)?, site: self.site(node.span) })
    }

    pub(crate) fn mentions(&mut self, nodes: &[Node]) -> Vec<Mention> {
        nodes.iter().filter_map(|node| self.mention(node)).collect()
    }

    pub(crate) fn bool(&mut self, node: &Node) -> Option<bool> {
        match node.scalar() {
            Some("true" | "True" | "TRUE") => Some(true),
            Some("false" | "False" | "FALSE") => Some(false),
            _ => self.expected("`true` or `false`", node),
        }
    }

    pub(crate) fn number(&mut self, node: &Node) -> Option<f64> {
        if node.scalar().is_some_and(has_decimal_comma) {
            self.decimal_comma(node.span);
            return None;
        }
        node.scalar().and_then(parse_number).or_else(|| self.expected("a number", node))
    }

    pub(crate) fn number_in(&mut self, node: &Node, range: RangeInclusive<f64>) -> Option<f64> {
        let number = self.number(node)?;
        match (range.start(), range.end()) {
            _ if range.contains(&number) => Some(number),
            (low, &f64::MAX) => self.expected(&format!("a number of at least {low}"), node),
            (low, high) => self.expected(&format!("a number from {low} to {high}"), node),
        }
    }

    pub(crate) fn whole_in(&mut self, node: &Node, range: RangeInclusive<u64>) -> Option<u64> {
        let whole = node.scalar().and_then(|text| text.parse().ok()).filter(|whole| range.contains(whole));
        whole.or_else(|| {
            self.expected(&format!("a whole number from {} to {}", range.start(), range.end()), node)
        })
    }

    pub(crate) fn duration(&mut self, node: &Node) -> Option<Time> {
        let text = node.scalar().or_else(|| self.expected("a duration, such as `2s`", node))?;
        parse_duration(text)
            .map_err(|(message, hint)| _ = self.error(Code::BadValue, node.span, message).hint(hint))
            .ok()
    }

    /// A list of exactly `N` numbers. `example` shows one.
    pub(crate) fn numbers<const N: usize>(&mut self, node: &Node, example: &str) -> Option<[f64; N]> {
        match &node.kind {
            NodeKind::List(items) if items.len() == N => {
                let numbers: Vec<f64> = items.iter().filter_map(|item| self.number(item)).collect();
                numbers.try_into().ok()
            }
            NodeKind::List(items) if items.len() > N && has_decimal_comma(self.file.slice(node.span)) => {
                self.error(Code::BadValue, node.span, format!("expected {N} numbers, found {}", items.len()))
                    .hint("a decimal comma splits a number in two; write `0.5`, not `0,5`");
                None
            }
            _ => self.expected(&format!("{N} numbers, as in `{example}`"), node),
        }
    }

    pub(crate) fn vec3(&mut self, node: &Node) -> Option<Vec3> {
        Some(self.numbers(node, "[0, 1, 0]")?.map(|number| number as f32).into())
    }

    pub(crate) fn word<T: Words>(&mut self, node: &Node) -> Option<T> {
        let wanted = format!("one of {}", T::WORDS.join(", "));
        let text = node.scalar().or_else(|| self.expected(&wanted, node))?;
        T::from_word(text).or_else(|| {
            self.error(Code::BadValue, node.span, format!("expected {wanted}, found `{text}`"))
                .suggest(text, T::WORDS)
                .hint(format!("write {wanted}"));
            None
        })
    }

    /// Where part of a scalar's text is in the file. With escapes or folded lines, that is all of the scalar.
    pub(crate) fn span_within(&self, node: &Node, part: std::ops::Range<usize>) -> Span {
        let (written, text) = (self.file.slice(node.span), node.scalar().unwrap_or_default());
        let verbatim =
            [0, 1].into_iter().find(|&quote| written.get(quote..).is_some_and(|rest| rest.starts_with(text)));
        verbatim.map_or(node.span, |quote| {
            Span::new(node.span.start + quote + part.start, node.span.start + quote + part.end)
        })
    }
}
