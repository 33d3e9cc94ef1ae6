//! Putting the world back as it was: its indexes follow the actors that change, and the host is told about tasks.

use std::collections::BTreeMap;
use std::ptr;

use super::actor::Actor;
use super::{ActorId, Basis, Effect, EffectKind, Task, TaskId, Value, World};

/// What is left to do once the world has been rewound.
pub(crate) struct Restoring {
    /// The tasks that may differ, and whether each was running.
    tasks: BTreeMap<TaskId, Option<Task>>,
    /// The effects that the host will now never hear.
    unheard: Vec<Effect>,
}

impl World {
    /// Call it before a shadow is cast.
    pub(crate) fn prepare_snapshot(&mut self) {
        self.journal_effects();
    }

    /// Call it before rewinding to the shadow, and [`Self::finish_restore`] after.
    pub(crate) fn begin_restore(&mut self, shadow: &Self) -> Restoring {
        let mut actors = std::mem::take(&mut self.actors);
        let id = |index: u32, actor: &Actor| ActorId { index, generation: actor.generation };
        for (index, old, new) in actors.aim_at(&shadow.actors) {
            let (old, new) = (old.filter(|old| old.alive), new.filter(|new| new.alive));
            if !is_filed_alike(old, new) {
                old.inspect(|old| self.unfile(id(index, old), old));
                new.inspect(|new| self.file(id(index, new), new));
            }
            new.inspect(|new| self.schedule.file_deadlines(id(index, new), old, new));
        }
        self.naming.refile(&shadow.naming, |index| Some(id(index, shadow.actors.recall(index)?)));
        self.tags.refile(&shadow.tags, |index| {
            [actors.get(index as usize), shadow.actors.recall(index)].map(|actor| Some(id(index, actor?)))
        });
        self.actors = actors;
        Restoring { tasks: self.tasks.aim_at(&shadow.tasks), unheard: std::mem::take(self.effects.edit()) }
    }

    pub(crate) fn finish_restore(&mut self, Restoring { tasks, unheard }: Restoring) {
        self.sweep_deadlines();
        // What an earlier restore had to say was about another timeline.
        self.effects.edit().retain(|effect| effect.basis != Basis::Restored);
        self.retell_tasks(tasks, &unheard);
    }

    /// For a world that replaces `old`: tells the host which tasks to cancel, and which to start.
    pub(crate) fn take_over_tasks(&mut self, old: &Self) {
        let new = self.tasks.running().into_iter().map(|task| (task.id, None));
        let tasks = new.chain(old.tasks.running().into_iter().map(|task| (task.id, Some(task.clone()))));
        self.retell_tasks(tasks.collect(), &old.effects);
    }

    /// Puts first among the effects those that take the host from the tasks that it knows to those that the
    /// rest expect it to know. Two timelines may give one id to different tasks, so tasks are compared whole.
    fn retell_tasks(&mut self, mut known: BTreeMap<TaskId, Option<Task>>, unheard: &[Effect]) {
        for (id, _) in unheard.iter().chain(&self.effects).filter_map(task_before) {
            known.entry(id).or_insert_with(|| self.tasks.if_running(id).cloned());
        }
        let mut expected: BTreeMap<_, _> = known.keys().map(|&id| (id, self.tasks.if_running(id))).collect();
        known.extend(unheard.iter().rev().filter_map(task_before).map(|(id, task)| (id, task.cloned())));
        expected.extend(self.effects.iter().rev().filter_map(task_before));

        let pairs =
            known.values().zip(expected.values()).filter(|&(known, expected)| known.as_ref() != *expected);
        let cancelled = pairs.clone().filter_map(|(known, _)| known.clone());
        let started = pairs.filter_map(|(_, expected)| expected.cloned());
        let effect = |actor, kind| Effect { tick: self.tick, actor, kind, basis: Basis::Restored };
        let news: Vec<Effect> = cancelled
            .map(|task| effect(task.actor, EffectKind::TaskCancelled(task)))
            .chain(started.map(|task| effect(task.actor, EffectKind::TaskStarted(task))))
            .collect();
        self.effects.edit().splice(..0, news);
        self.pass_over_effects();
    }

    /// Puts effects that were set aside back in front of those that have come since.
    pub(crate) fn put_back_effects(&mut self, earlier: Vec<Effect>) {
        self.journal_effects();
        self.effects.edit().splice(..0, earlier);
        self.pass_over_effects();
    }

    fn file(&mut self, id: ActorId, actor: &Actor) {
        references(actor).for_each(|other| self.referrers.add(other, id));
        self.across.subscribe(id, &actor.vars);
    }

    fn unfile(&mut self, id: ActorId, actor: &Actor) {
        references(actor).for_each(|other| self.referrers.remove(other, id));
        self.across.unsubscribe(id, &actor.vars);
    }
}

/// What has changed since the latest checksum.
impl World {
    pub(crate) fn take_unsummed_slots(&mut self, visit: impl FnMut(usize)) {
        self.actors.take_unsummed(visit);
    }

    /// Visits positions in the list of free slots.
    pub(crate) fn take_unsummed_vacancies(&mut self, visit: impl FnMut(usize)) {
        self.vacant.take_unsummed(visit);
    }

    /// The free slots. The last will be taken first.
    pub(crate) fn vacancies(&self) -> &[u32] {
        &self.vacant
    }
}

/// The task that an effect is about, and whether the host would be running it before it heard.
fn task_before(effect: &Effect) -> Option<(TaskId, Option<&Task>)> {
    match &effect.kind {
        EffectKind::TaskStarted(task) => Some((task.id, None)),
        EffectKind::TaskCancelled(task) => Some((task.id, Some(task))),
        _ => None,
    }
}

fn references(actor: &Actor) -> impl Iterator<Item = ActorId> {
    actor.vars.iter().filter_map(|(_, value)| if let Value::Actor(other) = value { other } else { None })
}

#[inline]
fn is_filed_alike(old: Option<&Actor>, new: Option<&Actor>) -> bool {
    // With one layout, the variables that refer to actors are in the same places.
    let refers_alike = |(old, new): (&Value, &Value)| !matches!(old, Value::Actor(_)) || old == new;
    old.zip(new).is_some_and(|(old, new)| {
        old.generation == new.generation
            && ptr::eq(old.vars.layout(), new.vars.layout())
            && old.vars.values.iter().zip(&new.vars.values).all(refers_alike)
    })
}
