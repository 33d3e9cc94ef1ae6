//! From any text to a Rust identifier.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;

use crate::base::Name;

#[derive(Clone, Copy)]
pub(super) enum Case {
    /// `OpenDoor`
    Camel,
    /// `OPEN_DOOR`
    Upper,
}

/// Each name once, in the order of the alphabet, with an identifier of its own.
///
/// Names that would share one are each marked with a hash of their text. Numbering them would let a stale
/// identifier come to mean another name.
pub(super) fn identifiers(names: impl IntoIterator<Item = Name>, case: Case) -> BTreeMap<Name, String> {
    let mut sharers: BTreeMap<String, BTreeSet<Name>> = BTreeMap::new();
    for name in names {
        sharers.entry(identifier(name.as_str(), case)).or_default().insert(name);
    }
    let (mut all, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for (plain, names) in sharers {
        for &name in &names {
            let mut own =
                if names.len() == 1 { plain.clone() } else { format!("{plain}__{:04X}", hash(name)) };
            while !taken.insert(own.clone()) {
                own.push('X');
            }
            all.insert(name, own);
        }
    }
    all
}

fn hash(name: Name) -> u16 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(name.as_str().as_bytes());
    hasher.finish() as u16
}

/// Always ASCII, because the compiler normalises other letters, and warns of some.
fn identifier(text: &str, case: Case) -> String {
    let has_word = text.chars().any(|c| c.is_ascii_alphanumeric());
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for c in text.chars() {
        let goes_on =
            previous.is_ascii_alphanumeric() && !(previous.is_ascii_lowercase() && c.is_ascii_uppercase());
        match words.last_mut() {
            _ if !c.is_ascii() || !has_word => words.push(format!("U{:X}", u32::from(c))),
            _ if !c.is_ascii_alphanumeric() => {}
            Some(word) if goes_on => word.push(c),
            _ => words.push(c.to_ascii_uppercase().into()),
        }
        previous = c;
    }
    let joined = match case {
        Case::Camel => words.concat(),
        Case::Upper => words.join("_").to_ascii_uppercase(),
    };
    // `Self` is the only keyword that begins with a capital.
    let is_fit = joined.starts_with(char::is_alphabetic) && joined != "Self";
    if is_fit { joined } else { format!("N{joined}") }
}
