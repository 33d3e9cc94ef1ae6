//! A hash map and a hash set that can be rewound.

use std::fmt;
use std::hash::Hash;
use std::ops::Deref;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rewind;
use super::changes::Reader;
use super::trie::Trie;
use crate::base::growth::Roomy;
use crate::base::{ActorId, Name, TaskId};

/// What can be filed in an image.
pub(crate) trait Key: Copy + Eq + Hash {
    /// No other key has the same. The lowest should vary the most.
    fn bits(self) -> u64;
}

impl Key for ActorId {
    fn bits(self) -> u64 {
        self.to_bits()
    }
}

impl Key for TaskId {
    fn bits(self) -> u64 {
        self.0
    }
}

impl Key for Name {
    fn bits(self) -> u64 {
        self.serial() as u64
    }
}

impl Key for [i32; 2] {
    fn bits(self) -> u64 {
        let [x, z] = self.map(i32::cast_unsigned);
        u64::from(z) << 32 | u64::from(x ^ z.wrapping_mul(0x9E37_79B1))
    }
}

/// It reads as a hash map. The only ways to write are those that mark the key.
#[derive(Clone)]
pub(crate) struct TrackedMap<K, V> {
    entries: Roomy<K, V>,
    /// For each [`Reader`], the keys that have changed. `None` if it must look at everything.
    changed: [Option<FxHashSet<K>>; 2],
    image: Trie<(K, V)>,
}

/// A map's entries, the keys at which they differ from its image, and the image.
type Parts<'a, K, V> = (&'a FxHashMap<K, V>, &'a mut FxHashSet<K>, &'a mut Trie<(K, V)>);

impl<K: Key, V> TrackedMap<K, V> {
    #[inline]
    fn mark(&mut self, key: K) {
        for changed in &mut self.changed {
            // Keys come and go for ever, and the reader may never ask again.
            changed.take_if(|keys| keys.insert(key) && keys.len() > 4 * self.entries.len() + 1024);
        }
    }

    pub(crate) fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.mark(key);
        self.entries.put(key, value)
    }

    pub(crate) fn remove(&mut self, key: &K) -> Option<V> {
        self.entries.remove(key).inspect(|_| self.mark(*key))
    }

    pub(crate) fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.mark(*key);
        self.entries.get_mut(key)
    }

    fn parts(&mut self) -> Parts<'_, K, V> {
        let stale = self.changed[Reader::Snapshot as usize].get_or_insert_with(|| {
            self.image = Trie::Empty;
            self.entries.keys().copied().collect()
        });
        (&self.entries, stale, &mut self.image)
    }

    /// The first half of a rewind. It gives each key whose entry will be replaced, and what that holds now.
    pub(crate) fn aim_at(&mut self, shadow: &Self) -> impl Iterator<Item = (K, Option<&V>)> {
        let (entries, stale, image) = self.parts();
        image.for_each_unshared(&shadow.image, &mut |_, &(key, _)| _ = stale.insert(key));
        image.clone_from(&shadow.image);
        stale.iter().map(|key| (*key, entries.get(key)))
    }

    /// Whether it knows which keys have changed since [`Self::take_unsummed`] was last called.
    pub(crate) fn knows_unsummed(&self) -> bool {
        self.changed[Reader::Checksum as usize].is_some()
    }

    /// Visits those keys, or else every key.
    pub(crate) fn take_unsummed(&mut self, wants_all: bool, mut visit: impl FnMut(K, Option<&V>)) {
        let changed = self.changed[Reader::Checksum as usize].get_or_insert_default();
        if wants_all {
            changed.extend(self.entries.keys());
        }
        drain(changed, |key| visit(key, self.entries.get(&key)));
    }
}

/// Draining takes as long as the set is roomy, so one that was once much fuller gives its room back.
fn drain<K: Key>(keys: &mut FxHashSet<K>, visit: impl FnMut(K)) {
    let count = keys.len();
    if count > 0 {
        keys.drain().for_each(visit);
        keys.shrink_to(8 * count + 64);
    }
}

impl<K: Key, V: Clone> Rewind for TrackedMap<K, V> {
    fn shadow(&mut self) -> Self {
        let (entries, stale, image) = self.parts();
        drain(stale, |key| image.set(key.bits(), entries.get(&key).map(|value| (key, value.clone()))));
        Self { image: image.clone(), ..Self::default() }
    }

    fn rewind(&mut self, shadow: &Self) {
        _ = self.aim_at(shadow);
        let mut stale = self.changed[Reader::Snapshot as usize].take().unwrap_or_default();
        drain(&mut stale, |key| match shadow.image.get(key.bits()) {
            Some((_, value)) => _ = self.insert(key, value.clone()),
            None => _ = self.remove(&key),
        });
        self.changed[Reader::Snapshot as usize] = Some(stale);
    }
}

impl<K, V> Default for TrackedMap<K, V> {
    fn default() -> Self {
        Self { entries: Roomy::default(), changed: [None, None], image: Trie::Empty }
    }
}

impl<K: Key, V> FromIterator<(K, V)> for TrackedMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self { entries: FxHashMap::from_iter(entries).into(), ..Self::default() }
    }
}

impl<K, V> Deref for TrackedMap<K, V> {
    type Target = FxHashMap<K, V>;

    #[inline]
    fn deref(&self) -> &FxHashMap<K, V> {
        &self.entries
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for TrackedMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        FxHashMap::fmt(&self.entries, f)
    }
}

/// A set of actors that need not be alive, or this machine's.
#[derive(Clone, Debug, Default)]
pub(crate) struct TrackedSet {
    members: TrackedMap<ActorId, ()>,
}

super::rewind!(TrackedSet { tracked: [members], copied: [], kept: [] });

impl TrackedSet {
    pub(crate) fn contains(&self, actor: &ActorId) -> bool {
        self.members.contains_key(actor)
    }

    pub(crate) fn insert(&mut self, actor: ActorId) {
        if !self.contains(&actor) {
            self.members.insert(actor, ());
        }
    }

    /// Says whether it was there.
    pub(crate) fn remove(&mut self, actor: &ActorId) -> bool {
        self.members.remove(actor).is_some()
    }

    /// In no useful order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &ActorId> {
        self.members.keys()
    }
}
