//! Which of the usable objects a press would use.

use std::cmp::Ordering;

use super::definition::FocusTest;
use super::sight::{ANGLE_SLACK, DISTANCE_SLACK, Sight};
use super::viewing::{Inquiry, Pair};
use crate::base::ActorId;

/// Totals that differ by less than this share are a tie, so that 0.1 + 0.2 does not beat 0.3.
const SCORE_SLACK: f64 = 1e-7;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) object: ActorId,
    score: f64,
    sight: Sight,
}

impl Candidate {
    pub(super) fn new(pair: Pair<'_>, sight: Sight, inquiry: &mut Inquiry<'_>) -> Self {
        let score = |&(test, multiplier): &(FocusTest, f64)| {
            let score = match test {
                FocusTest::Priority => f64::from(pair.def.priority),
                FocusTest::Distance => 1.0 / (1.0 + f64::from(sight.distance)),
                FocusTest::Angle => 1.0 - sight.turn / 180.0,
                FocusTest::Ask(name) => match inquiry.ask().score(name, pair.id, pair.character) {
                    score if score > 0.0 => f64::from(score.min(f32::MAX)),
                    _ => 0.0,
                },
            };
            score * multiplier
        };
        Self { object: pair.id, score: pair.interactor.focus.iter().map(score).sum(), sight }
    }

    /// Ties go to the present focus, then the smaller angle, the shorter distance and the lower id.
    pub(super) fn beats(self, other: Self, focus: Option<ActorId>) -> bool {
        let is_focus = |candidate: Self| Some(candidate.object) == focus;
        compare(self.score, other.score, SCORE_SLACK * self.score.max(other.score))
            .then(is_focus(self).cmp(&is_focus(other)))
            .then(compare(other.sight.turn, self.sight.turn, ANGLE_SLACK))
            .then(compare(other.sight.distance.into(), self.sight.distance.into(), DISTANCE_SLACK.into()))
            .then(other.object.cmp(&self.object))
            .is_gt()
    }
}

fn compare(a: f64, b: f64, slack: f64) -> Ordering {
    if (a - b).abs() <= slack { Ordering::Equal } else { a.total_cmp(&b) }
}
