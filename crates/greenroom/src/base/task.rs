//! Work that takes time and that the game carries out.

use std::collections::BTreeMap;
use std::fmt;

use super::saving::Scribe;
use super::{ActorId, EffectKind, Fields, Name, System, Time, TrackedMap, World, rewind};

/// Identifies one run of a task. Ids are never reused, so a late result cannot reach a newer task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub(crate) u64);

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "task {}", self.0)
    }
}

/// Something for the game to carry out, and then to finish or fail.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Task {
    /// What to pass to `finish` or `fail`.
    pub id: TaskId,
    /// The task's name in the file.
    pub name: Name,
    /// Who does it. `None` for an experience's stage.
    pub actor: Option<ActorId>,
    /// The object being used, for a move or an action.
    pub object: Option<ActorId>,
    /// The values of `with`.
    pub args: Fields,
    /// The key for whatever state the game keeps for the task. It is `id`, unless the file says
    /// `keep: true`, and then it is the same for every use of that object.
    pub instance: TaskId,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    Done(Fields),
    Failed(Box<str>),
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) task: Task,
    pub(super) owner: Option<System>,
    pub(super) outcome: Option<Outcome>,
}

impl Entry {
    fn if_running(&self) -> Option<&Task> {
        self.outcome.is_none().then_some(&self.task)
    }
}

/// Tasks that are running, or whose owner has yet to collect the result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tasks {
    pub(super) entries: TrackedMap<TaskId, Entry>,
    pub(super) started: u64,
    pub(super) ended: Ended,
}

rewind!(Tasks { tracked: [entries], copied: [started, ended], kept: [] });

/// Which entries may have a result. Owners ask whenever they wake, and a crowd's table is too large for the caches.
#[derive(Clone, Debug, Default)]
pub(super) struct Ended {
    /// A bit for each remainder of an id. They are cleared together, once no result is waiting.
    bits: [u64; 8],
    waiting: usize,
}

impl Ended {
    fn bit(&self, id: TaskId) -> (usize, u64) {
        ((id.0 / 64) as usize % self.bits.len(), 1 << (id.0 % 64))
    }

    fn may_hold(&self, id: TaskId) -> bool {
        let (word, bit) = self.bit(id);
        self.bits[word] & bit != 0
    }

    fn add(&mut self, id: TaskId) {
        let (word, bit) = self.bit(id);
        self.bits[word] |= bit;
        self.waiting += 1;
    }

    fn remove_one(&mut self) {
        self.waiting -= 1;
        if self.waiting == 0 {
            *self = Self::default();
        }
    }
}

impl Tasks {
    /// A task with a new id, for [`World::start_task`].
    pub(crate) fn draft(&mut self, name: Name, actor: Option<ActorId>, args: Fields) -> Task {
        self.started += 1;
        let id = TaskId(self.started);
        Task { id, name, actor, object: None, args, instance: id }
    }

    pub(super) fn insert(&mut self, entry: Entry) {
        if entry.outcome.is_some() {
            self.ended.add(entry.task.id);
        }
        self.entries.insert(entry.task.id, entry);
    }

    fn remove(&mut self, id: TaskId) -> Option<Entry> {
        let entry = self.entries.remove(&id)?;
        if entry.outcome.is_some() {
            self.ended.remove_one();
        }
        Some(entry)
    }

    #[inline]
    fn has_result(&self, id: TaskId) -> bool {
        self.ended.may_hold(id) && self.entries.get(&id).is_some_and(|entry| entry.outcome.is_some())
    }

    pub(crate) fn name_if_running(&self, id: TaskId) -> Option<Name> {
        self.entries.get(&id).filter(|entry| entry.outcome.is_none()).map(|entry| entry.task.name)
    }

    /// Oldest first.
    pub(crate) fn running(&self) -> Vec<&Task> {
        let mut tasks: Vec<&Task> = self.entries.values().filter_map(Entry::if_running).collect();
        tasks.sort_unstable_by_key(|task| task.id);
        tasks
    }

    pub(crate) fn if_running(&self, id: TaskId) -> Option<&Task> {
        self.entries.get(&id)?.if_running()
    }

    pub(crate) fn knows_unsummed(&self) -> bool {
        self.entries.knows_unsummed()
    }

    /// Visits the tasks that have changed since the latest checksum, or all, each with its hash if it is there.
    pub(crate) fn take_unsummed(&mut self, wants_all: bool, mut visit: impl FnMut(TaskId, Option<u64>)) {
        self.entries.take_unsummed(wants_all, |id, entry| {
            visit(id, entry.map(|entry| Scribe::hash(|out| out.field("task", entry))));
        });
    }

    /// The ids that a rewind to the shadow will touch, each with its task if that is running now.
    pub(super) fn aim_at(&mut self, shadow: &Self) -> BTreeMap<TaskId, Option<Task>> {
        let stale = self.entries.aim_at(&shadow.entries);
        stale.map(|(id, entry)| (id, entry.and_then(Entry::if_running).cloned())).collect()
    }
}

impl World {
    pub(crate) fn start_task(&mut self, task: Task, owner: Option<System>) -> Work {
        let id = task.id;
        self.report(task.actor, EffectKind::TaskStarted(task.clone()));
        self.tasks.insert(Entry { task, owner, outcome: None });
        Work::Host(id)
    }

    /// Records the host's result and wakes the owner. `None` if the task is not running.
    pub(crate) fn end_task(
        &mut self,
        id: TaskId,
        outcome: Outcome,
    ) -> Option<(Option<ActorId>, Option<System>)> {
        let entry = self.tasks.entries.get_mut(&id).filter(|entry| entry.outcome.is_none())?;
        entry.outcome = Some(outcome);
        let (actor, owner) = (entry.task.actor, entry.owner);
        self.tasks.ended.add(id);
        if let (Some(actor), Some(owner)) = (actor, owner) {
            self.wake(actor, owner);
        }
        Some((actor, owner))
    }
}

/// Something that is being waited for: a task, or a duration, which is a task that needs no host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Work {
    Host(TaskId),
    Until(Time),
}

impl Work {
    /// Takes the result, if there is one. The caller then forgets the work.
    pub(crate) fn collect(self, world: &mut World, now: Time) -> Option<Outcome> {
        match self {
            Self::Until(end) => (now >= end).then(|| Outcome::Done(Fields::new())),
            Self::Host(id) if world.tasks.has_result(id) => world.tasks.remove(id)?.outcome,
            Self::Host(_) => None,
        }
    }

    /// Tells the host to stop, unless it has already given a result.
    pub(crate) fn cancel(self, world: &mut World) {
        if let Self::Host(id) = self
            && let Some(Entry { task, outcome: None, .. }) = world.tasks.remove(id)
        {
            world.report(task.actor, EffectKind::TaskCancelled(task));
        }
    }

    pub(crate) fn deadline(self) -> Time {
        match self {
            Self::Until(end) => end,
            Self::Host(_) => Time::MAX,
        }
    }
}
