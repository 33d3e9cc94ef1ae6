//! What a system keeps for some of the actors.

use std::fmt;

use super::Rewind;
use super::changes::{Changes, Reader};
use super::trie::Trie;
use crate::base::{ActorId, Upcoming, growth, prefetch};

const ABSENT: u32 = u32::MAX;

/// One system's instances, by actor. An actor without one costs four bytes at most.
///
/// The generation is not checked: the runtime removes an instance when its actor despawns.
#[derive(Clone)]
pub(crate) struct PerActor<T> {
    table: Table<T>,
    changes: Changes,
    image: Trie<T>,
    /// The image has no index as high as this.
    image_len: usize,
}

#[derive(Clone)]
struct Table<T> {
    positions: Vec<u32>,
    instances: Vec<Option<T>>,
    /// The positions that hold none.
    vacant: Vec<u32>,
}

impl<T> Table<T> {
    #[inline]
    fn get(&self, index: usize) -> Option<&T> {
        self.instances.get(*self.positions.get(index)? as usize)?.as_ref()
    }

    #[inline]
    fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.instances.get_mut(*self.positions.get(index)? as usize)?.as_mut()
    }

    fn get_or_insert_with(&mut self, index: usize, make: impl FnOnce() -> T) -> &mut T {
        if self.positions.len() <= index {
            growth::make_room(&mut self.positions, index + 1);
            self.positions.resize(index + 1, ABSENT);
        }
        let position = &mut self.positions[index];
        if *position == ABSENT {
            *position = self.vacant.pop().unwrap_or_else(|| {
                growth::push(&mut self.instances, None);
                self.instances.len() as u32 - 1
            });
        }
        self.instances[*position as usize].get_or_insert_with(make)
    }

    fn remove(&mut self, index: usize) -> Option<T> {
        self.get(index)?;
        let position = std::mem::replace(&mut self.positions[index], ABSENT);
        self.vacant.push(position);
        self.instances[position as usize].take()
    }
}

impl<T> PerActor<T> {
    #[inline]
    pub(crate) fn get(&self, actor: ActorId) -> Option<&T> {
        self.table.get(actor.index())
    }

    /// Fetches instances ahead of their turns. It gives one that has come by now, whose own pointers can be fetched.
    #[inline(always)]
    pub(crate) fn prefetch(&self, upcoming: Option<Upcoming>) -> Option<&T> {
        let (Upcoming { far, near, imminent }, Table { positions, instances, .. }) = (upcoming?, &self.table);
        prefetch(positions.as_ptr().wrapping_add(far));
        if let Some(instance) = positions.get(near).and_then(|&position| instances.get(position as usize)) {
            prefetch(instance);
        }
        self.table.get(imminent)
    }

    /// The actor then counts as changed, so look with [`get`](Self::get) first if it seldom will be.
    #[inline(always)]
    pub(crate) fn get_mut(&mut self, actor: ActorId) -> Option<&mut T> {
        self.table.get_mut(actor.index()).inspect(|_| self.changes.mark(actor.index()))
    }

    pub(crate) fn get_or_insert_with(&mut self, actor: ActorId, make: impl FnOnce() -> T) -> &mut T {
        self.changes.mark(actor.index());
        self.table.get_or_insert_with(actor.index(), make)
    }

    pub(crate) fn remove(&mut self, actor: ActorId) -> Option<T> {
        self.table.remove(actor.index()).inspect(|_| self.changes.mark(actor.index()))
    }

    /// How many actors have an instance.
    pub(crate) fn len(&self) -> usize {
        self.table.instances.len() - self.table.vacant.len()
    }

    /// The first half of a rewind, for an owner with indexes to mend. It gives the index of each actor whose
    /// instance will be replaced, that instance, and what will replace it.
    pub(crate) fn aim_at<'a>(
        &'a mut self,
        shadow: &'a Self,
    ) -> impl Iterator<Item = (u32, Option<&'a T>, Option<&'a T>)> {
        let Self { table, changes, image, image_len } = self;
        *image_len = shadow.image_len;
        let stale = changes.adopt(image, &shadow.image, table.positions.len().max(*image_len));
        stale.iter().map(|&index| (index, table.get(index as usize), shadow.image.get(index.into())))
    }
}

impl<T: Clone> Rewind for PerActor<T> {
    fn shadow(&mut self) -> Self {
        let Self { table, changes, image, image_len } = self;
        *image_len = table.positions.len();
        changes.catch_up(Reader::Snapshot, *image_len, |index| {
            image.set(index as u64, table.get(index).cloned())
        });
        Self { image: image.clone(), image_len: *image_len, ..Self::default() }
    }

    fn take_unsummed_actors(&mut self, visit: &mut dyn FnMut(usize)) {
        self.changes.catch_up(Reader::Checksum, self.table.positions.len(), visit);
    }

    fn rewind(&mut self, shadow: &Self) {
        _ = self.aim_at(shadow);
        let Self { table, changes, image, image_len } = self;
        let len = table.positions.len().max(*image_len);
        changes.catch_up(Reader::Snapshot, len, |index| {
            match (table.get_mut(index), image.get(index as u64)) {
                (Some(instance), Some(old)) => instance.clone_from(old),
                (None, Some(old)) => _ = table.get_or_insert_with(index, || old.clone()),
                (_, None) => _ = table.remove(index),
            }
        });
    }
}

impl<T> Default for PerActor<T> {
    fn default() -> Self {
        let table = Table { positions: Vec::new(), instances: Vec::new(), vacant: Vec::new() };
        Self { table, changes: Changes::default(), image: Trie::Empty, image_len: 0 }
    }
}

impl<T: fmt::Debug> fmt::Debug for PerActor<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let present =
            (0..self.table.positions.len()).filter_map(|index| Some((index, self.table.get(index)?)));
        f.debug_map().entries(present).finish()
    }
}
