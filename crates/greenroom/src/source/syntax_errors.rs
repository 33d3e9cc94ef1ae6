//! Turns the YAML parser's complaints into their likely cause.

use saphyr_parser::ScanError;

use super::{Code, Reader, SMART_QUOTES, Span};

pub(super) fn report(reader: &mut Reader, error: &ScanError) {
    let file = reader.file.clone();
    let at = file.byte_of_char(error.marker().index());
    let info = error.info();
    let line = file.line_around(at);
    let rest_of_line = Span::new(at, line.end);

    if let Some(tab) = tab_in_indentation(reader, at, info.contains("tab")) {
        reader
            .error(Code::Syntax, tab, "this line is indented with a tab")
            .hint("YAML is indented with spaces: replace each tab with two");
    } else if info.contains("scanning a tag") || info.contains("handle wasn't declared") {
        report_tag_or_anchor(reader, line, rest_of_line);
    } else if info.contains("anchor") {
        if file.slice(rest_of_line).starts_with('&') {
            report_tag_or_anchor(reader, line, rest_of_line);
        } else {
            report_alias(reader, file.char_at(at));
        }
    } else if let Some(offset) = file.slice(line).find(SMART_QUOTES) {
        reader.smart_quote(file.char_at(line.start + offset));
    } else {
        reader
            .error(Code::Syntax, file.char_at(at), format!("this is not valid YAML: {info}"))
            .hint(hint_for(info));
    }
}

fn hint_for(info: &str) -> &'static str {
    if info.contains("quoted scalar") {
        "a quote is not closed, or text follows the closing quote; quote the whole value"
    } else if info.contains("flow") {
        "check that each `{` and `[` is closed, and that commas separate the entries"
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
    let span = Span::new(at, at + rest.find(char::is_whitespace).unwrap_or(rest.len()));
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
