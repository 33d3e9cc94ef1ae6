//! How actors read each other: they see the values from the start of the phase, and sleep until one changes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{ActorId, Name, Value, Vars, Watchers, World, hidden, rewind};

/// What a condition reads of other actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Interest {
    /// A variable of an actor that the reader refers to.
    Referent { var: Name },
    /// A variable of the actors with a tag.
    Tagged { tag: Name, var: Name },
    /// Which actors have a tag.
    Members { tag: Name },
    /// A variable of whichever actor a longer path leads to.
    Anyone { var: Name },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Across {
    /// The variables that have changed in this phase, in order, and what each held when it began.
    pub(super) changed: Vec<(ActorId, Name)>,
    pub(super) before: FxHashMap<(ActorId, Name), Value>,
    pub(super) readers: FxHashMap<Interest, BTreeMap<ActorId, Watchers>>,
    /// Readers that are about to be woken.
    pub(super) due: Vec<(ActorId, Watchers)>,
}

rewind!(Across { tracked: [], copied: [changed, before, due], kept: [readers] });

impl Across {
    pub(super) fn subscribe(&mut self, id: ActorId, vars: &Vars) {
        for &(interest, watchers) in vars.layout().interests() {
            let known = self.readers.entry(interest).or_default().entry(id).or_default();
            *known = *known | watchers;
        }
    }

    pub(super) fn unsubscribe(&mut self, id: ActorId, vars: &Vars) {
        for (interest, _) in vars.layout().interests() {
            self.readers.entry(*interest).or_default().remove(&id);
        }
    }

    fn alert(&mut self, interest: Interest) {
        let readers = self.readers.get(&interest).into_iter().flatten();
        self.due.extend(readers.map(|(&reader, &watchers)| (reader, watchers)));
    }

    /// Alerts those who range over a tag that has gained or lost an actor.
    pub(super) fn alert_to_members(&mut self, tag: Name) {
        self.alert(Interest::Members { tag });
    }
}

impl World {
    /// A variable as other actors see it.
    pub(crate) fn get_across(&self, id: ActorId, name: Name) -> Option<Value> {
        match self.across.before.get(&(id, name)).copied().or_else(|| self.get(id, name))? {
            Value::Actor(other) => Some(Value::Actor(other.filter(|&other| self.is_alive(other)))),
            value => Some(value),
        }
    }

    /// Makes an actor wake for what its conditions read of others. Call it again if it gains conditions.
    pub(crate) fn subscribe(&mut self, id: ActorId) {
        self.across.subscribe(id, &self.actors[id.index()].vars);
    }

    /// Notes a change to a variable that [`Watchers::ACROSS`] watches, or that the actor has gained or lost.
    #[inline(never)]
    pub(crate) fn hold_back(&mut self, id: ActorId, name: Name, old: Value) {
        self.across.before.entry((id, name)).or_insert_with(|| {
            self.across.changed.push((id, name));
            old
        });
        if name == hidden::time_scale() {
            self.follow_time_scale(id);
        }
    }

    #[inline]
    pub(crate) fn has_unpublished(&self) -> bool {
        !self.across.changed.is_empty() || !self.across.due.is_empty()
    }

    /// Lets other actors see what has changed, and wakes those that read it. Never call it during a phase.
    pub(crate) fn publish(&mut self) {
        let mut across = std::mem::take(&mut self.across);
        let mut changed = std::mem::take(&mut across.changed);
        for (id, var) in changed.drain(..) {
            let before = across.before.remove(&(id, var));
            if !self.is_alive(id) || before == self.get(id, var) {
                continue;
            }
            across.alert(Interest::Anyone { var });
            self.tags_of(id).iter().for_each(|&tag| across.alert(Interest::Tagged { tag, var }));
            if let Some(readers) = across.readers.get(&Interest::Referent { var }) {
                across.due.extend(
                    self.referrers.of(id).filter_map(|reader| Some((reader, *readers.get(&reader)?))),
                );
            }
        }
        across.due.sort_unstable_by_key(|&(reader, _)| reader);
        for (reader, watchers) in across.due.drain(..) {
            if self.is_alive(reader) {
                self.wake_watchers(reader, watchers);
            }
        }
        self.across = Across { changed, ..across };
    }
}
