//! The list that effects wait in.

use super::limits::MAX_EFFECTS;
use super::{Basis, Effect, EffectKind, Warning, clone_in_place};

/// An ordered list of effects. Keep one and reuse it, so that ticks allocate nothing.
#[derive(Debug, Default)]
pub struct Effects {
    list: Vec<Effect>,
    /// Until this is set it holds only the effects of states, which own nothing, and need not be dropped one by one.
    may_own: bool,
}

clone_in_place!(Effects { list, may_own });

impl PartialEq for Effects {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}

impl Effects {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the effects, oldest first, and keeps the memory.
    #[inline]
    pub fn drain(&mut self) -> impl Iterator<Item = Effect> {
        self.list.drain(..)
    }

    /// Discards the effects, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        if !self.may_own {
            std::mem::forget(self.list.drain(..));
        }
        if !self.list.is_empty() {
            self.list.clear();
            self.may_own = false;
        }
    }

    /// To add the effects of states to, and no others.
    #[inline]
    pub(super) fn for_states(&mut self) -> &mut Vec<Effect> {
        &mut self.list
    }

    /// For any other change.
    #[inline]
    pub(crate) fn edit(&mut self) -> &mut Vec<Effect> {
        self.may_own = true;
        &mut self.list
    }

    /// Lets a tick fill the memory that the last one did. Two lists that took turns would need twice the cache.
    #[inline]
    pub(crate) fn lend_to(&mut self, other: &mut Self) {
        if self.is_empty() && other.is_empty() && other.list.capacity() < self.list.capacity() {
            std::mem::swap(&mut self.list, &mut other.list);
        }
    }

    #[inline]
    pub(crate) fn take_from(&mut self, source: &mut Self) {
        let may_own = std::mem::take(&mut source.may_own);
        if self.is_empty() {
            self.may_own = may_own;
            std::mem::swap(&mut self.list, &mut source.list);
        } else {
            self.append(&mut source.list);
        }
    }

    #[inline(never)]
    fn append(&mut self, source: &mut Vec<Effect>) {
        let room = MAX_EFFECTS.saturating_sub(self.len());
        let first_lost = source.get(room).map(|effect| effect.tick);
        source.truncate(room);
        self.edit().append(source);
        first_lost.into_iter().for_each(|tick| self.mark_overflow(tick));
    }

    /// Ends a full list with a warning, unless it has one.
    #[cold]
    pub(super) fn mark_overflow(&mut self, tick: u64) {
        if self.len() == MAX_EFFECTS {
            let message = format!("later effects are lost, because {MAX_EFFECTS} have not been taken");
            let kind = EffectKind::Warning(Box::new(Warning { message, location: None }));
            self.edit().push(Effect { tick, actor: None, kind, basis: Basis::Local });
        }
    }
}

impl std::ops::Deref for Effects {
    type Target = [Effect];

    fn deref(&self) -> &[Effect] {
        &self.list
    }
}

impl<'a> IntoIterator for &'a Effects {
    type Item = &'a Effect;
    type IntoIter = std::slice::Iter<'a, Effect>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.iter()
    }
}
