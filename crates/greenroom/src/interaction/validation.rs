//! Whether a remote character stood where its request says, given that places travel apart from requests.

use std::collections::VecDeque;
use std::ops::Range;

use super::messages::Aim;
use super::sight::{Sight, place_of};
use super::viewing::{Inquiry, Obstacle, Pair};
use crate::base::{Place, Time, World};

/// How closely a server checks its clients' requests to use objects.
///
/// The claim, the state's revision and the action are always checked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Validation {
    /// Whether to check distance, height, facing, side, line of sight, the enabled flag, conditions and the hold. By default true.
    pub enabled: bool,
    /// Metres added to an object's reach and height. By default 0.5.
    pub distance: f32,
    /// Degrees added to each edge of what a character faces, and of a side's arc. By default 15.
    pub angle: f32,
    /// Taken off an object's hold. By default 0.15 s.
    pub hold: Time,
    /// How long a place still counts once it has been left, for a request that was held up. By default 1 s.
    pub history: Time,
    /// How long a request waits for its character to arrive, for a place that was held up. By default 0.5 s.
    pub patience: Time,
}

impl Default for Validation {
    fn default() -> Self {
        Self {
            enabled: true,
            distance: 0.5,
            angle: 15.0,
            hold: Time::from_millis(150),
            history: Time::SECOND,
            patience: Time::from_millis(500),
        }
    }
}

/// The places that an actor has lately left, and when, oldest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    left: VecDeque<(Time, Place)>,
    /// The server has put the actor where it is, and it has not moved since.
    is_pinned: bool,
}

impl Trail {
    const MOST_PLACES: usize = 256;
    /// Each of an object's places is tried with each of a character's, so it keeps few.
    const OBJECT_SAMPLES: f64 = 16.0;
    /// The most that is added to `history` or `patience` when the places themselves are held up.
    const LONGEST_STALL: Time = Time::from_secs(5);
    /// How much of a stall each place of a burst can account for.
    const LONGEST_STRIDE: Time = Time::from_millis(100);

    pub(super) fn record(&mut self, left: Place, now: Time, history: Time) {
        let oldest = now - history - Self::LONGEST_STALL;
        while self.left.len() >= Self::MOST_PLACES || self.left.front().is_some_and(|&(at, _)| at < oldest) {
            self.left.pop_front();
        }
        self.left.push_back((now, left));
        self.is_pinned = false;
    }

    pub(super) fn pin(&mut self) {
        self.left.clear();
        self.is_pinned = true;
    }

    pub(super) fn sample(&mut self, left: Place, now: Time, history: Time) {
        if self.left.back().is_none_or(|&(at, _)| now - at >= history.scaled(1.0 / Self::OBJECT_SAMPLES)) {
            self.record(left, now, history);
        }
    }

    /// How far back a request may look. Places that come in a burst were held up, as the request may have
    /// been, so the silence before them does not count against it.
    pub(super) fn horizon(&self, received_at: Time, history: Time) -> Time {
        let (mut horizon, mut credit) = (received_at - history, Time::ZERO);
        let times = self.left.iter().rev().map(|&(at, _)| at);
        for (later, earlier) in times.clone().zip(times.skip(1)) {
            if later < horizon {
                break;
            } else if later == earlier {
                credit += Self::LONGEST_STRIDE;
            } else {
                let silence = later - earlier - Self::LONGEST_STRIDE;
                horizon = horizon - silence.min(std::mem::take(&mut credit));
            }
        }
        horizon.max(received_at - history - Self::LONGEST_STALL)
    }

    /// Whether the place that a request was made from may be yet to come. If the character was on the move and
    /// has fallen silent, its places may have stalled, and the request waits for the next of them.
    pub(super) fn may_arrive(&self, received_at: Time, now: Time, slack: &Validation) -> bool {
        let deadline = received_at + slack.patience;
        let is_silent =
            self.left.back().is_some_and(|&(at, _)| (received_at - slack.patience..deadline).contains(&at));
        !self.is_pinned && (now < deadline || is_silent && now < deadline + Self::LONGEST_STALL)
    }

    pub(super) fn during(&self, times: Range<Time>) -> impl Iterator<Item = Place> + Clone {
        let [start, end] =
            [times.start, times.end].map(|time| self.left.partition_point(|&(at, _)| at < time));
        self.left.range(start..end.max(start)).map(|&(_, place)| place)
    }
}

/// One character's claim to stand at one side of one object.
pub(super) struct Alibi<'a> {
    pub(super) pair: Pair<'a>,
    pub(super) aim: Aim,
    /// Whether the player saw the state that the object is in.
    pub(super) is_current: bool,
    pub(super) slack: &'a Validation,
}

impl Alibi<'_> {
    /// Passes if the character is in place at any of `stands`, with the object where it is or at any of
    /// `object_was`. Otherwise gives the closest that it came.
    pub(super) fn check(
        &self,
        world: &World,
        inquiry: &mut Inquiry<'_>,
        stands: impl Iterator<Item = Place>,
        object_was: impl Iterator<Item = Place> + Clone,
    ) -> Result<(), (Obstacle, Sight)> {
        let object_is = place_of(world, self.pair.id);
        let mut closest: Option<(Obstacle, Sight)> = None;
        for stand in stands {
            for place in std::iter::once(object_is).chain(object_was.clone()) {
                let sight = Sight::new(stand, place, self.pair.point(place, object_is, inquiry));
                let Some(obstacle) = self.obstacle(sight) else {
                    // The game can say this only of the present, so no other place would do better.
                    return if self.pair.is_obscured(inquiry) {
                        Err((Obstacle::LineOfSight, sight))
                    } else {
                        Ok(())
                    };
                };
                closest = closest.filter(|&(best, _)| best >= obstacle).or(Some((obstacle, sight)));
            }
        }
        closest.map_or(Ok(()), Err)
    }

    fn obstacle(&self, sight: Sight) -> Option<Obstacle> {
        let (Self { pair, slack, .. }, degrees) = (self, f64::from(self.slack.angle.max(0.0)));
        if !sight.reaches(pair.def.reach + slack.distance.max(0.0)) {
            return Some(Obstacle::Distance);
        }
        if !sight.is_level(pair.def.height.map(|height| height + slack.distance.max(0.0))) {
            return Some(Obstacle::Height);
        }
        // This close to the origin, an error within the slack could turn any angle into any other.
        if sight.reaches(slack.distance) {
            return None;
        }
        if !sight.faces(pair.angle() + 2.0 * degrees) {
            return Some(Obstacle::Facing);
        }
        let (earlier, rest) = pair.def.sides.split_at(usize::from(self.aim.side).min(pair.def.sides.len()));
        let is_inside = rest.first().is_some_and(|side| sight.stands_in(side.sector.widened(degrees)));
        let is_outranked = self.is_current
            && earlier.iter().any(|side| {
                side.action_for(pair.object.state, pair.verb).is_some()
                    && sight.stands_in(side.sector.widened(-degrees))
            });
        (!is_inside || is_outranked).then_some(Obstacle::Side)
    }
}
