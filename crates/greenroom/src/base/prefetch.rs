//! Asks the processor for a crowd's data a few turns before it is read.
//!
//! A crowd outgrows the caches, and the actors that are awake lie too far apart for the processor to guess.
//! None of this changes any result.

const CACHE_LINE: usize = 64;

/// The indices of three actors whose turns are coming. Following a pointer takes a fetch for each link, so a stage
/// may read only what the stage before it has fetched.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Upcoming {
    pub(super) far: usize,
    pub(super) near: usize,
    pub(super) imminent: usize,
}

impl Upcoming {
    /// `None` if too few are waiting to be worth it.
    #[inline(always)]
    pub(super) fn among(waiting: &[u32]) -> Option<Self> {
        let &[_, _, imminent, _, near, _, _, _, far] = waiting.first_chunk()?;
        Some(Self { far: far as usize, near: near as usize, imminent: imminent as usize })
    }
}

/// Fetches all of an item. The pointer is never followed, so it may point at nothing.
#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T) {
    let fetch = |offset: usize| prefetch_line(item.cast::<i8>().wrapping_add(offset));
    (0..size_of::<T>().div_ceil(CACHE_LINE)).for_each(|line| fetch(line * CACHE_LINE));
    // It may begin part of the way through a line.
    if size_of::<T>() > align_of::<T>() {
        fetch(size_of::<T>() - 1);
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
#[expect(unsafe_code, reason = "it takes about a fifth off the walking guards' tick")]
#[inline(always)]
fn prefetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: the target has SSE, and a prefetch is only a hint, which faults on no address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse")))]
#[inline(always)]
fn prefetch_line(_: *const i8) {}
