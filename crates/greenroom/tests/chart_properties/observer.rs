//! Follows an actor's states from its effects alone, and checks each change against the shape of its charts.

use std::collections::BTreeSet;

use greenroom::{EffectKind, Name};

use crate::project::{Kind, Project};

pub(crate) struct Observer<'p> {
    project: &'p Project,
    /// Roots are never reported, so they are never here.
    pub(crate) active: BTreeSet<usize>,
    /// The roots of machines that are waiting out a `via`.
    between: BTreeSet<usize>,
    /// The roots of machines that have finished or run away.
    ended: BTreeSet<usize>,
}

pub(crate) fn id(name: Name) -> usize {
    name.as_str()[1..].parse().expect("states are named for their index")
}

impl<'p> Observer<'p> {
    pub(crate) fn new(project: &'p Project) -> Self {
        Self { project, active: BTreeSet::new(), between: BTreeSet::new(), ended: BTreeSet::new() }
    }

    pub(crate) fn see(&mut self, effect: &EffectKind) {
        match *effect {
            EffectKind::Entered { state, .. } => self.enter(id(state)),
            EffectKind::Exited { state, .. } => self.exit(id(state)),
            EffectKind::Emitted { name, .. } => _ = self.between.insert(id(name)),
            EffectKind::Finished { chart, .. } | EffectKind::Runaway { chart, .. } => {
                assert!(self.ended.insert(id(chart)), "{chart} ends twice");
            }
            _ => {}
        }
    }

    /// A root is active while its machine runs.
    fn is_active(&self, id: usize) -> bool {
        let state = &self.project.states[id];
        match (state.parent, state.owner) {
            (Some(_), _) => self.active.contains(&id),
            (None, Some(owner)) => {
                self.is_active(owner) && !self.ended.contains(&self.project.states[owner].root)
            }
            (None, None) => true,
        }
    }

    /// States come after their parent, regions in file order, and other siblings never together.
    fn assert_is_last_in(&self, id: usize) {
        let parent = self.project.states[id].parent.expect("a root is never reported");
        assert!(self.is_active(parent), "s{id} is active without s{parent}");
        let parent = &self.project.states[parent];
        assert!(parent.children.contains(&id), "s{id} is a history state");
        for &sibling in parent.children.iter().filter(|&&sibling| sibling != id) {
            let is_expected = parent.kind == Kind::Parallel && sibling < id;
            assert_eq!(self.is_active(sibling), is_expected, "s{id} is out of order with s{sibling}");
        }
    }

    fn enter(&mut self, id: usize) {
        let root = self.project.states[id].root;
        assert!(!self.ended.contains(&root), "s{id} is entered after its machine has ended");
        assert!(self.active.insert(id), "s{id} is entered twice");
        self.assert_is_last_in(id);
        self.between.remove(&root);
    }

    fn exit(&mut self, id: usize) {
        self.assert_is_last_in(id);
        assert!(self.active.remove(&id), "s{id} is left without having been entered");
        self.forget_inside(id);
    }

    fn forget_inside(&mut self, id: usize) {
        let project = self.project;
        for child in &project.states[id].children {
            assert!(!self.active.contains(child), "s{child} is still active after what holds it is left");
        }
        for machine in project.machines_of(id) {
            self.forget_inside(machine);
            self.between.remove(&machine);
            self.ended.remove(&machine);
        }
    }

    /// Holds between the game's calls, though not in the middle of a transition.
    pub(crate) fn assert_is_legal(&self) {
        for (id, state) in self.project.states.iter().enumerate() {
            let expected = match state.kind {
                _ if !self.is_active(id) => 0,
                Kind::Compound => 1,
                _ => state.children.len(),
            };
            let found = state.children.iter().filter(|&&child| self.is_active(child)).count();
            let is_between = found == 0 && self.between.contains(&state.root);
            assert!(found == expected || is_between, "s{id} has {found} active states, not {expected}");
        }
    }
}
