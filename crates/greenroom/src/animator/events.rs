//! Clip events. Each fires when its clip arrives at it or passes it, in either direction.

use super::definition::{Clip, ClipEvent, TrackDef};
use super::instance::{Blend, Mode, Runs};
use super::numbers::{divided, in_proportion};
use super::playing::{Playing, Tick};
use super::step::Player;
use crate::base::limits::MAX_LOOPS;
use crate::base::{Time, Trace, Verdict};
use crate::expr::Frame;

impl Player<'_> {
    /// Fires what the moving states have passed in this tick, and sets an alarm for what comes next.
    pub(super) fn fire_events(&mut self) {
        if self.mode == Mode::Decides && self.setting.def.has_events {
            let (runs, tick) = (&self.layer.runs, self.tick);
            // The current state stops with the blend, wherever in the tick that ends.
            let end = runs.blend.as_ref().map_or(Time::MAX, Blend::ends_at);
            if !runs.is_frozen() && end > tick.from {
                self.fire_run(|runs| &runs.current, Tick { now: end.min(tick.now), ..tick });
            }
            if self.layer.runs.blend.is_some() {
                self.fire_run(Runs::latest, tick);
            }
        }
        self.layer.runs.playing_mut().for_each(|run| run.is_fresh = false);
    }

    /// Fires the events that the state entered in this tick starts on.
    pub(super) fn fire_first_events(&mut self) {
        if self.mode == Mode::Decides && self.setting.def.has_events {
            self.fire_run(Runs::latest, self.tick);
        }
        self.layer.runs.playing_mut().for_each(|run| run.is_fresh = false);
    }

    fn fire_run(&mut self, which: fn(&Runs) -> &Playing, tick: Tick) {
        let (setting, run) = (self.setting, which(&self.layer.runs));
        let is_heard = |track: &&TrackDef| {
            track.motions[run.state as usize].has_events && track.weight.value(setting.inputs) > 0.0
        };
        let (state, frame) = (setting.state(run), Frame::new(self.actor, run.entered_at));
        let span = run.span(state, setting.inputs, tick);
        for track in setting.tracks().filter(is_heard) {
            let weights = self.layer.tracks[track.place].weights(run);
            track.motions[run.state as usize].each_firing(weights, &mut |leaf| {
                let clip = &setting.animator.clips[leaf.clip];
                if clip.events.is_empty() {
                    return;
                }
                let (from, to) =
                    (leaf.place(clip, span[0], state.cycle), leaf.place(clip, span[1], state.cycle));
                let velocity = run.velocity() * f64::from(leaf.timing.sign());
                let lane = Lane {
                    clip,
                    cycle: state.cycle.into(),
                    is_backwards: to < from || to == from && velocity < 0.0,
                };

                let (from, to) = (lane.ahead(from), lane.ahead(to));
                let skips = to - from > MAX_LOOPS * lane.cycle;
                if skips {
                    self.world.trace(self.actor, |_| {
                        let reason = format!("it looped more than {MAX_LOOPS} times in one tick");
                        Trace::new(setting.animator.name, clip.name, Verdict::Skipped, reason)
                            .at(state.location)
                    });
                }
                let (from, includes_from) =
                    if skips { (to - MAX_LOOPS * lane.cycle, false) } else { (from, run.is_fresh) };
                let next = lane.pass(from, includes_from, to, |event| {
                    self.world.reach(&event.location);
                    event.actions.run(self.world, &frame);
                });
                if velocity != 0.0
                    && clip.length > Time::ZERO
                    && let Some(mark) = next
                {
                    tick.look_again(self.world, self.actor, run.next_look(mark - to, tick));
                }
            });
        }
    }
}

/// A clip with events, laid end to end in the units of a state's clock, and turned so that it runs forwards.
#[derive(Clone, Copy)]
struct Lane<'a> {
    clip: &'a Clip,
    cycle: i128,
    is_backwards: bool,
}

impl Lane<'_> {
    fn ahead(self, place: i128) -> i128 {
        if self.is_backwards { self.cycle - place } else { place }
    }

    /// Meets the events from one place to another in order, and gives the place of the next.
    /// A loop that starts on its seam has not played its end, so the search starts in the lap that lies ahead.
    #[inline]
    fn pass(
        self,
        from: i128,
        includes_from: bool,
        to: i128,
        mut meet: impl FnMut(&ClipEvent),
    ) -> Option<i128> {
        let (events, length) = (&*self.clip.events, i128::from(self.clip.length.flicks()));
        let loops = self.clip.loops && length > 0;
        let mut lap = if loops { from - divided(from, self.cycle).1 } else { 0 };
        loop {
            for index in 0..events.len() {
                let event = &events[if self.is_backwards { events.len() - 1 - index } else { index }];
                let mark =
                    lap + self.ahead(in_proportion(event.at.flicks().into(), length.max(1), self.cycle));
                if mark > to {
                    return Some(mark);
                }
                if mark > from || mark == from && includes_from {
                    meet(event);
                }
            }
            if !loops {
                return None;
            }
            lap += self.cycle;
        }
    }
}
