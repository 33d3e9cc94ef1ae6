//! Names are kept wherever they can be, and otherwise changed as little as will do.

use std::collections::{BTreeMap, BTreeSet};

use super::report::{Loss, Report};

/// Leaves room for a number within the loader's limit.
const MAX_BYTES: usize = 240;
const SMART_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

/// The nearest thing to `name` that the loader takes.
pub(super) fn legal(name: &str) -> String {
    let name = name[..name.floor_char_boundary(MAX_BYTES)].replace(char::is_control, " ");
    match name.trim_start_matches(SMART_QUOTES) {
        blank if blank.trim().is_empty() => "unnamed".into(),
        name => name.into(),
    }
}

/// A name as an expression or an action spells it. It holds no backtick.
pub(super) fn spelt(name: &str) -> String {
    let is_word =
        name.chars().all(|c| c.is_alphanumeric() || c == '_') && !name.starts_with(char::is_numeric);
    if is_word { name.into() } else { format!("`{name}`") }
}

/// Hands out names that differ from each other.
#[derive(Default)]
pub(super) struct Names {
    /// Each with the last number that was tried after it.
    taken: BTreeMap<String, usize>,
    /// Names that their owners will ask for, which no changed name may take first.
    promised: BTreeSet<String>,
}

impl Names {
    pub(super) fn promising<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { promised: names.into_iter().map(String::from).collect(), ..Self::default() }
    }

    /// `wanted`, unless it is taken or promised, and otherwise that with a number.
    pub(super) fn invent(&mut self, wanted: &str) -> String {
        let (mut name, mut number) = (wanted.to_owned(), self.taken.get(wanted).copied().unwrap_or(1));
        while self.taken.contains_key(&name) || self.promised.contains(&name) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        self.taken.entry(wanted.into()).and_modify(|last| *last = number);
        self.taken.insert(name.clone(), 1);
        name
    }

    /// A name for something that Unity calls `original`, which is `allowed` once it is made legal.
    pub(super) fn keep(
        &mut self,
        kind: &str,
        original: &str,
        allowed: &str,
        line: u32,
        report: &mut Report,
    ) -> String {
        if allowed == original {
            self.promised.remove(original);
        }
        let name = self.invent(allowed);
        if name != original {
            report.note(Loss::Renamed, line, format!("{kind} `{original}` to `{name}`"));
        }
        name
    }
}
