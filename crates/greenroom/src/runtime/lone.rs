//! A runtime whose one actor has one machine, and so needs no schedule.

use std::borrow::Cow;

use super::Runtime;
use crate::base::{ActorId, Effects, Error, Event, Excursion, Name, Time, VarType, rewind};
use crate::chart::{ActiveState, Machines};

#[derive(Clone, Debug)]
pub(super) struct Lone {
    runtime: Runtime,
    pub(super) actor: ActorId,
    hand: Hand,
}

rewind!(Lone { tracked: [runtime], copied: [actor], kept: [hand] });

/// While the machine is at rest and only takes shortcuts, all that those touch is held here, out of the runtime.
/// Any other change puts it back first.
#[derive(Clone, Debug, Default)]
struct Hand {
    is_full: bool,
    /// An event that waits for the tick.
    event: Option<Name>,
    machines: Machines,
    excursion: Excursion,
}

impl Lone {
    pub(super) fn new(runtime: Runtime, actor: ActorId) -> Self {
        Self { runtime, actor, hand: Hand::default() }
    }

    /// For questions that neither the actor nor the time bears on.
    pub(super) fn setting(&self) -> &Runtime {
        &self.runtime
    }

    /// For any question, but it may take a copy.
    pub(super) fn whole(&self) -> Cow<'_, Runtime> {
        if self.hand.is_full { Cow::Owned(self.clone().into_runtime()) } else { Cow::Borrowed(&self.runtime) }
    }

    pub(super) fn get<T: VarType>(&self, var: Name) -> Result<T, Error> {
        if self.hand.is_full {
            self.hand.excursion.vars.read_as(var)
        } else {
            self.runtime.get(self.actor, var)
        }
    }

    pub(super) fn is_in(&self, state: Name) -> Result<bool, Error> {
        if self.hand.is_full && self.hand.machines.is_in(&self.runtime.library.charts, state) {
            return Ok(true);
        }
        self.runtime.is_in(self.actor, state)
    }

    pub(super) fn active_states(&self) -> Vec<ActiveState> {
        if self.hand.is_full {
            return self.hand.machines.active_states(&self.runtime.library.charts, self.hand.excursion.now);
        }
        self.runtime.active_states(self.actor).unwrap_or_default()
    }

    pub(super) fn has_finished(&self, chart: Name) -> bool {
        // A machine at rest is running, so the runtime need not have it.
        self.runtime.has_finished(self.actor, chart).unwrap_or(true)
    }

    pub(super) fn write(&mut self) -> &mut Runtime {
        let Self { runtime, actor, hand } = self;
        if std::mem::take(&mut hand.is_full) {
            hand.excursion.end(&mut runtime.world);
            std::mem::swap(
                &mut hand.machines,
                runtime.machines.get_or_insert_with(*actor, Machines::default),
            );
            if let Some(event) = hand.event.take()
                && !runtime.post(*actor, event)
            {
                runtime.deliver(*actor, &Event::new(event));
            }
        }
        runtime
    }

    pub(super) fn into_runtime(mut self) -> Runtime {
        self.write();
        self.runtime
    }

    #[inline(always)]
    pub(super) fn send(&mut self, event: Event) -> Result<bool, Error> {
        if self.hand.is_full && self.hand.event.is_none() && event.is_bare() {
            self.runtime.library.events.check(&event)?;
            self.hand.event = Some(event.name);
            return Ok(true);
        }
        self.send_in_full(event)
    }

    #[inline(never)]
    fn send_in_full(&mut self, event: Event) -> Result<bool, Error> {
        let actor = self.actor;
        self.write().send(actor, event)
    }

    #[inline]
    pub(super) fn tick(&mut self, dt: Time, effects: &mut Effects) {
        let is_done = self.hand.is_full
            && if self.runtime.world.omits_states {
                self.glide::<false>(dt, effects)
            } else {
                self.glide::<true>(dt, effects)
            };
        if !is_done {
            self.tick_in_full(dt, effects);
        }
    }

    /// It sets no alarm, as the actor never sleeps. Says whether it could tick.
    #[inline(never)]
    fn glide<const REPORTS_STATES: bool>(&mut self, dt: Time, effects: &mut Effects) -> bool {
        let Hand { event, machines, excursion, .. } = &mut self.hand;
        let reach = excursion.reach_ahead(dt, REPORTS_STATES.then_some(effects));
        let is_done = machines.glide(&self.runtime.library.charts, *event, reach);
        if is_done {
            *event = None;
            excursion.count_tick(dt);
        }
        is_done
    }

    #[cold]
    #[inline(never)]
    fn tick_in_full(&mut self, dt: Time, effects: &mut Effects) {
        self.write();
        let Self { runtime, actor, hand } = self;
        runtime.world.begin_tick(dt);
        if let Some(machines) = runtime.machines.get_mut(*actor) {
            machines.tick(&runtime.library.charts, &mut runtime.world, *actor);
        }
        runtime.apply_outbox();
        runtime.flush(effects);
        if let Some(machines) = runtime.machines.get_mut(*actor)
            && machines.may_glide(&runtime.library.charts)
            && hand.excursion.begin(&mut runtime.world, *actor)
        {
            std::mem::swap(&mut hand.machines, machines);
            hand.is_full = true;
        }
    }
}
