//! Objects and interactors, as their files define them.

use super::policy::Policy;
use super::sight::Sector;
use crate::base::{Location, Name, Time, Vec3, words};
use crate::expr::{Actions, Expr, Uses, WorkDef};

#[derive(Clone, Debug)]
pub(crate) struct ObjectDef {
    pub(crate) uses: Uses,
    pub(super) name: Name,
    pub(super) location: Location,
    pub(super) priority: u8,
    pub(super) hold: Time,
    pub(super) cancel: Cancel,
    /// In metres, seen from above.
    pub(super) reach: f32,
    /// Replaces the character's own.
    pub(super) angle: Option<f64>,
    pub(super) point: Point,
    pub(super) view: Option<Name>,
    pub(super) visible_if: Vec<Condition>,
    pub(super) usable_if: Vec<Condition>,
    pub(super) sides: Vec<Side>,
}

words! {
    /// The input that calls off a use.
    pub(super) enum Cancel {
        Never = "never",
        OnRelease = "on_release",
        OnPress = "on_press",
    }
}

/// What a character must face.
#[derive(Clone, Copy, Debug)]
pub(super) enum Point {
    Origin,
    /// It turns with the object.
    Offset(Vec3),
    Socket(Name),
}

#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub(super) test: Test,
    pub(super) reason: Option<Name>,
    /// `None` if the file does not say.
    pub(super) validate: Option<Validate>,
    pub(super) location: Location,
}

impl Condition {
    /// Whether a server checks it for a client's request.
    pub(super) fn is_validated(&self) -> bool {
        match self.validate.unwrap_or(Validate::Default) {
            Validate::Default => matches!(self.test, Test::Expression(_)),
            Validate::Always => true,
            Validate::Never => false,
        }
    }
}

words! {
    pub(super) enum Validate {
        Default = "default",
        Always = "always",
        Never = "never",
    }
}

#[derive(Clone, Debug)]
pub(super) enum Test {
    Expression(Expr),
    Ask(Name),
}

#[derive(Clone, Debug)]
pub(super) struct Side {
    pub(super) sector: Sector,
    pub(super) movement: Option<Job>,
    pub(super) start_action: StartAction,
    pub(super) actions: Vec<Action>,
    pub(super) location: Location,
}

impl Side {
    pub(super) fn action_for(&self, state: Option<Name>) -> Option<usize> {
        self.actions.iter().position(|action| action.state == state)
    }
}

words! {
    pub(super) enum StartAction {
        After = "after",
        With = "with",
    }
}

#[derive(Clone, Debug)]
pub(super) struct Action {
    pub(super) state: Option<Name>,
    /// With none, the action is over as soon as it starts.
    pub(super) job: Option<Job>,
    /// `Some(None)` empties the state.
    pub(super) then: Option<Option<Name>>,
    pub(super) on_finish: Actions,
    pub(super) location: Location,
}

/// The part of a move or an action that takes time.
#[derive(Clone, Debug)]
pub(super) struct Job {
    pub(super) work: WorkDef,
    /// With `keep`, where an object remembers the task's instance.
    pub(super) kept_in: Option<usize>,
    pub(super) policy: Policy,
    /// It is over no sooner than this, whoever finishes it.
    pub(super) min_time: Time,
}

#[derive(Clone, Debug)]
pub(crate) struct InteractorDef {
    /// The whole width of what it faces, in degrees.
    pub(super) angle: f64,
    pub(super) tracking: Tracking,
    pub(super) able_if: Option<Expr>,
    pub(super) view: Option<Name>,
    /// Each test with its multiplier.
    pub(super) focus: Vec<(FocusTest, f64)>,
}

impl Default for InteractorDef {
    fn default() -> Self {
        let focus = vec![(FocusTest::Priority, 1.0)];
        Self { angle: 45.0, tracking: Tracking::Index, able_if: None, view: None, focus }
    }
}

words! {
    pub(super) enum Tracking {
        Index = "index",
        Host = "host",
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum FocusTest {
    Priority,
    Distance,
    Angle,
    Ask(Name),
}

/// A state as a noun in a sentence.
pub(super) fn describe_state(state: Option<Name>) -> String {
    state.map_or("the empty state".into(), |state| format!("state `{state}`"))
}
