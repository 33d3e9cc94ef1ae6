//! A deterministic runtime for a game's state.

mod base;
mod expr;
mod source;

pub use base::{
    AbortCause, ActorId, Answer, Cause, Effect, EffectKind, Effects, Error, Event, EventId, ExperienceState,
    Fields, Location, Name, Place, Priority, Queries, QueuePolicy, Refusal, Request, Scope, Task, TaskId,
    Ticket, Tier, Time, Trace, Type, UsePhase, Value, Var, VarType, Vec3, Verdict, View, Warning,
};
pub use source::{Diagnostic, Diagnostics, Severity, printable};
