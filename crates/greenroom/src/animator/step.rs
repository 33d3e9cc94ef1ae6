//! An animator's part in a tick, and the changes of state that code asks for.

use smallvec::SmallVec;

use super::candidates::{Bar, Candidate, candidates};
use super::definition::{AnimatorDef, BlendLength, LayerDef, Transition, TransitionId};
use super::instance::{Animator, Blend, Layer, Mode, Playing};
use crate::base::{ActorId, EffectKind, Error, Name, News, System, Time, Trace, Verdict, World};
use crate::expr::{Actions, Frame};

impl Animator {
    /// An animator with each layer in its initial state.
    pub(crate) fn start(definition: u32, def: &AnimatorDef, world: &mut World, actor: ActorId) -> Self {
        let now = world.now(actor);
        let layers = def.layers.items().iter();
        let layers =
            layers.map(|layer| Layer { current: Playing::from_start(layer.initial, now), blend: None });
        let mode = if world.standing(actor).is_copy() { Mode::Follows } else { Mode::Decides };
        let mut animator = Self {
            definition,
            mode,
            layers: layers.collect(),
            heard: Box::default(),
            is_steered_openly: false,
            heard_at: None,
        };
        animator.each_layer(def, world, actor, |mut player| player.enter(player.layer.current));
        animator
    }

    /// Exits every state that is playing.
    pub(crate) fn stop(mut self, def: &AnimatorDef, world: &mut World, actor: ActorId) {
        self.each_layer(def, world, actor, |mut player| player.exit_all());
    }

    pub(crate) fn step(&mut self, def: &AnimatorDef, world: &mut World, actor: ActorId) {
        if world.is_paused(actor) {
            return;
        }
        if self.is_following() {
            return self.keep_up(def, world, actor);
        }
        // Triggers are cleared last, so that every layer sees them.
        let mut consumed = SmallVec::<[Name; 16]>::new();
        self.each_layer(def, world, actor, |mut player| {
            if let Some(taken) = player.step() {
                consumed.extend_from_slice(&taken.consumes);
            }
        });
        for trigger in consumed {
            world.set(actor, trigger, false.into());
        }
        if let Some(heard_at) = self.heard_at {
            self.reconcile(def, world, actor, heard_at);
        }
    }

    /// Sends a layer to a state: over `fade`, or else at once.
    pub(crate) fn go_to(
        &mut self,
        def: &AnimatorDef,
        world: &mut World,
        actor: ActorId,
        (layer, state): (Name, Name),
        fade: Option<Time>,
    ) -> Result<(), Error> {
        self.heard_at = None;
        let mut player = self.player(def, world, actor, def.layers.find(layer)? as usize);
        let next = player.layer.successor(player.def.states.find(state)?, player.now, Time::ZERO);
        match fade {
            Some(length) => player.begin_blend(next, length, None),
            None => player.cut_to(next),
        }
        Ok(())
    }

    pub(super) fn player<'a>(
        &'a mut self,
        animator: &'a AnimatorDef,
        world: &'a mut World,
        actor: ActorId,
        index: usize,
    ) -> Player<'a> {
        let (def, layer) = (&animator.layers.items()[index], &mut self.layers[index]);
        Player { animator, def, layer, index, mode: self.mode, now: world.now(actor), world, actor }
    }

    pub(super) fn each_layer(
        &mut self,
        def: &AnimatorDef,
        world: &mut World,
        actor: ActorId,
        mut act: impl FnMut(Player<'_>),
    ) {
        let (mode, now) = (self.mode, world.now(actor));
        for (index, (layer_def, layer)) in def.layers.items().iter().zip(&mut self.layers).enumerate() {
            act(Player { animator: def, def: layer_def, layer, index, mode, world, actor, now });
        }
    }
}

/// One layer at work.
pub(super) struct Player<'a> {
    animator: &'a AnimatorDef,
    def: &'a LayerDef,
    pub(super) layer: &'a mut Layer,
    index: usize,
    mode: Mode,
    pub(super) world: &'a mut World,
    pub(super) actor: ActorId,
    now: Time,
}

/// Choosing a transition.
impl<'a> Player<'a> {
    /// Completes a transition that is due, then starts at most one, and gives that.
    fn step(&mut self) -> Option<&'a Transition> {
        self.complete_blend();
        let mut alarm = self.layer.blend.as_ref().map_or(Time::MAX, Blend::ends_at);
        for candidate in candidates(self.def, self.layer) {
            match self.when_ready(candidate) {
                moment if moment <= self.now => {
                    self.take(candidate);
                    return Some(candidate.transition);
                }
                moment => alarm = alarm.min(moment),
            }
        }
        self.world.wake_at(self.actor, alarm);
        None
    }

    /// When the candidate can be taken, if nothing changes meanwhile. [`Time::MAX`] for never.
    fn when_ready(&mut self, candidate: Candidate<'_>) -> Time {
        let Candidate { transition, owner, bar, .. } = candidate;
        let (frame, now) = (Frame::new(self.actor, owner.entered_at), self.now);
        if let Some(bar) = bar {
            self.trace_bar(transition, &frame, bar);
            return Time::MAX;
        }
        if let Some(condition) = &transition.condition
            && !condition.holds(self.world, &frame)
        {
            if condition.is_restless {
                self.world.wake(self.actor, System::Animator);
            }
            self.trace(transition, Verdict::Skipped, |world| condition.why_not(world, &frame));
            return Time::MAX;
        }
        let Some(exit_time) = transition.exit_time else { return now };
        let moment = owner.reaches(exit_time, self.def.states[owner.state].length, now, self.world.dt);
        if moment > now {
            self.trace(transition, Verdict::Skipped, |_| format!("its exit time is {} away", moment - now));
        }
        moment
    }

    /// Explains a bar only where it matters: the condition holds, and the transition is not already running.
    fn trace_bar(&mut self, transition: &Transition, frame: &Frame<'_>, bar: Bar) {
        if self.world.tracing
            && bar != Bar::IsRunning
            && transition.condition.iter().all(|condition| condition.peek(self.world, frame) == true.into())
        {
            let playing = self.def.states[self.layer.latest().state].name;
            self.trace(transition, Verdict::Refused, |_| bar.explain(playing));
        }
    }

    fn trace(&mut self, transition: &Transition, verdict: Verdict, reason: impl FnOnce(&World) -> String) {
        let (animator, def) = (self.animator, self.def);
        self.world.trace(self.actor, |world| {
            Trace::new(animator.name, def.states[transition.to].name, verdict, reason(world))
                .at(transition.location)
        });
    }

    fn take(&mut self, Candidate { id, transition, owner, .. }: Candidate<'_>) {
        let length = match transition.blend {
            BlendLength::Fixed(length) => length,
            BlendLength::Fraction(fraction) => self.def.states[owner.state].length.scaled(fraction),
        };
        let offset = self.def.states[transition.to].length.scaled(transition.offset);
        self.world.reach(&transition.location);
        self.trace(transition, Verdict::Taken, |_| String::new());
        self.begin_blend(self.layer.successor(transition.to, self.now, offset), length, Some(id));
    }
}

/// Changing state.
impl Player<'_> {
    fn begin_blend(&mut self, next: Playing, length: Time, transition: Option<TransitionId>) {
        let pose =
            || self.layer.samples(self.animator, self.def, self.now).map(|(sample, _)| sample).collect();
        let frozen = self.layer.blend.is_some().then(pose);
        let dropped =
            self.layer.blend.replace(Blend { next, length, transition, frozen }).map(|blend| blend.next);
        if let Some(dropped) = dropped {
            self.exit(dropped);
        }
        self.open_blend(next, length, dropped);
        self.announce();
    }

    /// Reports the blend that the layer now holds, and enters its state.
    pub(super) fn open_blend(&mut self, next: Playing, length: Time, dropped: Option<Playing>) {
        let name = |playing: Playing| self.def.states[playing.state].name;
        let started = EffectKind::BlendStarted {
            layer: self.def.name,
            from: name(self.layer.current),
            to: name(next),
            duration: length,
            interrupted: dropped.map(name),
        };
        self.world.report(self.actor, started);
        self.enter(next);
    }

    #[inline]
    pub(super) fn complete_blend(&mut self) {
        if let Some(finished) = self.layer.complete_blend(self.now) {
            self.exit(finished);
        }
    }

    fn cut_to(&mut self, next: Playing) {
        self.exit_all();
        self.layer.current = next;
        self.enter(next);
        self.announce();
    }

    pub(super) fn enter(&mut self, playing: Playing) {
        let state = &self.def.states[playing.state];
        self.world.reach(&state.location);
        self.world.report(self.actor, EffectKind::MotionEntered { layer: self.def.name, state: state.name });
        self.run(&state.enter, playing);
        // There are new candidates, and one may hold already.
        self.world.wake(self.actor, System::Animator);
    }

    pub(super) fn exit(&mut self, playing: Playing) {
        let state = &self.def.states[playing.state];
        self.run(&state.exit, playing);
        self.world.report(self.actor, EffectKind::MotionExited { layer: self.def.name, state: state.name });
    }

    fn exit_all(&mut self) {
        self.exit(self.layer.current);
        if let Some(blend) = self.layer.blend.take() {
            self.exit(blend.next);
        }
    }

    fn run(&mut self, actions: &Actions, playing: Playing) {
        if self.mode == Mode::Decides {
            actions.run(self.world, &Frame::new(self.actor, playing.entered_at));
        }
    }

    fn announce(&mut self) {
        if self.mode == Mode::Decides {
            self.world.announce(self.actor, News::Motion(self.index));
        }
    }
}
