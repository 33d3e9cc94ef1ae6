//! What is kept for each character and each object.

use std::sync::Arc;

use smallvec::SmallVec;

use super::definition::{Action, InteractorDef, ObjectDef, Side};
use super::index::Index;
use super::sight::Sight;
use super::viewing::Obstacle;
use crate::base::{ActorId, Catalog, Name, PerActor, Refusal, TaskId, Time, UsePhase, View, Work, World};
use crate::expr::Frame;

/// All of the system's state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interaction {
    pub(crate) characters: PerActor<Character>,
    pub(crate) objects: PerActor<Object>,
    pub(super) index: Index,
    /// Scratch space for one character's search.
    pub(super) nearby: Vec<ActorId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub(super) def: u32,
    /// The state as last reported. The variable runs ahead of it until its change is noticed.
    pub(crate) state: Option<Name>,
    /// When it took that state, on its own clock.
    pub(super) changed_at: Time,
    /// Who has claimed it.
    pub(crate) user: Option<ActorId>,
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
    pub(crate) is_controlled: bool,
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
        Self { def, is_controlled: true, overlaps, tracked, focus: None, using: None, refusal: None }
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
        }
    }

    pub(crate) fn hold_progress(&self, world: &World, id: ActorId) -> f32 {
        self.using.map_or(0.0, |using| match using.stage {
            Stage::Holding { since, until } => (world.now(id) - since).fraction_of(until - since),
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
}

impl Use {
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
    Holding { since: Time, until: Time },
    Moving { movement: Work },
    Acting { action: Work, movement: Option<Work> },
}

impl Stage {
    pub(super) fn is_holding(self) -> bool {
        matches!(self, Self::Holding { .. })
    }

    /// The move and the action, if they are running.
    pub(super) fn work(self) -> (Option<Work>, Option<Work>) {
        match self {
            Self::Holding { .. } => (None, None),
            Self::Moving { movement } => (Some(movement), None),
            Self::Acting { action, movement } => (movement, Some(action)),
        }
    }

    /// The same work, with its durations ending later.
    pub(super) fn postponed(self, by: Time) -> Self {
        let later = |work| if let Work::Until(end) = work { Work::Until(end + by) } else { work };
        match self {
            Self::Holding { .. } => self,
            Self::Moving { movement } => Self::Moving { movement: later(movement) },
            Self::Acting { action, movement } => {
                Self::Acting { action: later(action), movement: movement.map(later) }
            }
        }
    }

    /// When the stage next needs attention, unless a task's result comes first.
    pub(super) fn deadline(self) -> Time {
        match self {
            Self::Holding { until, .. } => until,
            Self::Moving { movement } => movement.deadline(),
            Self::Acting { action, .. } => action.deadline(),
        }
    }
}
