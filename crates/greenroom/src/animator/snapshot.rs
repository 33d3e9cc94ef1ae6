//! A layer as it is sent to clients. Clocks are not shared, so it holds elapsed times.

use super::definition::{AnimatorDef, LayerDef, List, TransitionId};
use super::instance::{Animator, Blend, Layer, Playing};
use super::mix::{Mix, Sample};
use crate::base::{Time, wire};

wire! {
    pub(crate) struct LayerSnapshot {
        current: PlayingSnapshot,
        blend: Option<BlendSnapshot>,
    }
}

wire! {
    struct PlayingSnapshot {
        state: u32,
        serial: u16,
        elapsed: Time,
        offset: Time,
    }
}

wire! {
    struct BlendSnapshot {
        next: PlayingSnapshot,
        length: Time,
        cause: Cause,
        frozen: Option<Vec<SampleSnapshot>>,
    }
}

wire! {
    enum Cause {
        CrossFade,
        Any { rank: u32 },
        State { state: u32, rank: u32 },
    }
}

wire! {
    struct SampleSnapshot {
        clip: u32,
        time: Time,
        weight: f32,
    }
}

impl Animator {
    pub(crate) fn layer_count(&self) -> usize {
        self.layers.len()
    }

    pub(crate) fn snapshot(&self, layer: usize, now: Time) -> Option<LayerSnapshot> {
        let Layer { current, blend } = self.layers.get(layer)?;
        let blend = blend.as_ref().map(|blend| BlendSnapshot::of(blend, now));
        Some(LayerSnapshot { current: PlayingSnapshot::of(*current, now), blend })
    }
}

impl LayerSnapshot {
    /// The layer on this machine's clock. `None` if it does not fit the definition.
    pub(super) fn restore(&self, animator: &AnimatorDef, def: &LayerDef, now: Time) -> Option<Layer> {
        let blend = match &self.blend {
            Some(blend) => Some(blend.restore(animator, def, now)?),
            None => None,
        };
        Some(Layer { current: self.current.restore(def, now)?, blend })
    }
}

impl PlayingSnapshot {
    fn of(Playing { state, serial, entered_at, offset }: Playing, now: Time) -> Self {
        Self { state, serial, elapsed: now - entered_at, offset }
    }

    fn restore(&self, def: &LayerDef, now: Time) -> Option<Playing> {
        let Self { state, serial, elapsed, offset } = *self;
        def.states.items().get(state as usize)?;
        Some(Playing { state, serial, entered_at: now - elapsed, offset })
    }
}

impl BlendSnapshot {
    fn of(blend: &Blend, now: Time) -> Self {
        let cause = match blend.transition {
            None => Cause::CrossFade,
            Some(TransitionId { list: List::Any, rank }) => Cause::Any { rank },
            Some(TransitionId { list: List::State(state), rank }) => Cause::State { state, rank },
        };
        let sample = |&Sample { clip, time, weight }| SampleSnapshot { clip, time, weight };
        let frozen = blend.frozen.as_ref().map(|mix| mix.samples().iter().map(sample).collect());
        Self { next: PlayingSnapshot::of(blend.next, now), length: blend.length, cause, frozen }
    }

    fn restore(&self, animator: &AnimatorDef, def: &LayerDef, now: Time) -> Option<Blend> {
        let transition = match self.cause {
            Cause::CrossFade => None,
            Cause::Any { rank } => {
                def.any.get(rank as usize)?;
                Some(TransitionId { list: List::Any, rank })
            }
            Cause::State { state, rank } => {
                def.states.items().get(state as usize)?.transitions.get(rank as usize)?;
                Some(TransitionId { list: List::State(state), rank })
            }
        };
        let frozen = match &self.frozen {
            Some(samples) => Some(samples.iter().map(|it| it.restore(animator)).collect::<Option<Mix>>()?),
            None => None,
        };
        Some(Blend { next: self.next.restore(def, now)?, length: self.length, transition, frozen })
    }
}

impl SampleSnapshot {
    fn restore(&self, animator: &AnimatorDef) -> Option<Sample> {
        let Self { clip, time, weight } = *self;
        let length = animator.clips.items().get(clip as usize)?.length;
        (time <= length && weight > 0.0).then_some(Sample { clip, time, weight: weight.min(1.0) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Library;

    const HERO: &str =
        "{ clips: { idle: { length: 1s } }, layers: [{ name: body, states: { idle: { clip: idle } } }] }";

    fn fits(state: u32, cause: Cause, (clip, weight): (u32, f32)) -> bool {
        let Library(library) = Library::from_files([("hero.animator.yaml", HERO)]).unwrap();
        let playing = |state| PlayingSnapshot { state, serial: 0, elapsed: Time::MAX, offset: Time::MAX };
        let frozen = Some(vec![SampleSnapshot { clip, time: Time::ZERO, weight }; 20]);
        let blend = Some(BlendSnapshot { next: playing(state), length: Time::MAX, cause, frozen });
        let def = &library.animators[0];
        LayerSnapshot { current: playing(0), blend }.restore(def, &def.layers[0], Time::SECOND).is_some()
    }

    #[test]
    fn a_snapshot_must_fit_the_definition() {
        assert!(fits(0, Cause::CrossFade, (0, 0.5)));
        assert!(!fits(1, Cause::CrossFade, (0, 0.5)));
        assert!(!fits(0, Cause::Any { rank: 0 }, (0, 0.5)));
        assert!(!fits(0, Cause::State { state: 0, rank: 0 }, (0, 0.5)));
        assert!(!fits(0, Cause::State { state: 1, rank: 0 }, (0, 0.5)));
        assert!(!fits(0, Cause::CrossFade, (1, 0.5)));
        assert!(!fits(0, Cause::CrossFade, (0, -0.5)));
    }
}
