//! Reads one line of text piece by piece. Expressions, actions and commands all start here.

use std::ops::Range;

use crate::base::{Error, Name, Time, Words, closest};
use crate::source::{
    Code, Diagnostic, MAX_NAME_BYTES, Node, Reader, SMART_QUOTES, Site, Span, parse_duration,
};

/// Something wrong with a part of the line.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub(crate) range: Range<usize>,
    code: Code,
    /// `None` if it follows from a mistake that has been reported.
    message: Option<String>,
    hint: Option<String>,
}

impl Mistake {
    pub(crate) fn new(code: Code, range: Range<usize>, message: impl Into<String>) -> Self {
        Self { range, code, message: Some(message.into()), hint: None }
    }

    pub(crate) fn syntax(range: Range<usize>, message: impl Into<String>) -> Self {
        Self::new(Code::BadExpression, range, message)
    }

    pub(crate) fn already_reported(range: Range<usize>) -> Self {
        Self { range, code: Code::BadValue, message: None, hint: None }
    }

    pub(crate) fn from_error(range: Range<usize>, error: &Error) -> Self {
        match error {
            Error::Unknown { kind, name, suggestion } => Self {
                hint: suggestion.as_ref().map(|name| format!("did you mean `{name}`?")),
                ..Self::new(Code::UnknownName, range, format!("there is no {kind} named `{name}`"))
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

    pub(crate) fn suggest<S: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        match closest(name, known) {
            Some(likely) => self.hint(format!("did you mean `{likely}`?")),
            None => self,
        }
    }

    /// The diagnostic, given a way to find a part of the line in its file.
    pub(crate) fn into_diagnostic(self, site_of: impl FnOnce(Range<usize>) -> Site) -> Option<Diagnostic> {
        let mut diagnostic = Diagnostic::new(self.code, site_of(self.range), self.message?);
        if let Some(hint) = self.hint {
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

/// A piece of the line, without its quotes.
#[derive(Clone, Debug)]
pub(crate) struct Word<'t> {
    pub(crate) text: &'t str,
    pub(crate) range: Range<usize>,
}

impl Word<'_> {
    pub(crate) fn name(&self) -> Name {
        Name::new(self.text)
    }

    pub(crate) fn one_of<T: Words>(&self) -> Result<T, Mistake> {
        T::from_word(self.text).ok_or_else(|| {
            let wanted = format!("one of {}", T::WORDS.join(", "));
            Mistake::new(
                Code::BadValue,
                self.range.clone(),
                format!("expected {wanted}, found `{}`", self.text),
            )
            .suggest(self.text, T::WORDS)
            .hint(format!("write {wanted}"))
        })
    }
}

#[derive(Clone)]
pub(crate) struct Cursor<'t> {
    text: &'t str,
    at: usize,
}

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Anything outside ASCII counts as a letter, so that names work in scripts with combining marks.
pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace() && !SMART_QUOTES.contains(&c)
}

impl<'t> Cursor<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self { text, at: 0 }
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> &'t str {
        &self.text[range]
    }

    /// What is left, spaces and all.
    pub(crate) fn adjacent(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// What is left, after any spaces.
    pub(crate) fn rest(&mut self) -> &'t str {
        self.at = self.text.len() - self.adjacent().trim_start().len();
        self.adjacent()
    }

    /// Where the next piece starts.
    pub(crate) fn start(&mut self) -> usize {
        self.rest();
        self.at
    }

    /// From `start` to the end of the last piece read.
    pub(crate) fn since(&self, start: usize) -> Range<usize> {
        start..self.text[..self.at].trim_end().len().max(start)
    }

    pub(crate) fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        self.at += if found { symbol.len() } else { 0 };
        found
    }

    pub(crate) fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.rest().strip_prefix(keyword).is_some_and(|after| !after.starts_with(is_name_char))
            && self.eat(keyword)
    }

    pub(crate) fn take_while(&mut self, accept: impl Fn(char) -> bool) -> Word<'t> {
        let (start, rest) = (self.start(), self.adjacent());
        self.at += rest.find(|c| !accept(c)).unwrap_or(rest.len());
        Word { text: &self.text[start..self.at], range: start..self.at }
    }

    pub(crate) fn expected(&mut self, wanted: &str) -> Mistake {
        let (start, rest) = (self.start(), self.adjacent());
        match rest.chars().next() {
            None => Mistake::syntax(start..start, format!("expected {wanted}, but the text ends"))
                .hint(format!("add {wanted}")),
            Some(quote) if SMART_QUOTES.contains(&quote) => Mistake::new(
                Code::Syntax,
                start..start + quote.len_utf8(),
                "this is a smart quote, as a word processor writes",
            )
            .hint("use straight quotes: \""),
            Some(first) => {
                let length = rest.find(|c| !is_name_char(c)).unwrap_or(rest.len()).max(first.len_utf8());
                let found = &rest[..rest.floor_char_boundary(length.min(60))];
                Mistake::syntax(start..start + length, format!("expected {wanted}, found `{found}`"))
            }
        }
    }

    /// Fails unless the whole line has been read.
    pub(crate) fn end(&mut self) -> Result<(), Mistake> {
        let (start, rest) = (self.start(), self.adjacent());
        let digit_before = self.text[..start].ends_with(|c: char| c.is_ascii_digit());
        let hint = match rest.as_bytes() {
            [] => return Ok(()),
            [b',', b'0'..=b'9', ..] if digit_before => {
                return Err(Mistake::new(
                    Code::BadValue,
                    start - 1..start + 2,
                    "this number has a decimal comma",
                )
                .hint("write `0.5`, not `0,5`"));
            }
            [b'&', ..] => "write `and`",
            [b'|', ..] => "write `or`",
            [b'=', ..] => "to compare, write `==`",
            [b';' | b',', ..] => "write several actions as a list: `[a, b]`",
            _ => "put a name that holds spaces in quotes, and a variable's in backticks",
        };
        Err(self.expected("nothing more").hint(hint))
    }

    /// Text in quotes, if that is what comes next.
    pub(crate) fn quoted(&mut self) -> Result<Option<Word<'t>>, Mistake> {
        let (start, rest) = (self.start(), self.adjacent());
        let Some(quote) = rest.chars().next().filter(|c| QUOTES.contains(c)) else { return Ok(None) };
        let length = rest[1..].find(quote).ok_or_else(|| {
            Mistake::syntax(start..self.text.len(), "this quote is never closed")
                .hint(format!("add a {quote}"))
        })?;
        self.at += length + 2;
        within_limit(Word { text: &rest[1..=length], range: start..self.at }).map(Some)
    }

    /// A name of any spelling: quoted, or up to a space, `/` or `=`.
    pub(crate) fn word(&mut self, wanted: &str) -> Result<Word<'t>, Mistake> {
        let before = self.clone();
        let word = match self.quoted()? {
            Some(word) => word,
            None => {
                self.take_while(|c| !c.is_whitespace() && !"/=".contains(c) && !SMART_QUOTES.contains(&c))
            }
        };
        if word.text.is_empty() { Err({ before }.expected(wanted)) } else { within_limit(word) }
    }

    /// A name as expressions spell it: letters, digits and `_`, or anything in quotes.
    pub(crate) fn identifier(&mut self, wanted: &str) -> Result<Word<'t>, Mistake> {
        if let Some(word) = self.quoted()? {
            return Ok(word);
        }
        let word = self.take_while(is_name_char);
        if word.text.is_empty() { Err(self.expected(wanted)) } else { within_limit(word) }
    }

    /// Identifiers joined by dots, and where they stand.
    pub(crate) fn path(&mut self, wanted: &str) -> Result<(Vec<&'t str>, Range<usize>), Mistake> {
        let start = self.start();
        let mut path = vec![self.identifier(wanted)?.text];
        while self.adjacent().starts_with('.') && self.eat(".") {
            path.push(self.identifier("a name")?.text);
        }
        Ok((path, self.since(start)))
    }

    /// The `key=` of an option, if that is what comes next.
    pub(crate) fn option(&mut self) -> Option<Word<'t>> {
        let mut ahead = self.clone();
        let key = ahead.word("").ok()?;
        (ahead.eat("=") && !ahead.adjacent().starts_with('=')).then(|| {
            *self = ahead;
            key
        })
    }

    /// Whether a word comes next that is not an option's key.
    pub(crate) fn has_word(&mut self) -> bool {
        !self.rest().is_empty() && self.clone().option().is_none()
    }

    pub(crate) fn duration(&mut self) -> Result<Time, Mistake> {
        let start = self.word("a duration, such as `2s`")?.range.start;
        if self.clone().option().is_none() {
            ["s", "ms", "min"].into_iter().any(|unit| self.eat_keyword(unit));
        }
        let range = self.since(start);
        parse_duration(self.slice(range.clone()))
            .map_err(|(message, hint)| Mistake::new(Code::BadValue, range, message).hint(hint))
    }

    pub(crate) fn bool(&mut self) -> Result<bool, Mistake> {
        let found = [true, false].into_iter().find(|value| self.eat_keyword(&value.to_string()));
        found.ok_or_else(|| self.expected("`true` or `false`").hint("write `true` or `false`"))
    }
}

fn within_limit(word: Word<'_>) -> Result<Word<'_>, Mistake> {
    if word.text.len() <= MAX_NAME_BYTES {
        return Ok(word);
    }
    Err(Mistake::new(Code::OverLimit, word.range, format!("this name is longer than {MAX_NAME_BYTES} bytes"))
        .hint("shorten it"))
}
