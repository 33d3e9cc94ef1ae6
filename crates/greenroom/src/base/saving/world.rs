//! What all systems share: actors, their clocks, tasks, and all that is on its way.

use std::cmp::Reverse;
use std::num::NonZeroU32;

use super::{
    Count, Describe, Fit, Part, RenamedVars, Restore, Saved, Scratch, Scribe, Unfit, describe, list, maybe,
    record, saved,
};
use crate::base::across::Across;
use crate::base::actor::Actor;
use crate::base::alarms::WorldClock;
use crate::base::clock::{Clock, FullClock, Pause};
use crate::base::limits::{MAX_ACTORS, MAX_HOLDS};
use crate::base::pace::Pace;
use crate::base::referrers::Referrers;
use crate::base::schedule::{SYSTEMS, Schedule};
use crate::base::stock::Stock;
use crate::base::tags::Tags;
use crate::base::task::{Ended, Entry, Tasks};
use crate::base::wiring::Wiring;
use crate::base::{ActorId, Name, Standing, System, TaskId, Time, Value, Vars, Watchers, Work, World};

saved!(struct FullClock { runs_while_paused, wall_offset, time_paused, pause, pace, tick_start });
saved!(struct Pause { local_time, reasons, resumes_at });
saved!(struct Entry { task, owner, outcome });

impl Describe for Clock {
    fn describe(&self, out: &mut Scribe) {
        self.full().describe(out);
    }
}

impl Restore for Clock {
    fn restore(saved: &Saved) -> Fit<Self> {
        FullClock::restore(saved).map(Self::from)
    }
}

impl Describe for Pace {
    fn describe(&self, out: &mut Scribe) {
        record(|out| {
            describe!(out, Self = self; saved { rate = *rate as u64, since, carry = *carry as u64, last_step })
        })
        .tell(out);
    }
}

impl Restore for Pace {
    fn restore(saved: &Saved) -> Fit<Self> {
        let [rate, carry] = [saved.get::<u32>("rate")?, saved.get("carry")?].map(u128::from);
        Ok(Self { rate, since: saved.get("since")?, carry, last_step: saved.get("last_step")? })
    }
}

impl Describe for Watchers {
    fn describe(&self, out: &mut Scribe) {
        list(SYSTEMS.into_iter().filter(|&system| self.includes(system))).tell(out);
    }
}

/// Describing.
impl World {
    /// How many actors there have been at once. Each has had a slot.
    pub(crate) fn slot_count(&self) -> usize {
        self.actors.len()
    }

    /// Tells what is in a slot, and gives its actor if that is alive.
    pub(crate) fn describe_slot(&self, index: usize, out: &mut Scribe) -> Option<ActorId> {
        let actor = &self.actors[index];
        let id = ActorId { index: index as u32, generation: actor.generation };
        if !actor.alive {
            out.field("generation", actor.generation.get());
            return None;
        }
        describe!(out, Actor = actor;
            saved { generation = generation.get() }
            inline {
                alive = {
                    out.field("alive", alive);
                    out.field("name", self.name_of(id));
                },
            }
            saved { standing, place, clock, rng, vars }
            aside {
                systems,
                // The rest are left over from the slot's last actor, and wake nothing.
                awake = list(SYSTEMS.into_iter().filter(|&it| awake.includes(it) && systems.includes(it))),
                alarm,
            }
        );
        out.field("tags", self.tags_of(id));
        Some(id)
    }

    /// All but the slots and the tasks.
    pub(crate) fn describe_globals(&self, out: &mut Scribe) {
        describe!(out, Self = self;
            saved { tick, dt, rng, outbox, urgent }
            inline {
                schedule = schedule.describe_fields(out),
                tasks = describe!(out, Tasks = tasks; saved { started as "tasks_started" } apart { entries } scratch { ended }),
                across = across.describe_fields(out),
                wiring = out.field("wiring", self.wires(wiring)),
                tags = describe!(out, Tags = tags; scratch { members } apart { worn }),
            }
            aside { vacant = &**vacant, effects = &**effects }
            derived { naming as "named" = naming.bearers.len(), spawn_depth, inward, basis }
            scratch { referrers, stock }
            apart { actors }
            kept { role, journal, tracing, omits_states, reached, history }
        );
    }

    /// Those whose holders are gone are swept out only now and then, so they do not count.
    fn wires(&self, Wiring(wires): &Wiring) -> impl Part {
        let is_held = |&&(holder, _): &&(ActorId, Name)| self.is_alive(holder);
        let waiting = wires.iter().filter(move |(_, holders)| holders.iter().any(|it| is_held(&it)));
        record(move |out| {
            out.unordered(waiting.map(|(&to, holders)| (to, list(holders.iter().filter(is_held)))))
        })
    }
}

impl Scratch for Ended {}
impl Scratch for Referrers {}
impl Scratch for Stock {}

impl Schedule {
    fn describe_fields(&self, out: &mut Scribe) {
        fn clock(clock: &WorldClock) -> impl Part {
            record(
                move |out| describe!(out, WorldClock = clock; saved { now, before_tick } apart { alarms, resumes }),
            )
        }
        describe!(out, Self = self;
            saved { clocks = list(clocks.iter().map(clock)), game_paused }
            apart { awake, held }
        );
    }
}

impl Across {
    fn describe_fields(&self, out: &mut Scribe) {
        describe!(out, Self = self;
            saved { changed as "unpublished" = list(changed.iter().map(|key| (key, self.before.get(key)))) }
            aside { due as "readers_due" = list(due.iter().map(|(reader, _)| reader)) }
            scratch { readers }
            apart { before }
        );
    }
}

impl Tasks {
    /// Those that are running or have a result waiting, oldest first.
    pub(crate) fn ids(&self) -> Vec<TaskId> {
        let mut ids = Vec::from_iter(self.entries.keys().copied());
        ids.sort_unstable();
        ids
    }

    pub(crate) fn described(&self, id: TaskId) -> impl Part {
        maybe(self.entries.get(&id))
    }
}

/// Restoring, into a world that is new.
impl World {
    /// Restores the clocks and the slots. The actors have neither variables nor systems yet.
    pub(crate) fn restore_slots(&mut self, saved: &Saved) -> Fit<()> {
        (self.tick, self.dt, self.rng) = (saved.get::<Count>("tick")?.0, saved.get("dt")?, saved.get("rng")?);
        self.schedule.game_paused = saved.get("game_paused")?;
        let clocks = saved.each("clocks", |clock| {
            Ok(WorldClock {
                now: clock.get("now")?,
                before_tick: clock.get("before_tick")?,
                ..Default::default()
            })
        })?;
        self.schedule.clocks = clocks.try_into().map_err(|_| Unfit::new("are not two").under("clocks"))?;
        saved.each("actors", |slot| self.restore_slot(slot))?;
        Unfit::unless(self.ids().count() <= MAX_ACTORS, "has too many actors")?;

        let mut seen = vec![false; self.actors.len()];
        saved.each("vacant", |index| {
            let index = u32::restore(index)?;
            let is_free = |it: &Actor| !it.alive && it.generation != NonZeroU32::MAX;
            let is_free = self.actors.get(index as usize).is_some_and(is_free);
            Unfit::unless(
                is_free && !std::mem::replace(&mut seen[index as usize], true),
                "is not a free slot",
            )?;
            self.vacant.push(index);
            Ok(())
        })?;

        self.tasks.started = saved.get::<Count>("tasks_started")?.0;
        saved.each("tasks", |entry| {
            let entry = Entry::restore(entry)?;
            Unfit::unless(entry.task.id.0 <= self.tasks.started, "has an id that is yet to be given")?;
            Unfit::unless(entry.task.actor.is_none_or(|it| self.is_alive(it)), "has no actor to do it")?;
            self.tasks.insert(entry);
            Ok(())
        })?;
        *self.effects.edit() = saved.get("effects")?;
        Ok(())
    }

    fn restore_slot(&mut self, saved: &Saved) -> Fit<()> {
        let generation = NonZeroU32::new(saved.get("generation")?).ok_or(Unfit::new("has no generation"))?;
        let id = ActorId { index: self.actors.len() as u32, generation };
        let mut actor = Actor {
            generation,
            alive: saved.get("alive")?,
            systems: Watchers::NONE,
            awake: Watchers::NONE,
            alarm: Time::MAX,
            clock: Clock::starting_at(Time::ZERO, 0),
            standing: Standing::Own,
            place: None,
            vars: Vars::default(),
            rng: self.rng,
        };
        let mut name = None;
        if actor.alive {
            (name, actor.standing) = (saved.get("name")?, saved.get("standing")?);
            (actor.place, actor.clock, actor.rng) =
                (saved.get("place")?, saved.get("clock")?, saved.get("rng")?);
        }
        let clock = &actor.clock;
        Unfit::unless(clock.is_paused() != clock.pauses().is_empty(), "is paused for no reason")?;
        // A pause by an action comes on top of the game's own.
        Unfit::unless(clock.pauses().len() <= 2 * MAX_HOLDS, "has too many pauses")?;
        let resumes = &mut self.schedule.clocks[usize::from(clock.runs_while_paused())].resumes;
        resumes.extend(clock.resumes_at().map(|end| Reverse((end, id))));
        let namesake = name.and_then(|name| self.naming.give(id, name));
        self.actors.push(actor);
        Unfit::unless(namesake.is_none(), "has the name of another")
    }

    pub(super) fn note_reference(&mut self, holder: ActorId, to: ActorId) {
        self.referrers.add(to, holder);
    }

    /// Restores what is on its way, once the actors have their variables.
    pub(crate) fn restore_traffic(&mut self, saved: &Saved, renamed: &RenamedVars) -> Fit<()> {
        self.outbox = saved.get::<Vec<_>>("outbox")?.into();
        self.urgent = saved.get::<Vec<_>>("urgent")?.into();
        let due = saved.get::<Vec<ActorId>>("readers_due")?.into_iter();
        self.across.due = due.map(|reader| (reader, Watchers::SYSTEMS | Watchers::URGENT)).collect();
        for ((id, var), old) in saved.get::<Vec<((ActorId, Name), Value)>>("unpublished")? {
            let var = renamed.follow(id, var);
            let is_alike = self.is_alive(id) && self.get(id, var).is_none_or(|held| held.ty() == old.ty());
            if is_alike && self.across.before.insert((id, var), old).is_none() {
                self.across.changed.push((id, var));
            }
        }
        for (to, holders) in saved.at("wiring").entries() {
            let mut holders = Vec::<(ActorId, Name)>::restore(holders).map_err(|it| it.under("wiring"))?;
            holders.iter_mut().for_each(|(holder, var)| *var = renamed.follow(*holder, *var));
            self.wiring.0.insert(to.into(), holders);
        }
        Ok(())
    }

    /// Puts to sleep whoever slept, once the actors have their systems.
    pub(crate) fn restore_sleep(&mut self, slots: &Saved) -> Fit<()> {
        self.schedule.awake = Default::default();
        for id in Vec::from_iter(self.ids()) {
            let saved = &slots.items()?[id.index()];
            let actor = self.actor_mut(id);
            (actor.awake, actor.alarm) = (Watchers::NONE, saved.get("alarm")?);
            let systems = saved.get::<Vec<System>>("systems")?.into_iter();
            actor.systems = systems.fold(actor.systems, |all, system| all | system.into());
            let (alarm, clock) = (actor.alarm, usize::from(actor.clock.runs_while_paused()));
            self.schedule.clocks[clock].alarms.file(alarm, id.index);
            saved.get::<Vec<System>>("awake")?.into_iter().for_each(|system| self.wake(id, system));
        }
        Ok(())
    }

    /// Cancels every task but these, which are in order.
    pub(crate) fn cancel_tasks_but(&mut self, awaited: &[TaskId]) {
        let orphans = self.tasks.ids().into_iter().filter(|id| awaited.binary_search(id).is_err());
        orphans.for_each(|id| Work::Host(id).cancel(self));
    }
}
