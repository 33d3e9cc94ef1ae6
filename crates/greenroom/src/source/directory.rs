//! The variables of each kind of actor in a project, for files that read across.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Vocabulary;
use crate::base::{Choices, Name, Type};

/// Some of a project's actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Group {
    /// What `of` names: an actor's file, a definition or a tag.
    Kind(Name),
    Tag(Name),
    /// What `spawn` makes of this name.
    File(Name),
    Everyone,
}

/// One variable.
#[derive(Clone, Debug)]
pub(crate) struct Listing {
    pub(crate) ty: Type,
    /// For a reference, the kind of actor that it refers to.
    pub(crate) of: Option<Name>,
    /// For an enum, its words.
    pub(crate) choices: Option<Choices>,
}

/// The variables of one actor or definition.
pub(crate) type Sheet = FxHashMap<Name, Listing>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Directory {
    groups: FxHashMap<Group, Vec<Arc<Sheet>>>,
    pub(crate) kinds: Vocabulary,
    pub(crate) tags: Vocabulary,
    pub(crate) files: Vocabulary,
    /// Whether some file has errors. Then a name that is missing proves nothing.
    pub(crate) is_damaged: bool,
}

impl Directory {
    pub(crate) fn add(&mut self, sheet: Sheet, groups: impl IntoIterator<Item = Group>) {
        let sheet = Arc::new(sheet);
        for group in groups.into_iter().chain([Group::Everyone]) {
            self.groups.entry(group).or_default().push(sheet.clone());
            match group {
                Group::Kind(name) => self.kinds.add(name),
                Group::Tag(name) => self.tags.add(name),
                Group::File(name) => self.files.add(name),
                Group::Everyone => {}
            }
        }
    }

    pub(crate) fn has(&self, group: Group) -> bool {
        self.groups.contains_key(&group)
    }

    fn sheets(&self, group: Group) -> impl Iterator<Item = &Sheet> {
        self.groups.get(&group).into_iter().flatten().map(Arc::as_ref)
    }

    /// The variable, as each of the group's actors that has it declares it.
    pub(crate) fn listings(&self, group: Group, var: Name) -> impl Iterator<Item = Listing> {
        self.sheets(group).filter_map(move |sheet| sheet.get(&var).cloned())
    }

    /// In the order of the alphabet.
    pub(crate) fn var_names(&self, group: Group) -> Vec<&'static str> {
        let mut names = Vec::from_iter(self.sheets(group).flat_map(Sheet::keys).map(|name| name.as_str()));
        names.sort_unstable();
        names.dedup();
        names
    }
}
