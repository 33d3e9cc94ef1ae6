//! Turns the YAML parser's complaints into their likely cause.

use saphyr_parser::ScanError;

use super::{Code, Reader, SMART_QUOTES, Span};

/// Reports a character that the parser would misread in silence, and says whether there is one.
pub(super) fn report_stray_character(reader: &mut Reader) -> bool {
    let file = reader.file.clone();
    let odd_space = || {
        let mut starts = std::iter::once(0).chain(file.text.match_indices('\n').map(|(at, _)| at + 1));
        starts.find_map(|start| {
            let rest = file.text[start..].trim_start_matches(' ');
            rest.starts_with(|c: char| c.is_whitespace() && !c.is_ascii())
                .then(|| file.text.len() - rest.len())
        })
    };
    if let Some(at) = file.text.find('\0') {
        reader
            .error(Code::Syntax, file.char_at(at), "the file holds a zero byte")
            .hint("save it as UTF-8 text");
    } else if let Some(at) = odd_space() {
        reader
            .error(Code::Syntax, file.char_at(at), "this line is indented with a no-break or a wide space")
            .hint("YAML is indented with ordinary spaces: type the indentation again");
    } else {
        return false;
    }
    true
}

pub(super) fn report(reader: &mut Reader, error: &ScanError) {
    let file = reader.file.clone();
    let at = file.byte_of_char(error.marker().index());
    let info = error.info();
    let line = file.line_around(at);
    let rest_of_line = Span::new(at, line.end);

    if !info.contains("quoted scalar")
        && let Some(tab) = tab_in_indentation(reader, at, info.contains("tab"))
    {
        reader
            .error(Code::Syntax, tab, "this line is indented with a tab")
            .hint("YAML is indented with spaces: replace each tab with two");
    } else if info.contains("scanning a tag") || info.contains("handle wasn't declared") {
        report_tag_or_anchor(reader, line, rest_of_line);
    } else if info.contains("anchor") {
        if file.slice(rest_of_line).starts_with('&') {
            report_tag_or_anchor(reader, line, rest_of_line);
        } else {
            report_alias(reader, word_at(reader, at));
        }
    } else if let Some(offset) = file.slice(line).find(SMART_QUOTES) {
        reader.smart_quote(file.char_at(line.start + offset));
    } else {
        let bracket = open_bracket(&file.text[..at]).map(|at| reader.site(file.char_at(at)));
        let error = reader.error(Code::Syntax, file.char_at(at), format!("this is not valid YAML: {info}"));
        match bracket {
Some(bracket) if !info.contains("quoted scalar") => error
.see(bracket, "this is still open")
.hint("close each `{` and `[`, put commas between entries, and quote a value that holds a bracket"),
_ => error.hint(hint_for(info)),
};
    }
}

fn word_at(reader: &Reader, at: usize) -> Span {
    let rest = &reader.file.text[at..];
    Span::new(at, at + rest.find(|c: char| c.is_whitespace() || ",]}".contains(c)).unwrap_or(rest.len()))
}

/// The last `{` or `[` that is not closed. It takes no notice of quotes, so it serves only for a hint.
fn open_bracket(text: &str) -> Option<usize> {
    let (mut open, mut in_comment) = (Vec::new(), false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'#' | b'\n' => in_comment = byte == b'#',
            b'{' | b'[' if !in_comment => open.push(at),
            b'}' | b']' if !in_comment => _ = open.pop(),
            _ => {}
        }
    }
    open.pop()
}

fn hint_for(info: &str) -> &'static str {
    if info.contains("escape") {
        "write the character itself, or use single quotes, in which `\\` means nothing"
    } else if info.contains("quoted scalar") {
        "a quote is not closed, or text follows the closing quote; quote the whole value"
    } else if info.contains("unexpected character") {
        "a value that starts with this character needs quotes"
    } else if info.contains("mapping values") {
        "check the indentation, and put quotes round a value that holds `: `"
    } else {
        "check that this line is indented like its neighbours, and that a space follows each `:` and `-`"
    }
}

/// The tab to blame: one that indents the faulty line or, if the parser named a tab, the next such.
fn tab_in_indentation(reader: &Reader, at: usize, named: bool) -> Option<Span> {
    let mut start = reader.file.line_around(at).start;
    for line in reader.file.text[start..].split_inclusive('\n').take(if named { usize::MAX } else { 1 }) {
        let indentation = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        if let Some(offset) = indentation.find('\t') {
            return Some(reader.file.char_at(start + offset));
        }
        start += line.len();
    }
    None
}

/// `before` is the text ahead of the marked value, where the `!` or `&` is.
pub(super) fn report_tag_or_anchor(reader: &mut Reader, before: Span, value: Span) {
    let mut start = before.start;
    let mut found = None;
    for line in reader.file.slice(before).split_inclusive('\n') {
        let code = line.split('#').next().unwrap_or(line);
        found = found.or(code.find(['!', '&']).map(|offset| start + offset));
        start += line.len();
    }
    let at = found.unwrap_or(value.start);
    let rest = &reader.file.text[at..];
    let span = word_at(reader, at);
    if rest.starts_with('&') {
        reader
            .error(Code::Unsupported, span, "YAML reads `&` as an anchor, and anchors are not supported")
            .hint("write the value out in full; in a condition, use `and`");
    } else {
        reader
            .error(Code::Unsupported, span, "YAML reads `!` as a tag, and tags are not supported")
            .hint("in a condition, use `not`, as in `not grounded and hp > 0`");
    }
}

pub(super) fn report_alias(reader: &mut Reader, span: Span) {
    reader
        .error(Code::Unsupported, span, "YAML reads `*` as an alias, and aliases are not supported")
        .hint("write the value out in full; for a rule that takes any event, write \"*\" in quotes");
}
