//! Memory for actors' variables, taken from the allocator in batches.

use std::sync::Arc;

use super::{Value, Vars};

/// The most lists in a batch, and the most values in a list that comes from one.
const MOST: usize = 64;

/// Lists that are allocated together lie together, where each would otherwise lie among its actor's other data.
/// A crowd's tick then reads them in order, from far fewer pages.
#[derive(Clone, Debug, Default)]
pub(super) struct Stock {
    /// By length, with the first to use last.
    spare: Vec<Vec<Box<[Value]>>>,
}

impl Stock {
    /// A copy for a new actor. A batch is a small part of the `crowd` that there is, so little is ever unused.
    pub(super) fn copy(&mut self, vars: &Vars, crowd: usize) -> Vars {
        let (len, batch) = (vars.values.len(), (crowd / 16).min(MOST));
        if batch == 0 || !(1..=MOST).contains(&len) {
            return vars.clone();
        }
        self.spare.resize_with(self.spare.len().max(len + 1), Vec::new);
        let spare = &mut self.spare[len];
        if spare.is_empty() {
            spare.extend((0..batch).map(|_| vars.values.clone()));
            spare.reverse();
        }
        let mut values = spare.pop().unwrap_or_default();
        values.clone_from(&vars.values);
        Vars { layout: Arc::clone(&vars.layout), values }
    }
}
