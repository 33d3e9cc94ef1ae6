//! What can be told from all of a project's experiences together.

use super::Experience;
use super::placement::build_tree;
use crate::base::Name;
use crate::source::{Code, Diagnostics};

/// These are warnings, because each breaks only the experiences that it is about.
pub(crate) fn check(all: &[Experience], diagnostics: &mut Diagnostics) {
    let tree = build_tree(all, diagnostics);
    let Some(base) = tree.base() else { return };
    let choices = base.default.iter().chain(base.maps.iter().map(|(_, choice)| choice));
    for choice in choices.filter(|choice| tree.index_of(choice.name).is_none()) {
        let message = format!("there is no experience named `{}` to start with", choice.name);
        diagnostics
            .report(Code::BrokenExperience, &choice.site, message)
            .suggest(choice.name.as_str(), tree.list().iter().map(|entry| entry.tag))
            .hint("if it is installed separately, list it in a parent's `children`");
    }
}

/// What more experiences would do to the tree, if they would break it or one that was available.
pub(crate) fn harm(before: &[Experience], after: &[Experience]) -> Option<String> {
    let [before, after] = [before, after].map(|all| build_tree(all, &mut Diagnostics::default()));
    let mut available = before.list().iter().filter(|entry| entry.is_available());
    available.find_map(|entry| after.find_available(entry.tag).err())
}

/// Every tag and guid that is defined or listed, in order.
pub(crate) fn names(all: &[Experience]) -> Vec<Name> {
    let mut names = Vec::new();
    for Experience(definition) in all {
        let listed = definition.children.iter().map(|child| (child.tag.name, &child.about));
        for (tag, about) in listed.chain([(definition.tag, &definition.about)]) {
            names.push(tag);
            names.extend(about.guid.iter().map(|guid| guid.name));
        }
        names.extend(definition.optional.iter().map(|optional| optional.name));
    }
    names.sort_unstable();
    names.dedup();
    names
}
