//! What the runtime tells the game.

use super::{
    AbortCause, ActorId, Basis, BlockCause, ExperienceState, Fields, Name, NetEffect, Refusal, Task, Ticket,
    Time, Trace, UsePhase, View, Warning,
};

/// One thing that happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// The number of ticks begun when it happened.
    pub tick: u64,
    /// Whom it happened to. `None` for experiences.
    pub actor: Option<ActorId>,
    /// What happened.
    pub kind: EffectKind,
    /// In multiplayer, whether it was decided here, mirrored, predicted or corrected.
    pub basis: Basis,
}

/// What happened. Match with `..`, because variants may gain fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's doc covers its fields")]
pub enum EffectKind {
    /// The actor was spawned. Its first states are entered after this.
    Spawned,
    /// The actor is gone. Its last states were left before this.
    Despawned,
    /// An `emit` action ran.
    #[non_exhaustive]
    Emitted { name: Name, fields: Fields },
    /// The game should start this task, and later finish or fail it.
    TaskStarted(Task),
    /// The game should stop this task. A result for it is ignored.
    TaskCancelled(Task),

    /// A machine entered a state. `path` is its dotted path in the chart.
    #[non_exhaustive]
    Entered { chart: Name, state: Name, path: Name },
    /// A machine left a state.
    #[non_exhaustive]
    Exited { chart: Name, state: Name, path: Name },
    /// A machine reached a top-level final state.
    #[non_exhaustive]
    Finished { chart: Name },
    /// A machine never settled and has been stopped. A warning names the loop.
    #[non_exhaustive]
    Runaway { chart: Name },

    /// A brain changed state. `previous` is `None` when it starts or is reset.
    #[non_exhaustive]
    BrainChanged { state: Name, previous: Option<Name>, instigator: Option<ActorId>, reason: Option<Name> },
    /// A gate kept a brain out of a state. A block that stands is reported once.
    #[non_exhaustive]
    BrainBlocked { state: Name, cause: BlockCause },
    /// A brain died.
    #[non_exhaustive]
    Defeated { killer: Option<ActorId> },
    /// A brain began to flee.
    Fled,
    /// A brain was stunned, or its stun was lengthened, and has `duration` to go.
    #[non_exhaustive]
    Stunned { duration: Time },
    /// A brain's state will reach its `max_time` in `left`.
    #[non_exhaustive]
    TimeRunningOut { state: Name, left: Time },

    /// An animator's layer began a transition. If it `interrupted` one, it blends from a frozen pose.
    #[non_exhaustive]
    BlendStarted { layer: Name, from: Name, to: Name, duration: Time, interrupted: Option<Name> },
    /// An animator's state began to play.
    #[non_exhaustive]
    MotionEntered { layer: Name, state: Name },
    /// An animator's state stopped playing.
    #[non_exhaustive]
    MotionExited { layer: Name, state: Name },

    /// A character began to track an object, or its view of one changed.
    ViewChanged(View),
    /// A character stopped tracking an object.
    #[non_exhaustive]
    ViewLost { object: ActorId },
    /// What a press would use has changed.
    #[non_exhaustive]
    FocusChanged { object: Option<ActorId> },
    /// A character's use entered a phase.
    #[non_exhaustive]
    UsePhaseChanged { object: ActorId, phase: UsePhase },
    /// A press or a hold came to nothing. `reason` is the `else` of a failed condition.
    #[non_exhaustive]
    UseRefused { object: Option<ActorId>, refusal: Refusal, reason: Option<Name> },
    /// A use ran to its end, and its result is committed.
    #[non_exhaustive]
    UseFinished { object: ActorId },
    /// A use was cut short, and nothing is committed.
    #[non_exhaustive]
    UseAborted { object: ActorId, cause: AbortCause },
    /// An object's state changed.
    #[non_exhaustive]
    ObjectChanged { state: Option<Name>, previous: Option<Name> },

    /// The experience entered a state. `experience` is the one requested or running.
    #[non_exhaustive]
    ExperienceChanged { state: ExperienceState, experience: Option<Name> },
    /// The game set no experience, so `source` chose one.
    #[non_exhaustive]
    ExperienceChosen { experience: Name, source: Name },
    /// An experience could not be activated. One that was running still is.
    #[non_exhaustive]
    ExperienceFailed { experience: Name, reason: Box<str> },
    /// The tree of experiences could not be built, because its base is missing or broken.
    #[non_exhaustive]
    ExperienceTreeFailed { reason: Box<str> },
    /// A stage began. `index` counts from 0, up to `total` for the whole chain.
    #[non_exhaustive]
    StageStarted { experience: Name, stage: Name, index: u32, total: u32 },
    /// A stage is being undone. `task` and `name` are those of the task that it ran, if any.
    #[non_exhaustive]
    StageUndone { experience: Name, stage: Name, task: Option<super::TaskId>, name: Option<Name> },
    /// A stage's `feature` gained its first user (`on`) or lost its last.
    #[non_exhaustive]
    FeatureChanged { feature: Name, on: bool },
    /// An experience's data gained its first user (`loaded`) or lost its last.
    #[non_exhaustive]
    DataChanged { experience: Name, loaded: bool },
    /// The experience that this waiter or listener wanted to hear of is ready.
    #[non_exhaustive]
    Ready { ticket: Ticket, experience: Name },
    /// The experience that this waiter or listener wanted to hear of will not come.
    #[non_exhaustive]
    NotReady { ticket: Ticket, reason: Box<str> },

    /// Something happened to a connection.
    Net(NetEffect),

    /// Something went wrong, and the runtime carried on.
    Warning(Box<Warning>),
    /// A decision and its reason, while tracing is on.
    Traced(Box<Trace>),
}
