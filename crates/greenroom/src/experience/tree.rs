//! The list of experiences, and which of them can be used.

use rustc_hash::FxHashMap;

use super::definition::{About, Base};
use super::{Data, Experience};
use crate::base::{Error, Name, words};

words! {
    /// Whether an experience can be activated.
    #[non_exhaustive]
    pub enum Availability {
        /// It can.
        Available = "available",
        /// A parent lists it, but its content is not here.
        NotInstalled = "not installed",
        /// It, or one of its ancestors, does not suit this build of the game.
        Incompatible = "incompatible",
        /// It, or one of its ancestors, is a duplicate, is part of a cycle or cannot be read.
        Broken = "broken",
    }
}

/// One experience, as a selection screen sees it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExperienceInfo {
    /// Its file's name.
    pub tag: Name,
    /// Its lasting id.
    pub guid: Option<Name>,
    /// The name that players see. By default, the tag.
    pub title: String,
    /// More about it. It may be empty.
    pub description: String,
    /// Whatever its file has under `metadata`.
    pub metadata: Data,
    /// The tag of the experience that it is under.
    pub parent: Option<Name>,
    /// 0 for the base. `None` if its parents never lead to the base, and then it is not available.
    pub depth: Option<u32>,
    /// Whether it can be activated.
    pub availability: Availability,
    /// Why not, in words.
    pub reason: Option<String>,
    pub(super) content: Option<Experience>,
    /// It is installed, but nothing puts it in the tree. It is kept only to explain that.
    pub(super) is_orphan: bool,
}

impl ExperienceInfo {
    pub(super) fn new(tag: Name, about: &About, content: Option<Experience>) -> Self {
        Self {
            tag,
            guid: about.guid.as_ref().map(|guid| guid.name),
            title: about.title.clone().unwrap_or_else(|| tag.to_string()),
            description: about.description.clone().unwrap_or_default(),
            metadata: about.metadata.clone(),
            parent: None,
            depth: None,
            availability: Availability::Available,
            reason: None,
            content,
            is_orphan: false,
        }
    }

    /// Whether it can be activated.
    pub fn is_available(&self) -> bool {
        self.availability == Availability::Available
    }

    /// The first reason given stands. Tells whether this was it.
    pub(super) fn rule_out(&mut self, availability: Availability, reason: impl Into<String>) -> bool {
        let is_first = self.is_available();
        if is_first {
            (self.availability, self.reason) = (availability, Some(reason.into()));
        }
        is_first
    }

    pub(super) fn verdict(&self) -> String {
        format!("`{}` is {}: {}", self.tag, self.availability, self.reason.as_deref().unwrap_or_default())
    }
}

/// Every experience that the base leads to, installed or not.
#[derive(Clone, Debug, Default)]
pub struct ExperienceTree {
    pub(super) entries: Vec<ExperienceInfo>,
    pub(super) tags: FxHashMap<Name, usize>,
    /// In lower case.
    pub(super) guids: FxHashMap<String, Name>,
    pub(super) failure: Option<String>,
}

impl ExperienceTree {
    /// The base first, then by depth, then by tag. Those with no depth come last.
    pub fn list(&self) -> &[ExperienceInfo] {
        &self.entries[..self.entries.partition_point(|entry| !entry.is_orphan)]
    }

    /// The experience with this tag or guid.
    pub fn get(&self, tag: impl Into<Name>) -> Option<&ExperienceInfo> {
        self.list().get(self.index_of(tag.into())?)
    }

    /// Why there is no tree, if its base is missing or broken. The list is then empty.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// Whether there are no experiences at all, which is not a failure.
    pub(super) fn is_unused(&self) -> bool {
        self.entries.is_empty() && self.failure.is_none()
    }

    pub(super) fn base(&self) -> Option<&Base> {
        self.entries.first()?.content.as_ref()?.0.base.as_ref()
    }

    pub(super) fn index_of(&self, name: Name) -> Option<usize> {
        let by_guid = || self.tags.get(self.guids.get(&name.as_str().to_ascii_lowercase())?);
        self.tags.get(&name).or_else(by_guid).copied()
    }

    /// The entry that `name` activates, or why it cannot be activated.
    pub(super) fn find_available(&self, name: Name) -> Result<usize, String> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let tags = self.entries.iter().map(|entry| entry.tag);
        let index =
            self.index_of(name).ok_or_else(|| Error::unknown("experience", name, tags).to_string())?;
        let entry = &self.entries[index];
        if entry.is_available() { Ok(index) } else { Err(entry.verdict()) }
    }
}
