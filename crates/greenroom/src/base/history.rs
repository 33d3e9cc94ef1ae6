//! The decisions that are kept for `why`. They are no part of a game's state, and nothing in a game reads them.

use std::collections::VecDeque;
use std::sync::Arc;

use super::limits::MAX_INSPECTED_LINES;
use super::{ActorId, Basis, Effect, EffectKind, Sieve, Time, Topic, Trace, Verdict, World};

/// Copies of a runtime share the pages that are full, so a copy costs little however much is kept.
const PAGE: usize = 64;
const DEFAULT_LIMIT: usize = 16_384;

#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// Its place among all the records.
    pub(crate) serial: u64,
    pub(crate) tick: u64,
    pub(crate) time: Time,
    pub(crate) actor: Option<ActorId>,
    pub(crate) basis: Basis,
    pub(crate) trace: Trace,
}

/// The latest records, oldest first.
#[derive(Clone, Debug, Default)]
struct Log {
    pages: VecDeque<Arc<Vec<Record>>>,
    /// How many at the start of the first page no longer count.
    skipped: usize,
    len: usize,
    dropped: u64,
}

impl Log {
    fn push(&mut self, record: Record) {
        match self.pages.back_mut().filter(|page| page.len() < PAGE) {
            Some(page) => Arc::make_mut(page).push(record),
            None => self.pages.push_back(Arc::new(vec![record])),
        }
        self.len += 1;
    }

    /// Gives the tick of the newest record that it drops.
    fn trim(&mut self, limit: usize) -> Option<u64> {
        let mut newest = None;
        while self.len > limit {
            let page = self.pages.front()?;
            newest = Some(page[self.skipped].tick);
            (self.skipped, self.len, self.dropped) = (self.skipped + 1, self.len - 1, self.dropped + 1);
            if self.skipped == page.len() {
                self.pages.pop_front();
                self.skipped = 0;
            }
        }
        newest
    }

    fn forget_after(&mut self, tick: u64, serial: u64) {
        while self.len > 0
            && let Some(page) = self.pages.back_mut()
            && page.last().is_some_and(|record| record.tick > tick || record.serial > serial)
        {
            Arc::make_mut(page).pop();
            self.len -= 1;
            if page.is_empty() || self.len == 0 {
                self.pages.pop_back();
            }
        }
        self.skipped = if self.len == 0 { 0 } else { self.skipped };
    }

    fn newest_first(&self) -> impl Iterator<Item = &Record> {
        self.pages.iter().rev().flat_map(|page| page.iter().rev()).take(self.len)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct History {
    notable: Log,
    /// Kept apart, so that a guard which fails on every tick pushes out nothing else.
    routine: Log,
    limit: usize,
    serial: u64,
    /// The tick since which nothing notable is missing, unless that is so from the start.
    since: Option<u64>,
    /// The only actors that are traced, in order of id.
    only: Option<Arc<[ActorId]>>,
    /// Lets all of those pass, and turns away most others without a search.
    sieve: Sieve,
    /// In a copy that is run only to be listened to: what it has decided.
    rehearsal: Option<Vec<Trace>>,
    /// While set, it gets a copy of each effect of a traced actor or of none, and of each warning.
    pub(crate) highlights: Option<Vec<Effect>>,
}

impl Default for History {
    fn default() -> Self {
        let (notable, routine) = Default::default();
        Self {
            notable,
            routine,
            limit: DEFAULT_LIMIT,
            serial: 0,
            since: None,
            only: None,
            sieve: Sieve::ALL,
            rehearsal: None,
            highlights: None,
        }
    }
}

/// How far back a question looks from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Tick(u64),
    Time(Time),
}

impl Moment {
    pub(crate) fn includes(self, tick: u64, time: Time) -> bool {
        match self {
            Self::Tick(last) => tick <= last,
            Self::Time(last) => time <= last,
        }
    }
}

impl History {
    pub(crate) fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        self.trim();
    }

    fn trim(&mut self) {
        self.routine.trim(self.limit);
        self.since = self.since.max(self.notable.trim(self.limit));
    }

    /// How many decisions have ever been kept.
    pub(crate) fn count(&self) -> u64 {
        self.serial
    }

    /// Forgets what a rollback has undone: the later ticks, and all but the first `count` decisions.
    pub(crate) fn forget_after(&mut self, tick: u64, count: u64) {
        self.highlights = None;
        self.notable.forget_after(tick, count);
        self.routine.forget_after(tick, count);
        self.since = self.since.map(|since| since.min(tick));
    }

    pub(crate) fn since(&self) -> Option<u64> {
        self.since
    }

    pub(crate) fn dropped(&self, with_routine: bool) -> u64 {
        self.notable.dropped + if with_routine { self.routine.dropped } else { 0 }
    }

    /// The character that last tried to use an object.
    pub(crate) fn last_user(&self, object: ActorId) -> Option<ActorId> {
        self.notable.newest_first().find(|it| it.trace.topics.contains(&Topic::Use(Some(object))))?.actor
    }

    /// The last that was decided about a topic up to a moment, oldest first. For an event or a trigger, that is
    /// all since it was last sent. For the rest it is the last such tick, and the last time that it was taken.
    pub(crate) fn episode(
        &self,
        actor: Option<ActorId>,
        topic: Topic,
        until: Moment,
        with_routine: bool,
    ) -> Vec<&Record> {
        let routine = self.routine.newest_first().filter(|_| with_routine);
        let mut found = Vec::from_iter(self.notable.newest_first().chain(routine).filter(|record| {
            record.actor == actor && until.includes(record.tick, record.time) && record.trace.is_about(topic)
        }));
        found.sort_unstable_by_key(|record| record.serial);
        let is = |verdict| move |record: &&Record| record.trace.verdict == verdict;
        if topic.is_sent() {
            let is_arrival = |record: &&Record| {
                is(Verdict::Queued)(record)
                    || is(Verdict::Forwarded)(record)
                    || matches!(topic, Topic::Event(_)) && is(Verdict::Refused)(record)
            };
            let mut start = found.iter().rposition(is_arrival).unwrap_or(0);
            // Each of an actor's charts gets its own copy, and an earlier one may have been left waiting.
            while start > 0 && is_arrival(&found[start - 1]) && found[start - 1].tick == found[start].tick {
                start -= 1;
            }
            return found.split_off(start);
        }
        let last_tick = found.last().map(|record| record.tick);
        let taken = found.iter().copied().rfind(is(Verdict::Taken)).filter(|_| topic != Topic::Experiences);
        let taken = taken.map(|record| record.serial);
        found.retain(|record| Some(record.tick) == last_tick || Some(record.serial) == taken);
        found
    }
}

impl World {
    pub(crate) fn set_tracing(&mut self, on: bool) {
        if on && !self.tracing {
            self.note_gap();
        }
        (self.tracing, self.history.highlights) = (on, None);
    }

    pub(crate) fn trace_only(&mut self, actors: Option<&[ActorId]>) {
        let mut actors = actors.map(<[ActorId]>::to_vec);
        actors.iter_mut().for_each(|actors| actors.sort_unstable());
        let was_left_out = |actor: &ActorId| !self.traces(*actor);
        if actors.as_ref().map_or(self.history.only.is_some(), |actors| actors.iter().any(was_left_out)) {
            self.note_gap();
        }
        self.history.sieve = actors.as_ref().map_or(Sieve::ALL, |actors| Sieve::of(actors));
        (self.history.only, self.history.highlights) = (actors.map(Arc::from), None);
    }

    /// Keeps another world's settings. Its decisions are kept too if this one goes on from it.
    pub(crate) fn take_history(&mut self, old: &Self, goes_on: bool) {
        self.history.clone_from(&old.history);
        self.history.highlights = None;
        if !goes_on {
            self.history.forget_after(0, 0);
            self.note_gap();
        }
    }

    /// Some decisions up to now were not traced. None is taken on an event before the first tick.
    fn note_gap(&mut self) {
        self.history.since = (self.tick > 0).then_some(self.tick);
    }

    /// Whether decisions about this actor are recorded.
    #[inline(always)]
    pub(crate) fn traces(&self, actor: impl Into<Option<ActorId>>) -> bool {
        let actor = actor.into();
        self.may_trace(actor) && self.is_chosen(actor)
    }

    #[cold]
    #[inline(never)]
    fn is_chosen(&self, actor: Option<ActorId>) -> bool {
        self.history.only.as_ref().zip(actor).is_none_or(|(only, actor)| only.binary_search(&actor).is_ok())
    }

    /// The quick half of that test, which is all that a crowd pays while a few of it are traced.
    #[inline(always)]
    pub(super) fn may_trace(&self, actor: Option<ActorId>) -> bool {
        self.tracing && actor.is_none_or(|actor| self.history.sieve.passes(actor))
    }

    #[inline]
    pub(super) fn traces_all(&self) -> bool {
        self.history.only.is_none()
    }

    pub(super) fn keep(&mut self, actor: Option<ActorId>, trace: Trace) {
        let (tick, time, basis) = (self.tick, self.real_time(), self.basis);
        let history = &mut *self.history;
        if let Some(heard) = &mut history.rehearsal {
            heard.push(trace);
        } else if !trace.topics.is_empty() {
            history.serial += 1;
            let log = if trace.is_routine { &mut history.routine } else { &mut history.notable };
            log.push(Record { serial: history.serial, tick, time, actor, basis, trace });
            history.trim();
        }
    }

    /// Highlights that grow too many are given up, and their reader goes through all the effects instead.
    #[cold]
    pub(super) fn highlight(&mut self, effect: &Effect) {
        if effect.actor.is_none()
            || self.traces(effect.actor)
            || matches!(effect.kind, EffectKind::Warning(_))
        {
            self.history.highlights.take_if(|kept| kept.len() >= MAX_INSPECTED_LINES);
            self.history.highlights.iter_mut().for_each(|kept| kept.push(effect.clone()));
        }
    }

    /// Makes a copy of a world say all that it decides.
    pub(crate) fn begin_rehearsal(&mut self) {
        *self.history = History { rehearsal: Some(Vec::new()), ..History::default() };
        self.tracing = true;
    }

    /// What a rehearsal has decided since this was last called.
    pub(crate) fn overheard(&mut self) -> Vec<Trace> {
        self.history.rehearsal.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
