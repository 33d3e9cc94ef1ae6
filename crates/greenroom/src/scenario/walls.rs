//! What a scenario has said about lines of sight.

use crate::base::ActorId;

/// Answers, oldest first. Each is for the lines that have all of its actors as ends, so with none it is for every line.
#[derive(Default)]
pub(super) struct Walls(Vec<(Vec<ActorId>, bool)>);

impl Walls {
    pub(super) fn answer(&mut self, ends: Vec<ActorId>, is_clear: bool) {
        self.0.retain(|(older, _)| !ends.iter().all(|end| older.contains(end)));
        self.0.push((ends, is_clear));
    }

    pub(super) fn is_clear(&self, from: ActorId, to: ActorId) -> bool {
        let newest = self.0.iter().rfind(|(ends, _)| ends.iter().all(|end| [from, to].contains(end)));
        newest.is_none_or(|&(_, is_clear)| is_clear)
    }
}
