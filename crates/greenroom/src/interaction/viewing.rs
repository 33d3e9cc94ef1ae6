//! Whether one character can see and use one object, and why not.

use super::definition::{ActionId, Condition, InteractorDef, ObjectDef, Point, Test, describe_state};
use super::instance::{Object, Tracked};
use super::sight::{Sight, place_of};
use crate::base::{
    ActorId, Name, Place, Queries, Refusal, Time, Topic, Trace, Vec3, Verdict, View, World, hidden, known,
};

/// The first thing that stands between a character and a use. The greater it is, the further the character got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Obstacle {
    Distance,
    Height,
    Facing,
    Side,
    LineOfSight,
    Disabled,
    /// This one of `visible_if`.
    Hidden(usize),
    /// This one of `usable_if`.
    Locked(usize),
    Cooldown,
    NoAction,
    Paused,
    /// On a client: a use of it is over here, and the server has yet to say what came of it.
    Awaited,
    InUse,
}

impl Obstacle {
    fn condition(self, def: &ObjectDef) -> Option<&Condition> {
        match self {
            Self::Hidden(index) => Some(&def.visible_if[index]),
            Self::Locked(index) => Some(&def.usable_if[index]),
            _ => None,
        }
    }

    /// The refusal, and the `else` of its condition.
    pub(super) fn refusal(self, def: &ObjectDef) -> (Refusal, Option<Name>) {
        let refusal = match self {
            Self::Distance => Refusal::Distance,
            Self::Height => Refusal::Height,
            Self::LineOfSight => Refusal::LineOfSight,
            Self::Cooldown => Refusal::Cooldown,
            Self::Facing => Refusal::Facing,
            Self::Side => Refusal::Side,
            Self::Disabled => Refusal::Disabled,
            Self::Hidden(_) | Self::Locked(_) => Refusal::Condition,
            Self::NoAction => Refusal::NoActionForState,
            Self::Paused | Self::Awaited => Refusal::Busy,
            Self::InUse => Refusal::InUse,
        };
        (refusal, self.condition(def).and_then(|condition| condition.reason))
    }
}

/// One character and one object.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) character: ActorId,
    pub(super) interactor: &'a InteractorDef,
    pub(super) id: ActorId,
    pub(super) object: &'a Object,
    pub(super) def: &'a ObjectDef,
    /// With none, the first that the object offers.
    pub(super) verb: Option<Name>,
}

/// The game's answers, and whether one has been used that could change with nothing to announce it.
pub(super) struct Inquiry<'q> {
    queries: &'q dyn Queries,
    pub(super) is_restless: bool,
}

impl<'q> Inquiry<'q> {
    pub(super) fn new(queries: &'q dyn Queries) -> Self {
        Self { queries, is_restless: false }
    }

    pub(super) fn ask(&mut self) -> &dyn Queries {
        self.is_restless = true;
        self.queries
    }
}

impl Pair<'_> {
    pub(super) fn look(self, world: &mut World, inquiry: &mut Inquiry<'_>) -> Tracked {
        let sight = self.sight(world, inquiry);
        let side = self.side(sight);
        let id = side.and_then(|side| Some((side, self.action_on(side)?)));
        let action = id.map(|(side, action)| &self.def.sides[side].actions[action]);
        let obstacle = self.misplacement(inquiry, sight, side).or_else(|| self.obstacle(world, inquiry, id));
        let refusal = self.told(obstacle).map(|obstacle| obstacle.refusal(self.def));
        let view = View {
            object: self.id,
            kind: self.def.view.or(self.interactor.view).unwrap_or(known!("default")),
            side: side.map(|side| side as u16),
            visible: obstacle.is_none_or(|obstacle| obstacle >= Obstacle::Locked(0)),
            refusal: refusal.map(|(refusal, _)| refusal),
            reason: refusal.and_then(|(_, reason)| reason),
            verb: action.map(|action| action.verb),
            has_hold: action.is_some_and(|action| action.hold.fixed() != Some(Time::ZERO)),
            held: None,
        };
        Tracked { view, sight, obstacle }
    }

    /// What the character is told. Others' claims come before any other reason.
    pub(super) fn told(self, obstacle: Option<Obstacle>) -> Option<Obstacle> {
        if self.is_full() { Some(Obstacle::InUse) } else { obstacle }
    }

    pub(super) fn is_full(self) -> bool {
        self.object.users.iter().filter(|&&user| user != self.character).count() >= self.def.slots
    }

    pub(super) fn action_on(self, side: usize) -> Option<usize> {
        self.def.sides[side].action_for(self.object.state, self.verb)
    }

    pub(super) fn is_obscured(self, inquiry: &mut Inquiry<'_>) -> bool {
        self.def.needs_line_of_sight && !inquiry.ask().line_of_sight(self.character, self.id)
    }

    pub(super) fn angle(self) -> f64 {
        self.def.angle.unwrap_or(self.interactor.angle)
    }

    pub(super) fn sight(self, world: &World, inquiry: &mut Inquiry<'_>) -> Sight {
        let place = place_of(world, self.id);
        Sight::new(place_of(world, self.character), place, self.point(place, place, inquiry))
    }

    /// What must be faced when the object is at `place`. The game knows a socket only as it is at `present`.
    pub(super) fn point(self, place: Place, present: Place, inquiry: &mut Inquiry<'_>) -> Vec3 {
        match self.def.point {
            Point::Origin => place.at,
            Point::Offset(offset) => place.locate(offset),
            Point::Socket(name) => {
                let socket = inquiry.ask().socket(name, self.id).filter(|point| point.is_finite());
                socket.map_or(place.at, |point| point + (place.at - present.at))
            }
        }
    }

    /// Of the sides that contain the character, the first with an action for the state, or else the first.
    fn side(self, sight: Sight) -> Option<usize> {
        let mut around = self.def.sides.iter().enumerate().filter(|(_, side)| sight.stands_in(side.sector));
        let with_action = around.clone().find(|&(side, _)| self.action_on(side).is_some());
        with_action.or_else(|| around.next()).map(|(index, _)| index)
    }

    fn misplacement(self, inquiry: &mut Inquiry<'_>, sight: Sight, side: Option<usize>) -> Option<Obstacle> {
        if !sight.reaches(self.def.reach) {
            Some(Obstacle::Distance)
        } else if !sight.is_level(self.def.height) {
            Some(Obstacle::Height)
        } else if !sight.faces(self.angle()) {
            Some(Obstacle::Facing)
        } else if side.is_none() {
            Some(Obstacle::Side)
        } else {
            self.is_obscured(inquiry).then_some(Obstacle::LineOfSight)
        }
    }

    /// What stops a character that is in place.
    fn obstacle(
        self,
        world: &mut World,
        inquiry: &mut Inquiry<'_>,
        action: Option<ActionId>,
    ) -> Option<Obstacle> {
        self.broken_rule(world, inquiry, action, |_| true)
            .or_else(|| self.object.cools_at.map(|_| Obstacle::Cooldown))
            .or_else(|| action.is_none().then_some(Obstacle::NoAction))
            .or_else(|| world.is_paused(self.id).then_some(Obstacle::Paused))
            .or_else(|| self.object.is_awaited.then_some(Obstacle::Awaited))
            .or_else(|| self.is_full().then_some(Obstacle::InUse))
    }

    /// Tests the enabled flag, and the conditions that `counts` picks.
    pub(super) fn broken_rule(
        self,
        world: &mut World,
        inquiry: &mut Inquiry<'_>,
        action: Option<ActionId>,
        counts: impl Fn(&Condition) -> bool,
    ) -> Option<Obstacle> {
        if world.get_as(self.id, hidden::object_enabled()) == Some(false) {
            return Some(Obstacle::Disabled);
        }
        let mut failing = |conditions: &[Condition]| {
            conditions.iter().position(|condition| {
                condition.binds(action) && counts(condition) && !self.holds(world, inquiry, condition)
            })
        };
        (failing(&self.def.visible_if).map(Obstacle::Hidden))
            .or_else(|| failing(&self.def.usable_if).map(Obstacle::Locked))
    }

    fn holds(self, world: &mut World, inquiry: &mut Inquiry<'_>, condition: &Condition) -> bool {
        match &condition.test {
            Test::Ask(name) => inquiry.ask().condition(*name, self.id, self.character),
            Test::Expression(expr) => {
                inquiry.is_restless |= expr.is_restless;
                expr.holds(world, &self.object.frame(self.id, self.character))
            }
        }
    }

    /// A decision about the object, placed at the start of its file.
    pub(super) fn trace(self, world: &World, verdict: Verdict, reason: impl Into<String>) -> Trace {
        let subject = world.name_of(self.id).unwrap_or(self.def.name);
        Trace::new(self.def.name, subject, verdict, reason)
            .at(self.def.location)
            .about([Topic::Use(Some(self.id))])
            .routine_if(verdict == Verdict::Skipped)
    }

    pub(super) fn explain(self, world: &World, verdict: Verdict, obstacle: Obstacle, sight: Sight) -> Trace {
        let reason = match obstacle {
            Obstacle::Distance if sight.reaches(self.def.reach) => "no trigger overlaps it".into(),
            Obstacle::Distance => {
                format!("it is {:.2} m away, and its reach is {} m", sight.distance, self.def.reach)
            }
            Obstacle::Height => format!(
                "it is {:.2} m above or below, and the limit is {} m",
                sight.height,
                self.def.height.unwrap_or_default()
            ),
            Obstacle::LineOfSight => "the game says that something is in the way".into(),
            Obstacle::Cooldown => match self.object.cools_at.filter(|&end| end != Time::MAX) {
                Some(end) => format!("its cooldown has {} to go", end - world.now(self.id)),
                None => "its cooldown is not over".into(),
            },
            Obstacle::NoAction if self.side(sight).is_some_and(|side| self.action_on(side).is_some()) => {
                format!("this side has no action with that verb for {}", describe_state(self.object.state))
            }
            Obstacle::Facing => {
                format!(
                    "it is {:.1}° from straight ahead, and the limit is {}°",
                    sight.turn,
                    self.angle() / 2.0
                )
            }
            Obstacle::Side => {
                let arcs =
                    Vec::from_iter(self.def.sides.iter().map(|side| side.sector.to_string())).join(" or ");
                format!(
                    "the character stands at {:.1}°, outside the arc {arcs}",
                    sight.bearing.unwrap_or(0.0)
                )
            }
            Obstacle::Disabled => "it is not enabled".into(),
            Obstacle::Hidden(index) => self.why_not(world, &self.def.visible_if[index]),
            Obstacle::Locked(index) => self.why_not(world, &self.def.usable_if[index]),
            Obstacle::NoAction => {
                format!("this side has no action for {}", describe_state(self.object.state))
            }
            Obstacle::Paused => "it is paused".into(),
            Obstacle::Awaited => "the server has yet to commit the last use of it".into(),
            Obstacle::InUse => {
                let users = Vec::from_iter(self.object.users.iter().map(|&user| world.show(user.into())));
                format!("{} {} using it", users.join(" and "), if users.len() == 1 { "is" } else { "are" })
            }
        };
        let location = match obstacle {
            Obstacle::NoAction => self.side(sight).map(|side| self.def.sides[side].location),
            Obstacle::Distance => self.def.setting("distance"),
            Obstacle::Height => self.def.setting("height"),
            Obstacle::Facing => self.def.setting("angle").or(self.interactor.location),
            Obstacle::Side => self.def.setting("sides"),
            Obstacle::LineOfSight => self.def.setting("line_of_sight"),
            Obstacle::Cooldown => self.def.setting("cooldown"),
            Obstacle::Disabled => self.def.setting("enabled"),
            Obstacle::InUse => self.def.setting("slots"),
            _ => obstacle.condition(self.def).map(|condition| condition.location),
        };
        self.trace(world, verdict, reason).at(location.unwrap_or(self.def.location))
    }

    fn why_not(self, world: &World, condition: &Condition) -> String {
        match &condition.test {
            Test::Expression(expr) => expr.why_not(world, &self.object.frame(self.id, self.character)),
            Test::Ask(name) => format!("the game says that `{name}` does not hold"),
        }
    }
}
