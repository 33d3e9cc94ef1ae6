//! Actors and their ids.

use std::fmt;
use std::num::NonZeroU32;

use super::clock::Clock;
use super::{Place, Rng, Standing, Time, Vars, Watchers, clone_in_place};

/// Identifies an actor. The id of a despawned actor is never given to another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId {
    pub(super) index: u32,
    pub(super) generation: NonZeroU32,
}

impl ActorId {
    /// Sorts before every other.
    pub(crate) const FIRST: Self = Self { index: 0, generation: NonZeroU32::MIN };
    /// Never alive, and sorts after every other.
    pub(crate) const NOBODY: Self = Self { index: u32::MAX, generation: NonZeroU32::MAX };

    /// A small number that no other living actor has, for keeping your own data in an array.
    /// A later actor may be given it again.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    pub(crate) fn to_parts(self) -> (u32, u32) {
        (self.index, self.generation.get())
    }

    pub(crate) fn from_parts((index, generation): (u32, u32)) -> Option<Self> {
        Some(Self { index, generation: NonZeroU32::new(generation)? })
    }

    /// The id that [`to_bits`](Self::to_bits) gave this number for, if it could have.
    pub fn from_bits(bits: u64) -> Option<Self> {
        Self::from_parts((bits as u32, (bits >> 32) as u32))
    }

    /// A number that no other actor of the runtime has had.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.index)
    }
}

impl fmt::Display for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generation.get() {
            1 => write!(f, "#{}", self.index),
            generation => write!(f, "#{}v{generation}", self.index),
        }
    }
}

impl fmt::Debug for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Tells a few actors from most of a crowd with one test: it has a bit for each remainder of an id's slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sieve(u64);

impl Sieve {
    pub(crate) const ALL: Self = Self(u64::MAX);

    pub(crate) fn of(actors: &[ActorId]) -> Self {
        Self(actors.iter().fold(0, |bits, actor| bits | 1 << (actor.index % u64::BITS)))
    }

    /// True for each of the few, and for some others.
    #[inline(always)]
    pub(crate) fn passes(self, actor: ActorId) -> bool {
        self.0 >> (actor.index % u64::BITS) & 1 != 0
    }
}

/// What every actor has, whichever systems it uses.
#[derive(Debug)]
pub(crate) struct Actor {
    pub(super) generation: NonZeroU32,
    pub(super) alive: bool,
    /// The systems that it has.
    pub(super) systems: Watchers,
    /// The systems whose awake lists hold it.
    pub(super) awake: Watchers,
    /// Its earliest deadline, on the world clock that it follows.
    pub(super) alarm: Time,
    pub(super) clock: Clock,
    pub(crate) standing: Standing,
    pub(crate) place: Option<Place>,
    pub(crate) vars: Vars,
    pub(crate) rng: Rng,
}

clone_in_place!(Actor { generation, alive, systems, awake, alarm, clock, standing, place, vars, rng });
