//! How the arrays and tables with an item for each actor grow.

use std::hash::Hash;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;

/// Up to this size an array doubles, as any other does.
const LARGE: usize = 64 * 1024;

/// The capacity to ask for, if an array is large and cannot hold `len` items. It grows by a sixteenth, so that a
/// crowd does not pay for up to twice its size. Allocators move so large a block by remapping its pages.
#[inline]
pub(super) fn room_for<T>(len: usize, capacity: usize) -> Option<usize> {
    (len > capacity && len * size_of::<T>() > LARGE).then_some(len + len / 16)
}

pub(super) fn make_room<T>(items: &mut Vec<T>, len: usize) {
    if let Some(room) = room_for::<T>(len, items.capacity()) {
        items.reserve_exact(room - items.len());
    }
}

pub(super) fn push<T>(items: &mut Vec<T>, item: T) {
    make_room(items, items.len() + 1);
    items.push(item);
}

/// A table that grows as soon as it is half full. One that is fuller would grow at some later time, in a steady
/// game, once removals had littered it.
#[derive(Clone, Debug)]
pub(super) struct Roomy<K, V> {
    table: FxHashMap<K, V>,
    room: usize,
}

impl<K: Eq + Hash, V> Roomy<K, V> {
    pub(super) fn put(&mut self, key: K, value: V) -> Option<V> {
        let len = self.table.len() + 1;
        if 2 * len > self.room {
            self.table.reserve(len + 1);
            self.room = self.table.capacity();
        }
        self.table.insert(key, value)
    }
}

impl<K, V> Default for Roomy<K, V> {
    fn default() -> Self {
        FxHashMap::default().into()
    }
}

impl<K, V> From<FxHashMap<K, V>> for Roomy<K, V> {
    fn from(table: FxHashMap<K, V>) -> Self {
        Self { table, room: 0 }
    }
}

impl<K, V> Deref for Roomy<K, V> {
    type Target = FxHashMap<K, V>;

    fn deref(&self) -> &Self::Target {
        &self.table
    }
}

impl<K, V> DerefMut for Roomy<K, V> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.table
    }
}
