//! For an AI: finding an object from afar, and keeping a slot in it on the way there.
//!
//! A reservation is the first stage of a use, so whatever aborts a use frees one too.

use super::definition::{ActionId, Condition, ObjectDef, Test};
use super::instance::{Interaction, Stage, Use};
use super::scene::Scene;
use super::sight::place_of;
use super::viewing::{Inquiry, Obstacle, Pair};
use crate::base::{
    AbortCause, ActorId, Catalog, Name, Queries, Refusal, System, Time, UsePhase, World, hidden,
};

impl Pair<'_> {
    /// An action that the character could start if it were in place, or else what would stop it.
    fn prospect(self, world: &World, queries: &dyn Queries) -> Result<ActionId, Obstacle> {
        let fails = |condition: &Condition| match &condition.test {
            Test::Ask(name) => !queries.condition(*name, self.id, self.character),
            Test::Expression(expr) => {
                expr.peek(world, &self.object.frame(self.id, self.character)) != true.into()
            }
        };
        let failing =
            |conditions: &[Condition], action| conditions.iter().position(|it| it.binds(action) && fails(it));
        let obstacle = (self.told(None))
            .or_else(|| {
                (world.get_as(self.id, hidden::object_enabled()) == Some(false)).then_some(Obstacle::Disabled)
            })
            .or_else(|| failing(&self.def.visible_if, None).map(Obstacle::Hidden))
            .or_else(|| failing(&self.def.usable_if, None).map(Obstacle::Locked))
            .or_else(|| self.object.cools_at.map(|_| Obstacle::Cooldown))
            .or_else(|| world.is_paused(self.id).then_some(Obstacle::Paused));
        obstacle.map_or(Ok(()), Err)?;

        let mut obstacle = Obstacle::NoAction;
        for (side, it) in self.def.sides.iter().enumerate() {
            for (action, _) in it.actions.iter().enumerate().filter(|(_, it)| it.state == self.object.state) {
                let Some(index) = failing(&self.def.usable_if, Some((side, action))) else {
                    return Ok((side, action));
                };
                obstacle = obstacle.min(Obstacle::Locked(index));
            }
        }
        Err(obstacle)
    }
}

impl Interaction {
    /// By the distance in a straight line, and then the lower id.
    pub(crate) fn nearest_usable(
        &self,
        defs: &Catalog<ObjectDef>,
        world: &World,
        id: ActorId,
        (tag, radius): (Name, f32),
        queries: &dyn Queries,
    ) -> Option<ActorId> {
        let (at, mut nearest) = (place_of(world, id).at, None);
        self.index.objects_within(at, radius, |object| {
            let found = ((place_of(world, object).at - at).length(), object);
            if found.0 <= radius
                && nearest.is_none_or(|nearest| found < nearest)
                && world.has_tag(object, tag)
                && self
                    .living_pair(defs, world, id, object)
                    .is_some_and(|pair| pair.prospect(world, queries).is_ok())
            {
                nearest = Some(found);
            }
        });
        nearest.map(|(_, object)| object)
    }
}

impl Scene<'_> {
    /// To reserve the same object again renews the lease.
    pub(crate) fn reserve(&mut self, id: ActorId, object: ActorId, lease: Time, queries: &dyn Queries) {
        if !self.takes_input(id) {
            return;
        }
        if let Some(using) = self.state.characters.get(id).and_then(|character| character.begun()) {
            return self.refuse_as_busy(id, using);
        }
        if !self.may_begin(id) {
            return;
        }
        let Some(pair) = self.state.living_pair(self.defs, self.world, id, object) else {
            return self.refuse_press(id, Refusal::UnknownObject, None, |_| "there is no such object".into());
        };
        let (def, (side, action)) = match pair.prospect(self.world, queries) {
            Ok(action) => (pair.object.def, action),
            Err(obstacle) => {
                let sight = pair.sight(self.world, &mut Inquiry::new(queries));
                return self.refuse_object(id, object, obstacle, sight);
            }
        };
        self.drop_reservation_unless(id, object);
        let using = Use::new(object, def, side as u16, action, Stage::Reserved { lease }, self.world.now(id));
        self.set_use(id, using);
        if self.take_slot(id, object) {
            self.report_phase(id, using, UsePhase::Reserved);
            self.publish_object(object);
        }
        self.world.wake(id, System::Interaction);
    }

    /// For a character whose use, if it has one, is a reservation.
    pub(super) fn drop_reservation_unless(&mut self, id: ActorId, object: ActorId) {
        if self.using(id).is_some_and(|using| using.object != object) {
            self.abort(id, AbortCause::Cancelled);
        }
    }
}
