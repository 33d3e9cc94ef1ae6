//! What can be told from all of a project's experiences together.

use rustc_hash::FxHashMap;

use super::chain::chain_for;
use super::placement::build_tree;
use super::{Experience, ExperienceTree, UNDO_FIRST, declared_values};
use crate::base::{Error, Name, Type};
use crate::expr::{Given, Requested};
use crate::source::{Code, Diagnostic, Diagnostics};

/// Checks the tree, and what actions ask of it.
pub(crate) fn check<'a>(
    all: &[Experience],
    requests: impl Iterator<Item = &'a Requested>,
    diagnostics: &mut Diagnostics,
) {
    let tree = build_tree(all, diagnostics);
    starts_exist(&tree, diagnostics);
    let mut declarers = FxHashMap::default();
    for Requested { tag, values } in requests {
        let Some(index) = tree.index_of(tag.name).filter(|&index| tree.entries[index].is_available()) else {
            continue;
        };
        for given in values.iter().filter(|given| given.key.name != UNDO_FIRST) {
            if diagnostics.is_full() {
                return;
            }
            let members = declarers.entry(index).or_insert_with(|| {
                Vec::from_iter(chain_for(&tree, index).into_iter().filter(|it| !it.0.values.is_empty()))
            });
            value_fits(tag.name, given, members, diagnostics);
        }
    }
}

/// `members` are those of the chain that declare values.
fn value_fits(tag: Name, given: &Given, members: &[Experience], diagnostics: &mut Diagnostics) {
    let (name, site, found) = (given.key.name, &given.key.site, given.ty);
    let types =
        || members.iter().filter_map(|member| Some((member.tag(), member.0.values.value(name)?.ty())));
    let suits = |ty| match given.constant {
        Some(value) => value.coerce(ty).is_some(),
        None => found == ty || (found, ty) == (Type::Int, Type::Float),
    };
    let enums = members.iter().flat_map(|member| &member.0.enums).filter(|(own, _)| *own == name);
    let mut refusals =
        enums.filter_map(|(_, choices)| Some((choices, choices.check(name, given.constant?).err()?)));
    if let Some((declarer, expected)) = types().find(|&(_, ty)| !suits(ty)) {
        diagnostics
            .add(Diagnostic::from_error(site.clone(), &Error::WrongType { name, expected, found }))
            .hint(format!("`{declarer}` declares its type under `values`"));
    } else if let Some((choices, error)) = refusals.next() {
        diagnostics.add(Diagnostic::from_error(site.clone(), &error)).hint(choices.hint());
    } else if !members.is_empty() && types().next().is_none() {
        // Only a warning, because the game may read a value that nothing declares.
        diagnostics
            .report(Code::Misspelt, site, format!("`{tag}` has no value named `{name}`"))
            .suggest(name.as_str(), declared_values(members).map(|(name, _)| name))
            .hint(format!("declare it under `values` in `{tag}`"));
    }
}

/// Only warnings, because the game may supply more experiences while it runs.
fn starts_exist(tree: &ExperienceTree, diagnostics: &mut Diagnostics) {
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
