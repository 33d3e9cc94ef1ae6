//! Commands that mount the mods in a project's folder.

use std::ops::Range;
use std::sync::Arc;

use super::{LineKind, Session};
use crate::base::Name;
use crate::expr::{Cursor, Mistake};
use crate::library::{Definitions, Package};

/// A mod by its folder's name, which tells two versions apart, or else by its id.
pub(super) fn read_mod(definitions: &Definitions, cursor: &mut Cursor<'_>) -> Result<Arc<Package>, Mistake> {
    let word = cursor.word("a mod")?;
    find_mod(definitions, word.text, word.range)
}

pub(super) fn find_mod(
    definitions: &Definitions,
    name: &str,
    range: Range<usize>,
) -> Result<Arc<Package>, Mistake> {
    let mods = definitions.own_mods();
    let by_folder = mods.iter().find(|package| package.folder.ends_with(name));
    by_folder.or_else(|| mods.iter().find(|package| package.id == name)).cloned().ok_or_else(|| {
        Mistake::unknown("mod", name, range, mods.iter().map(|package| package.id))
            .hint("a mod is a folder in the project with a `mod.yaml`")
    })
}

impl Session {
    pub(super) fn mount(&mut self, package: Arc<Package>) {
        let info = self.local_mut().mount_package(package);
        if let Some(reason) = &info.reason {
            let text = format!("the mod `{}` is {}: {reason}", info.id, info.availability);
            self.note(LineKind::Refusal, &text);
        }
    }

    pub(super) fn unmount(&mut self, id: Name) {
        if !self.local_mut().unmount(id) {
            self.note(LineKind::Warning, &format!("the mod `{id}` is not mounted"));
        }
    }
}
