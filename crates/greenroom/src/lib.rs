//! A deterministic runtime for a game's state.

mod animator;
mod base;
mod brain;
mod chart;
mod experience;
mod expr;
mod interaction;
mod library;
mod runtime;
pub mod scenario;
#[cfg(feature = "schema")]
mod schema;
mod source;

pub use animator::{AnimatorView, LayerView, PlayingClip};
pub use base::{
    AbortCause, ActorId, Answer, Cause, Effect, EffectKind, Effects, Error, Event, EventId, ExperienceState,
    Fields, Location, Name, Place, Priority, Queries, QueuePolicy, Refusal, Request, Scope, Task, TaskId,
    Ticket, Tier, Time, Trace, Type, UsePhase, Value, Var, VarType, Vec3, Verdict, View, Warning,
};
pub use brain::BrainView;
pub use chart::{ActionBuilder, ActiveState, ChartBuilder, RuleBuilder, StateBuilder};
pub use experience::{
    Availability, ContentSource, Data, Experience, ExperienceInfo, ExperienceTree, ExperienceView, Role,
    StageProgress, Startup, StartupChoice, Supplied,
};
pub use library::{FileKind, Library, Sources};
pub use runtime::{InteractorView, Machine, ObjectView, Runtime, Spawn};
pub use source::{Diagnostic, Diagnostics, Severity, printable};
