//! What is kept for each character and each object.

use std::sync::Arc;

use smallvec::SmallVec;

use super::definition::{Action, Cancel, InteractorDef, ObjectDef, Side};
use super::index::Index;
use super::policy::{Part, Run, Step};
use super::shared::Shared;
use super::sight::Sight;
use super::viewing::Obstacle;
use crate::base::{ActorId, Catalog, Name, PerActor, Refusal, TaskId, Time, UsePhase, View, World};
use crate::expr::Frame;

/// All of the system's state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interaction {
    pub(crate) characters: PerActor<Character>,
    pub(crate) objects: PerActor<Object>,
    pub(super) index: Index,
    /// Scratch space for one character's search.
    pub(super) nearby: Vec<ActorId>,
    pub(crate) shared: Shared,
}

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub(super) def: u32,
    /// The state as last reported. The variable runs ahead of it until its change is noticed.
    pub(crate) state: Option<Name>,
    /// When it took that state, on its own clock.
    pub(super) changed_at: Time,
    /// Who has claimed it. On a client that may be someone whom the client does not have.
    pub(crate) user: Option<ActorId>,
    /// On a client: whether a use of it is over here, and waits for the server to commit it.
    pub(super) is_awaited: bool,
    /// The characters that have a view of it, in order of id.
    pub(super) trackers: SmallVec<[ActorId; 2]>,
    /// The instances of its tasks that say `keep`, once they have run.
    pub(super) kept: Vec<Option<TaskId>>,
}

impl Object {
    /// Where its expressions and actions run.
    pub(super) fn frame(&self, id: ActorId, user: ActorId) -> Frame<'static> {
        Frame { user: Some(user), ..Frame::new(id, self.changed_at) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Character {
    pub(super) def: Arc<InteractorDef>,
    /// Whether the game wants this machine to control it.
    pub(super) is_wanted: bool,
    /// The objects that the host says its triggers overlap, and how many triggers do.
    pub(super) overlaps: Vec<(ActorId, u32)>,
    /// In order of id.
    pub(super) tracked: Vec<Tracked>,
    pub(crate) focus: Option<ActorId>,
    pub(super) using: Option<Use>,
    /// Why the last press came to nothing, with the `else` of its condition.
    pub(crate) refusal: Option<(Refusal, Option<Name>)>,
}

impl Character {
    pub(super) fn new(def: Arc<InteractorDef>) -> Self {
        let (overlaps, tracked) = (Vec::new(), Vec::new());
        Self { def, is_wanted: true, overlaps, tracked, focus: None, using: None, refusal: None }
    }

    pub(crate) fn is_controlled(&self, world: &World, id: ActorId) -> bool {
        self.is_wanted && world.standing(id).is_controlled()
    }

    pub(super) fn tracking(&self, object: ActorId) -> Option<&Tracked> {
        let position = self.tracked.binary_search_by_key(&object, |tracked| tracked.view.object).ok()?;
        Some(&self.tracked[position])
    }

    pub(crate) fn views(&self) -> impl Iterator<Item = View> {
        self.tracked.iter().map(|tracked| tracked.view)
    }

    pub(crate) fn target(&self) -> Option<ActorId> {
        self.using.map(|using| using.object)
    }

    pub(crate) fn phase(&self) -> UsePhase {
        match self.using.map(|using| using.stage) {
            None => UsePhase::None,
            Some(Stage::Holding { .. }) => UsePhase::Holding,
            Some(Stage::Moving { .. }) => UsePhase::Moving,
            Some(Stage::Acting { .. }) => UsePhase::Acting,
            Some(Stage::Ending) => UsePhase::Ending,
        }
    }

    pub(crate) fn elapsed(&self, world: &World, id: ActorId) -> Time {
        self.using.map_or(Time::ZERO, |using| using.elapsed(world, id))
    }

    /// Whether the game may end its use on this machine. A client may do only what its player could.
    pub(crate) fn may_abort(&self, defs: &Catalog<ObjectDef>) -> bool {
        self.using.is_none_or(|using| {
            using.part.decides()
                || using.part.is_predicting() && !using.is_over() && defs[using.def].cancel != Cancel::Never
        })
    }

    pub(crate) fn hold_progress(&self, world: &World, id: ActorId) -> f32 {
        self.using.map_or(0.0, |using| match using.stage {
            Stage::Holding { until } => using.elapsed(world, id).fraction_of(until - using.since),
            _ => 1.0,
        })
    }
}

/// A view, and what it was worked out from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tracked {
    pub(super) view: View,
    pub(super) sight: Sight,
    pub(super) obstacle: Option<Obstacle>,
}

/// One use. The object, the side and the action are fixed at the press.
#[derive(Clone, Copy, Debug)]
pub(super) struct Use {
    pub(super) object: ActorId,
    /// The object's definition.
    pub(super) def: u32,
    pub(super) side: u16,
    pub(super) action: usize,
    pub(super) stage: Stage,
    /// While the claimed object is paused: since when, on the character's clock.
    pub(super) stalled_at: Option<Time>,
    /// When the stage began here.
    pub(super) since: Time,
    /// How long it had run on the server by then.
    pub(super) head_start: Time,
    pub(super) part: Part,
    /// That of the client's request, or 0.
    pub(super) number: u32,
    /// On a server: for each step, whether the player's machine has finished it.
    pub(super) done_by_player: [bool; 2],
}

impl Use {
    pub(super) fn new(object: ActorId, def: u32, side: u16, action: usize, stage: Stage, now: Time) -> Self {
        Self {
            object,
            def,
            side,
            action,
            stage,
            stalled_at: None,
            since: now,
            head_start: Time::ZERO,
            part: Part::Whole,
            number: 0,
            done_by_player: [false; 2],
        }
    }

    /// In its present stage.
    pub(super) fn elapsed(self, world: &World, id: ActorId) -> Time {
        self.stalled_at.unwrap_or(world.now(id)) - self.since + self.head_start
    }

    /// Whether its work is done, so that the player can no longer call it off.
    pub(super) fn is_over(self) -> bool {
        matches!(self.stage, Stage::Ending)
    }

    pub(super) fn awaits_server(self) -> bool {
        self.is_over() && self.part.is_predicting()
    }

    pub(super) fn side(self, defs: &Catalog<ObjectDef>) -> &Side {
        &defs[self.def].sides[usize::from(self.side)]
    }

    pub(super) fn action(self, defs: &Catalog<ObjectDef>) -> &Action {
        &self.side(defs).actions[self.action]
    }
}

/// The phases that last. Times are on the character's clock. In all but the first, the object is claimed.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stage {
    Holding {
        until: Time,
    },
    Moving {
        movement: Run,
    },
    Acting {
        action: Run,
        movement: Option<Run>,
    },
    /// The work is done, and this machine may not commit it: a client never, and a listen host not yet.
    Ending,
}

impl Stage {
    pub(super) fn is_holding(self) -> bool {
        matches!(self, Self::Holding { .. })
    }

    /// The move and the action, if they are running.
    pub(super) fn runs(self) -> (Option<Run>, Option<Run>) {
        match self {
            Self::Holding { .. } | Self::Ending => (None, None),
            Self::Moving { movement } => (Some(movement), None),
            Self::Acting { action, movement } => (movement, Some(action)),
        }
    }

    pub(super) fn run_mut(&mut self, step: Step) -> Option<&mut Run> {
        match (self, step) {
            (Self::Moving { movement }, Step::Move) => Some(movement),
            (Self::Acting { movement, .. }, Step::Move) => movement.as_mut(),
            (Self::Acting { action, .. }, Step::Action) => Some(action),
            _ => None,
        }
    }

    /// The same work, with its durations ending later.
    pub(super) fn postponed(mut self, by: Time) -> Self {
        for step in [Step::Move, Step::Action] {
            self.run_mut(step).into_iter().for_each(|run| *run = run.postponed(by));
        }
        self
    }

    /// When the stage next needs attention, unless a task's result comes first.
    pub(super) fn deadline(self) -> Time {
        match self {
            Self::Holding { until } => until,
            Self::Moving { movement } => movement.deadline(),
            Self::Acting { action, .. } => action.deadline(),
            Self::Ending => Time::MAX,
        }
    }
}
