//! Which states and transitions no scenario has reached.

use super::Report;
use crate::base::Location;
use crate::library::Library;

/// Counts off a library's states and transitions as scenarios reach them.
#[derive(Clone, Debug)]
pub struct Coverage {
    total: usize,
    missed: Vec<(Location, String)>,
}

impl Coverage {
    /// Nothing reached yet.
    pub fn new(library: &Library) -> Self {
        let mut missed: Vec<(Location, String)> =
            library.0.all_uses().flat_map(|uses| &uses.landmarks).cloned().collect();
        missed.sort();
        // What a file inherits is listed again by each heir.
        missed.dedup();
        Self { total: missed.len(), missed }
    }

    /// Counts off what one run reached.
    pub fn add(&mut self, report: &Report) {
        self.missed.retain(|(location, _)| !report.reached.contains(location));
    }

    /// How many states and transitions there are.
    pub fn total(&self) -> usize {
        self.total
    }

    /// Those that none reached, described, in order of file and line.
    pub fn missed(&self) -> Vec<(Location, String)> {
        self.missed.clone()
    }
}
