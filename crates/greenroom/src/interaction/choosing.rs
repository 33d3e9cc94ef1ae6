//! Which object and which action a press is for.

use smallvec::SmallVec;

use super::focus::Candidate;
use super::instance::{Stage, Tracked, Use};
use super::scene::Scene;
use super::viewing::{Inquiry, Obstacle, Pair};
use crate::base::{ActorId, Queries, Refusal, System, Target, Time, Wish};

impl Scene<'_> {
    /// Keeps a wish for the character's next turn, when the game can be asked questions. Says whether it is a character.
    pub(crate) fn send_on_errand(&mut self, id: ActorId, wish: Wish) -> bool {
        let Some(character) = self.state.characters.get_mut(id) else { return false };
        character.errand = Some(wish);
        self.world.wake(id, System::Interaction);
        true
    }

    /// The use that a wish comes to, from views that are up to date. With none, the refusal has been reported.
    pub(super) fn choose(&mut self, id: ActorId, wish: Wish, queries: &dyn Queries) -> Option<Use> {
        let inquiry = &mut Inquiry::new(queries);
        let options = self.options(id, wish, inquiry);
        let Some(Tracked { view, .. }) = self.best(id, wish, &options, inquiry) else {
            self.refuse_all(id, wish.target, &options, inquiry);
            return None;
        };
        let (object, side) = (self.state.objects.get(view.object)?, view.side?);
        let (def, now) = (object.def, self.world.now(id));
        let action = self.defs[def].sides[usize::from(side)].action_for(object.state, view.verb)?;
        let until = now + self.hold_length(id, view.object, side, action);
        Some(Use::new(view.object, def, side, action, Stage::Holding { until }, now))
    }

    pub(super) fn hold_length(&mut self, id: ActorId, object: ActorId, side: u16, action: usize) -> Time {
        let Some(it) = self.state.objects.get(object) else { return Time::ZERO };
        self.defs[it.def].sides[usize::from(side)].actions[action]
            .hold
            .value(self.world, &it.frame(object, id))
    }

    /// The views of the objects that the wish could be for, as they are with its verb.
    fn options(&mut self, id: ActorId, wish: Wish, inquiry: &mut Inquiry<'_>) -> SmallVec<[Tracked; 8]> {
        let tracked = self.state.characters.get(id).into_iter().flat_map(|character| &character.tracked);
        let mut options: SmallVec<[Tracked; 8]> = SmallVec::from_iter(
            tracked.copied().filter(|it| wish.target.includes(self.world, it.view.object)),
        );
        for option in options.iter_mut().filter(|_| wish.verb.is_some()) {
            if let Some(pair) = self.state.pair(self.defs, id, option.view.object) {
                *option = Pair { verb: wish.verb, ..pair }.look(self.world, inquiry);
            }
        }
        options
    }

    fn best(
        &self,
        id: ActorId,
        wish: Wish,
        options: &[Tracked],
        inquiry: &mut Inquiry<'_>,
    ) -> Option<Tracked> {
        let mut usable = options.iter().copied().filter(|option| option.view.is_usable());
        if wish.target != Target::Focus {
            return usable.min_by(|a, b| a.sight.distance.total_cmp(&b.sight.distance));
        }
        let focus = self.state.characters.get(id)?.focus;
        let chosen = if wish.verb.is_none() {
            focus?
        } else {
            let candidates = usable.clone().filter_map(|option| {
                Some(Candidate::new(
                    self.state.pair(self.defs, id, option.view.object)?,
                    option.sight,
                    inquiry,
                ))
            });
            candidates.reduce(|best, next| if next.beats(best, focus) { next } else { best })?.object
        };
        usable.find(|option| option.view.object == chosen)
    }

    /// Gives the refusal of the object that the character came closest to using.
    fn refuse_all(&mut self, id: ActorId, target: Target, options: &[Tracked], inquiry: &mut Inquiry<'_>) {
        let furthest = options
            .iter()
            .min_by(|a, b| b.obstacle.cmp(&a.obstacle).then(a.sight.turn.total_cmp(&b.sight.turn)));
        if let Some(&tracked) = furthest
            && let Some(pair) = self.state.pair(self.defs, id, tracked.view.object)
            && let Some(obstacle) = pair.told(tracked.obstacle)
        {
            self.refuse_object(id, tracked.view.object, obstacle, tracked.sight);
        } else if let Target::Object(object) = target {
            let Some(pair) = self.state.living_pair(self.defs, self.world, id, object) else {
                return self
                    .refuse_press(id, Refusal::UnknownObject, None, |_| "there is no such object".into());
            };
            let (obstacle, sight) =
                (pair.told(None).unwrap_or(Obstacle::Distance), pair.sight(self.world, inquiry));
            self.refuse_object(id, object, obstacle, sight);
        } else {
            self.refuse_press(id, Refusal::Distance, None, |_| "nothing is in reach".into());
        }
    }
}
