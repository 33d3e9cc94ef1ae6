//! Interned text.

use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{LazyLock, PoisonError, RwLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// The name of a state, event, variable or definition: text that is copied and compared as one word.
///
/// Each distinct text is stored once and kept for the life of the process, so do not make names
/// from an endless supply of strings, such as chat messages.
///
/// ```
/// use greenroom::Name;
///
/// let name = Name::new("open");
/// assert_eq!(name, "open");
/// assert_eq!(name.as_str().len(), 4);
/// ```
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

struct Entry {
    text: Box<str>,
    serial: usize,
    scatter: usize,
    digest: u64,
    dotted: bool,
}

static INTERNED: LazyLock<RwLock<FxHashMap<&'static str, Name>>> = LazyLock::new(RwLock::default);

thread_local! {
    /// Names by the address of their text. A game's calls keep naming the same literals, which then need no lock.
    static RECENT: [Cell<Option<Name>>; 256] = const { [const { Cell::new(None) }; 256] };
}

impl Name {
    /// The name with this text.
    pub fn new(text: &str) -> Self {
        RECENT.with(|recent| {
            let cell = &recent[FxBuildHasher.hash_one(text.as_ptr()) as usize % recent.len()];
            let name = cell.get().filter(|name| name.as_str() == text).unwrap_or_else(|| Self::intern(text));
            cell.set(Some(name));
            name
        })
    }

    #[inline(never)]
    fn intern(text: &str) -> Self {
        if let Some(name) = Self::existing(text) {
            return name;
        }
        let mut interned = INTERNED.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(&name) = interned.get(text) {
            return name;
        }
        let digest = Self::digest_of(text);
        let (serial, scatter) = (interned.len(), interned.len().wrapping_mul(0x9E37_79B1) >> 7);
        let entry = Entry { text: text.into(), serial, scatter, digest, dotted: text.contains('.') };
        let name = Self(Box::leak(Box::new(entry)));
        interned.insert(name.as_str(), name);
        name
    }

    /// The name with this text, if there is one already.
    pub(crate) fn existing(text: &str) -> Option<Self> {
        INTERNED.read().unwrap_or_else(PoisonError::into_inner).get(text).copied()
    }

    /// The text.
    pub fn as_str(self) -> &'static str {
        &self.0.text
    }

    /// A number for hashing. It depends on the order of interning, so nothing may be ordered by it.
    #[inline]
    pub(crate) fn serial(self) -> usize {
        self.0.serial
    }

    /// The same, mixed so that its low bits can pick a cell.
    #[inline(always)]
    pub(super) fn scatter(self) -> usize {
        self.0.scatter
    }

    /// A hash of the text, which is the same in every process.
    #[inline]
    pub(crate) fn digest(self) -> u64 {
        self.0.digest
    }

    pub(crate) fn digest_of(text: &str) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(text.as_bytes());
        hasher.finish()
    }

    #[inline]
    pub(crate) fn is_dotted(self) -> bool {
        self.0.dotted
    }

    /// Whether this is `family` or a dotted member of it, as `hit.fire` is of `hit`.
    #[inline]
    pub(crate) fn is_within(self, family: Name) -> bool {
        self == family
            || self.0.dotted
                && self.as_str().strip_prefix(family.as_str()).is_some_and(|rest| rest.starts_with('.'))
    }

    /// This name and each family it is within, longest first.
    pub(crate) fn families(self) -> impl Iterator<Item = &'static str> {
        std::iter::successors(Some(self.as_str()), |text| Some(text.rsplit_once('.')?.0))
    }
}

/// A name written in the source, interned once.
macro_rules! known {
    ($text:literal) => {{
        static NAME: std::sync::LazyLock<$crate::base::Name> =
            std::sync::LazyLock::new(|| $crate::base::Name::new($text));
        *NAME
    }};
}
pub(crate) use known;

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.serial());
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<&String> for Name {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
