//! The runtime: actors, the tick, and the joins between the five systems.

mod actors;
mod animators;
mod brains;
mod charts;
mod experiences;
mod grants;
#[cfg(feature = "inspector")]
mod inspecting;
mod interaction;
mod interaction_views;
mod lone;
mod machine;
mod mods;
mod offspring;
mod outbox;
mod recording;
mod remote_use;
mod saving;
mod senses;
mod sharing;
mod snapshot;
mod spawn;
mod staging;
mod syncing;
mod tasks;
mod why;
mod world_actor;

use std::fmt;
use std::sync::Arc;

pub use interaction_views::{InteractorView, ObjectView};
pub use machine::Machine;
pub use recording::Recorder;
pub(crate) use recording::{
    Answers, Auditor, Bytes, CHECKS_VERSION, Call, Checks, Holder, Mismatch, Query, Scanner, Subject, Tap,
    Tape, Taped, VERSION, client_name, exactly, numbered_client, taped,
};
pub use saving::Save;
pub(crate) use snapshot::Restorable;
pub use snapshot::Snapshot;
pub use spawn::Spawn;
pub use syncing::{Desync, DesyncCause, Difference};
pub use why::{Explanation, Question, Reason};
pub(crate) use world_actor::Visitor;

use crate::animator::Animator;
use crate::base::{CopyOnWrite, Effects, PerActor, Queries, Rng, System, Time, World, rewind};
use crate::brain::{Brain, Senses};
use crate::chart::Machines;
use crate::experience::Experiences;
use crate::interaction::Interaction;
use crate::library::{Blueprint, Definitions, Library};

/// A game's state: its actors, and the experience that is running.
///
/// It reads no clock and calls no game code, except the [`Queries`] that it is handed. The same calls in the
/// same order always give the same effects. Calls take effect at once, and what they cause is reported by the
/// next [`tick`](Self::tick) or [`flush`](Self::flush).
///
/// A clone is another game in the same state. To go back to a state, a [`Snapshot`] is cheaper.
///
/// | for | call | read |
/// |---|---|---|
/// | actors | [`spawn`](Self::spawn), [`set`](Self::set), [`pause`](Self::pause) | [`get`](Self::get), [`is_in`](Self::is_in) |
/// | charts | [`send`](Self::send) | [`active_states`](Self::active_states) |
/// | brains | [`request`](Self::request), [`noise`](Self::noise) | [`brain`](Self::brain) |
/// | interaction | [`set_place`](Self::set_place), [`press`](Self::press) | [`interactor`](Self::interactor), [`object`](Self::object) |
/// | animators | [`trigger`](Self::trigger), [`cross_fade`](Self::cross_fade) | [`animator`](Self::animator) |
/// | experiences | [`set_experience`](Self::set_experience), [`mount`](Self::mount) | [`experience`](Self::experience) |
/// | tasks | [`finish`](Self::finish), [`fail`](Self::fail) | [`tasks`](Self::tasks) |
#[derive(Clone)]
pub struct Runtime {
    library: Arc<Definitions>,
    pub(crate) tap: Tap,
    pub(crate) world: World,
    machines: PerActor<Machines>,
    brains: PerActor<Brain>,
    senses: Senses,
    animators: PerActor<Animator>,
    interaction: Interaction,
    experiences: Experiences,
    staging: staging::Staging,
    /// `None` until a mod is mounted.
    mounts: Option<Box<mods::Mounts>>,
    blueprints: CopyOnWrite<spawn::Blueprints>,
    made_from: PerActor<Arc<Blueprint>>,
    /// The living actors that actions spawned.
    offspring: PerActor<()>,
    /// Whether a server or a client holds it, and would not know of a restore.
    is_wrapped: bool,
    checks: syncing::Checks,
}

rewind!(Runtime {
    tracked: [world, machines, brains, senses, animators, interaction, staging, mounts, made_from, offspring],
    copied: [library, blueprints, experiences],
    kept: [is_wrapped, checks, tap],
});

impl Runtime {
    /// A runtime at time zero. Its only actor is the world, if the project has a `world.actor.yaml`.
    pub fn new(library: Library) -> Self {
        Self::with_seed(library, 0)
    }

    /// The same, with another seed for `random`.
    pub fn with_seed(library: Library, seed: u64) -> Self {
        let mut runtime = Self::empty(library, seed);
        runtime.spawn_world();
        runtime.tap = Tap::Unused(seed);
        runtime
    }

    /// A runtime without even the world.
    pub(crate) fn empty(Library(library): Library, seed: u64) -> Self {
        let mut world = World::new();
        world.rng = Rng::new(seed);
        library.tags().for_each(|tag| world.declare_tag(tag));
        Self {
            experiences: Experiences::new(&library.experiences),
            library,
            tap: Tap::Off,
            world,
            machines: PerActor::default(),
            brains: PerActor::default(),
            senses: Senses::default(),
            animators: PerActor::default(),
            interaction: Interaction::default(),
            staging: staging::Staging::default(),
            mounts: None,
            blueprints: CopyOnWrite::default(),
            made_from: PerActor::default(),
            offspring: PerActor::default(),
            is_wrapped: false,
            checks: syncing::Checks::default(),
        }
    }

    /// The definitions that it runs.
    pub fn library(&self) -> Library {
        Library(self.library.clone())
    }

    /// Moves the clock by `dt`, and then runs the experience, brains, interaction, charts and animators.
    /// Appends to `effects` all that has happened since they were last taken.
    ///
    /// The runtime inside a server or a client only warns. Tick the server or the client instead.
    pub fn tick(&mut self, dt: impl Into<Time>, queries: &dyn Queries, effects: &mut Effects) {
        if self.is_taped() && !self.world.is_networked() {
            let dt = dt.into();
            return self.tape(0, Call::Tick(None, Some(dt)), |this, take| {
                this.tick(dt, &take.overhear(0, queries), effects)
            });
        }
        if self.world.is_networked() {
            self.world.warn(
                None,
                None,
                "this tick is refused: tick the `Server` or the `Client`, not its runtime",
            );
        } else {
            effects.lend_to(&mut self.world.effects);
            self.advance(dt.into(), queries);
        }
        self.flush(effects);
    }

    #[inline]
    pub(crate) fn advance(&mut self, dt: Time, queries: &dyn Queries) {
        if self.checks.is_testing {
            return self.advance_under_test(dt, queries);
        }
        self.world.begin_tick(dt);
        while self.world.has_timed_pauses()
            && let Some(id) = self.world.end_timed_pause()
        {
            self.notice_pause(id);
        }
        self.tick_experiences();
        self.apply_outbox();
        self.tick_brains(queries);
        self.apply_outbox();
        if self.world.is_any_awake(System::Interaction) || self.interaction.shared.has_petitions() {
            self.tick_interaction(queries);
        }
        self.apply_outbox();
        if self.world.is_any_awake(System::Chart) {
            self.tick_charts();
        }
        self.apply_outbox();
        if self.world.is_any_awake(System::Animator) {
            self.tick_animators();
        }
        self.apply_outbox();
    }

    /// Appends to `effects` what the calls since the last tick have caused, without ticking.
    #[inline]
    pub fn flush(&mut self, effects: &mut Effects) {
        if self.world.is_networked() {
            self.world.close_journal_page();
        }
        effects.take_from(&mut self.world.effects);
    }

    /// The sum of all ticks so far, pauses included.
    pub fn time(&self) -> Time {
        self.world.real_time()
    }

    /// How many ticks there have been.
    pub fn ticks(&self) -> u64 {
        self.world.tick
    }

    /// While tracing is on, each decision is reported with its reason, as [`EffectKind::Traced`](crate::EffectKind::Traced).
    /// The latest are also kept for [`why`](Self::why).
    pub fn set_tracing(&mut self, on: bool) {
        self.world.set_tracing(on);
    }

    /// How many actors the next tick will visit, besides those whose deadlines come. The rest cost nothing.
    pub fn awake_count(&self) -> usize {
        self.world.awake_count()
    }

    /// Despawns every actor and clears the experience, so that each exit action and each undo runs once.
    pub fn shutdown(mut self, effects: &mut Effects) {
        self.wind_down();
        self.flush(effects);
    }

    pub(crate) fn wind_down(&mut self) {
        taped!(self.wind_down() => Shutdown);
        for id in self.actors().collect::<Vec<_>>() {
            self.remove(id);
        }
        self.stop_experiences();
    }
}

impl fmt::Debug for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runtime")
            .field("time", &self.time())
            .field("actors", &self.actors().count())
            .finish_non_exhaustive()
    }
}
