//! Builds the tree: finds each experience's place, and breaks those that have none or several.

use super::definition::Definition;
use super::{Availability, Experience, ExperienceInfo, ExperienceTree};
use crate::base::Name;
use crate::source::{Code, Diagnostic, Diagnostics, Site};

/// Whatever is broken is also reported in `warnings`, once, where it is caused.
pub(super) fn build_tree(all: &[Experience], warnings: &mut Diagnostics) -> ExperienceTree {
    let mut all: Vec<&Experience> = all.iter().collect();
    all.sort_by_key(|experience| (experience.tag(), experience.0.site.file.path));
    let Some(first) = all.first() else { return ExperienceTree::default() };

    let mut builder = Builder { tree: ExperienceTree::default(), warnings };
    builder.add_installed(&all);
    let base = match builder.find_base(&all, &first.0.site) {
        Ok(base) => base,
        Err(failure) => return failed(failure),
    };
    builder.add_guids(&all, base);
    let listings = builder.add_listed(&all, base);
    builder.choose_parents(&listings, base);
    builder.measure_depths(base);
    builder.finish(base)
}

fn failed(failure: String) -> ExperienceTree {
    ExperienceTree { failure: Some(failure), ..ExperienceTree::default() }
}

/// A parent's claim to a child.
struct Listing {
    child: usize,
    parent: Name,
    site: Site,
}

struct Builder<'w> {
    tree: ExperienceTree,
    warnings: &'w mut Diagnostics,
}

impl Builder<'_> {
    fn add(&mut self, entry: ExperienceInfo) -> usize {
        self.tree.tags.insert(entry.tag, self.tree.entries.len());
        self.tree.entries.push(entry);
        self.tree.entries.len() - 1
    }

    fn warn(&mut self, site: &Site, message: String) -> &mut Diagnostic {
        self.warnings.report(Code::BrokenExperience, site, message)
    }

    fn break_entry(&mut self, index: usize, site: &Site, reason: String, hint: &str) {
        if self.tree.entries[index].rule_out(Availability::Broken, reason) {
            self.warn(site, self.tree.entries[index].verdict()).hint(hint);
        }
    }

    fn add_installed(&mut self, all: &[&Experience]) {
        for &experience in all {
            let Definition { tag, about, unfit, site, .. } = &*experience.0;
            if let Some(&twin) = self.tree.tags.get(tag) {
                self.break_entry(twin, site, "two files have this tag".into(), "rename one of them");
                continue;
            }
            let index = self.add(ExperienceInfo::new(*tag, about, Some(experience.clone())));
            if let Some((availability, reason)) = unfit {
                self.tree.entries[index].rule_out(*availability, reason);
            }
        }
    }

    fn find_base(&mut self, all: &[&Experience], anywhere: &Site) -> Result<usize, String> {
        let mut bases = all.iter().map(|experience| &experience.0).filter(|it| it.base.is_some());
        let Some(base) = bases.next() else {
            let failure = String::from("no experience is the base");
            self.warn(anywhere, failure.clone())
                .hint("add `base: true` to the one that all others are under");
            return Err(failure);
        };
        if let Some(rival) = bases.find(|rival| rival.tag != base.tag) {
            let failure = format!("both `{}` and `{}` are the base", base.tag, rival.tag);
            self.warn(&rival.site, failure.clone())
                .see(base.site.clone(), "the other base")
                .hint("keep `base: true` in one, and give the other a `parent`");
            return Err(failure);
        }
        Ok(self.tree.tags[&base.tag])
    }

    /// A clash never breaks the base, so that a copy of its file cannot stop the game.
    fn add_guids(&mut self, all: &[&Experience], base: usize) {
        const HINT: &str = "give each experience a guid of its own";

        for Experience(definition) in all {
            let Some(guid) = &definition.about.guid else { continue };
            let own = self.tree.tags[&definition.tag];
            let holder = self.tree.index_of(guid.name).filter(|&holder| holder != own);
            if holder.is_none() || own == base {
                self.tree.guids.insert(guid.name.as_str().to_ascii_lowercase(), definition.tag);
            }
            let Some(holder) = holder else { continue };
            let holder_tag = self.tree.entries[holder].tag;
            if own != base {
                self.break_entry(own, &guid.site, format!("its guid also names `{holder_tag}`"), HINT);
            }
            if holder != base && holder_tag != guid.name {
                let reason = format!("its guid also names `{}`", definition.tag);
                self.tree.entries[holder].rule_out(Availability::Broken, reason);
                if own == base {
                    self.warn(&guid.site, self.tree.entries[holder].verdict()).hint(HINT);
                }
            }
        }
    }

    /// Gives every listing, in order of child.
    fn add_listed(&mut self, all: &[&Experience], base: usize) -> Vec<Listing> {
        let mut listings = Vec::new();
        for Experience(parent) in all {
            for listed in &parent.children {
                let (tag, site) = (listed.tag.name, listed.tag.site.clone());
                let child = self.tree.index_of(tag).unwrap_or_else(|| {
                    let mut entry = ExperienceInfo::new(tag, &listed.about, None);
                    let reason = format!("`{}` lists it, but its content is not here", parent.tag);
                    entry.rule_out(Availability::NotInstalled, reason);
                    if let Some(guid) = entry.guid {
                        self.tree.guids.entry(guid.as_str().to_ascii_lowercase()).or_insert(tag);
                    }
                    self.add(entry)
                });
                if child == base {
                    let reason = "it lists the base as a child, which makes a cycle".into();
                    self.break_entry(self.tree.tags[&parent.tag], &site, reason, "remove this child");
                } else {
                    listings.push(Listing { child, parent: parent.tag, site });
                }
            }
        }
        listings.sort_by_key(|listing| listing.child);
        listings.dedup_by_key(|listing| (listing.child, listing.parent));
        listings
    }

    fn choose_parents(&mut self, mut listings: &[Listing], base: usize) {
        for index in (0..self.tree.entries.len()).filter(|&index| index != base) {
            let own;
            (own, listings) = listings.split_at(listings.partition_point(|listing| listing.child == index));
            self.tree.entries[index].parent = self.choose_parent(index, own);
        }
    }

    fn choose_parent(&mut self, index: usize, listings: &[Listing]) -> Option<Name> {
        let ExperienceInfo { tag, content, .. } = self.tree.entries[index].clone();
        let named = content.as_ref().and_then(|content| content.0.parent.as_ref());
        let found = named.and_then(|parent| Some(&self.tree.entries[self.tree.index_of(parent.name)?]));
        if let Some(parent) = found.filter(|parent| parent.content.is_some()).map(|parent| parent.tag) {
            for listing in listings.iter().filter(|listing| listing.parent != parent) {
                self.warn(&listing.site, format!("`{tag}` is listed here, but goes under `{parent}`"))
                    .hint(format!("remove it from this list, or remove `parent` from `{tag}`"));
            }
            return Some(parent);
        }
        match (listings, &content) {
            ([first, second, ..], _) => {
                let reason = format!("both `{}` and `{}` list it as a child", first.parent, second.parent);
                self.break_entry(index, &second.site, reason, "list it under one parent only");
            }
            ([], Some(Experience(definition))) => self.leave_out(index, definition),
            _ => {}
        }
        listings.first().map(|listing| listing.parent)
    }

    /// One that is unavailable for a reason of its own stays in the list, to show that reason.
    fn leave_out(&mut self, index: usize, orphan: &Definition) {
        let entry = &mut self.tree.entries[index];
        let (site, reason) = match &orphan.parent {
            Some(parent) => (&parent.site, format!("its parent `{}` is not installed", parent.name)),
            None => (&orphan.site, "no experience lists it, and it names no `parent`".into()),
        };
        entry.is_orphan = entry.rule_out(Availability::Broken, &reason);
        if entry.is_orphan {
            let message = format!("`{}` is not in the tree: {reason}", orphan.tag);
            let warning = self.warnings.report(Code::BrokenExperience, site, message);
            if let Some(parent) = &orphan.parent {
                let others = self.tree.entries.iter().map(|entry| entry.tag);
                warning.suggest(parent.name.as_str(), others.filter(|&tag| tag != parent.name));
            }
            warning.hint("list it in a parent's `children`, or name a `parent` that is installed");
        }
    }

    fn parent_of(&self, index: usize) -> Option<usize> {
        self.tree.entries[index].parent.map(|parent| self.tree.tags[&parent])
    }

    /// Climbs from each entry to one already measured, then comes back down.
    fn measure_depths(&mut self, base: usize) {
        self.tree.entries[base].depth = Some(0);
        let mut seen = vec![false; self.tree.entries.len()];
        for start in 0..seen.len() {
            let (mut path, mut next) = (Vec::new(), Some(start));
            while let Some(index) = next.filter(|&index| !std::mem::replace(&mut seen[index], true)) {
                path.push(index);
                next = self.parent_of(index);
            }
            if let Some(entrance) = path.iter().position(|&index| Some(index) == next) {
                self.break_cycle(&path.split_off(entrance));
            }
            for &index in path.iter().rev() {
                self.inherit(index);
            }
        }
    }

    fn break_cycle(&mut self, cycle: &[usize]) {
        for &index in cycle {
            let ExperienceInfo { parent, content, .. } = self.tree.entries[index].clone();
            let (Some(parent), Some(Experience(definition))) = (parent, content) else { continue };
            let site = definition.parent.as_ref().map_or(&definition.site, |parent| &parent.site);
            let reason = format!("its parent `{parent}` leads back to it, which makes a cycle");
            self.break_entry(index, site, reason, "put one experience of the cycle under the base");
        }
    }

    fn inherit(&mut self, index: usize) {
        let Some(parent) = self.parent_of(index) else { return };
        let ExperienceInfo { tag, depth, availability, .. } = self.tree.entries[parent];
        let entry = &mut self.tree.entries[index];
        entry.depth = depth.map(|depth| depth + 1);
        if availability != Availability::Available {
            entry.rule_out(availability, format!("its parent `{tag}` is {availability}"));
        }
    }

    fn finish(self, base: usize) -> ExperienceTree {
        let mut tree = self.tree;
        if !tree.entries[base].is_available() {
            return failed(format!("the base {}", tree.entries[base].verdict()));
        }
        tree.entries.sort_by_key(|entry| (entry.is_orphan, entry.depth.unwrap_or(u32::MAX), entry.tag));
        tree.tags = tree.entries.iter().zip(0..).map(|(entry, index)| (entry.tag, index)).collect();
        tree
    }
}
