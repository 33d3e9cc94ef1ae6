//! An animator's part in a tick, and the changes of state that code asks for.

use smallvec::{SmallVec, smallvec};

use super::candidates::{Bar, Candidate, candidates};
use super::definition::{AnimatorDef, BlendLength, List, Route, Target, TransitionId};
use super::instance::{Animator, Blend, Layer, Mode, Runs, Setting};
use super::playing::{Playing, Tick};
use super::routes::Arrival;
use crate::base::{ActorId, EffectKind, Error, Name, News, System, Time, Topic, Verdict, World, hidden};
use crate::expr::{Actions, Frame};

/// The variables of the triggers that have been taken. They are cleared last, so that every layer sees them.
type Consumed = SmallVec<[Name; 16]>;

#[inline]
fn clear(consumed: &Consumed, world: &mut World, actor: ActorId) {
    consumed.iter().for_each(|&trigger| world.set(actor, trigger, false.into()));
}

impl Animator {
    /// An animator with each layer in the state that its entry leads to.
    pub(crate) fn start(definition: u32, def: &AnimatorDef, world: &mut World, actor: ActorId) -> Self {
        let mut animator = Self {
            definition,
            mode: if world.standing(actor).is_copy() { Mode::Follows } else { Mode::Decides },
            layers: SmallVec::new(),
            inputs: smallvec![0.0; def.inputs.len()],
            heard: Box::default(),
            is_steered_openly: false,
            heard_at: None,
            live_until: vec![Time::ZERO; def.lifetimes.len()].into(),
            hit_stop: None,
            shows_motions: world.get(actor, hidden::current_motion()).is_some(),
        };
        let (tick, mut consumed) = (Tick::instant(world, actor), Consumed::new());
        animator.read_inputs(def, world, actor, tick);
        let layers = def.layers.iter().map(|layer| {
            let arrival = layer.arrive(Target::LAYER, def.name, world, &Frame::new(actor, tick.now));
            arrival.routes.iter().for_each(|route| route.take(def.name, world, actor, &mut consumed));
            Layer::new(def, layer, Runs { current: Playing::new(arrival.state, tick.now, 0), blend: None })
        });
        animator.layers = layers.collect();
        clear(&consumed, world, actor);
        animator.each_layer(def, world, actor, |mut player| {
            player.layer.tune(player.setting, tick);
            player.note_move(player.layer.runs.current.state, "the layer starts here");
            player.enter(&{ player.layer.runs.current });
        });
        animator.show(def, world, actor, tick);
        animator
    }

    /// Exits every state that is playing.
    pub(crate) fn stop(mut self, def: &AnimatorDef, world: &mut World, actor: ActorId) {
        self.each_layer(def, world, actor, |mut player| player.exit_all());
    }

    #[inline]
    pub(crate) fn step(&mut self, def: &AnimatorDef, world: &mut World, actor: ActorId) {
        if self.is_held(world, actor) {
            return;
        }
        let tick = self.tick(world, actor);
        if !def.inputs.is_empty() {
            self.read_inputs(def, world, actor, tick);
        }
        if self.is_following() {
            self.keep_up(def, world, actor);
            return self.show(def, world, actor, tick);
        }
        self.expire_triggers(def, world, actor);
        // Before the transitions for their conditions, and after them for everyone else's.
        self.show(def, world, actor, tick);
        let may_cruise = self.mode == Mode::Decides && self.heard_at.is_none() && !world.traces(actor);
        match may_cruise.then(|| self.cruise(def, &world.actor(actor).vars, tick)).flatten() {
            Some(moment) => tick.look_again(world, actor, moment),
            None => self.step_layers(def, world, actor, tick),
        }
    }

    #[inline(never)]
    fn step_layers(&mut self, def: &AnimatorDef, world: &mut World, actor: ActorId, tick: Tick) {
        let mut consumed = Consumed::new();
        self.each_layer(def, world, actor, |mut player| player.step(&mut consumed));
        clear(&consumed, world, actor);
        if let Some(heard_at) = self.heard_at {
            self.reconcile(def, world, actor, heard_at);
        }
        self.show(def, world, actor, tick);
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
        let index = def.tracks[def.tracks.find(layer)?].layer;
        let (layer, mut consumed) = (&def.layers[index], Consumed::new());
        let frame = Frame::new(actor, self.layers[index].runs.latest().entered_at);
        let arrival = layer.arrive(layer.find(state)?, def.name, world, &frame);
        arrival.routes.iter().for_each(|route| route.take(def.name, world, actor, &mut consumed));
        clear(&consumed, world, actor);
        self.heard_at = None;
        let mut player = self.player(def, world, actor, index);
        player.note_move(arrival.state, "a chart or the game played it");
        match fade {
            Some(length) => player.begin_blend(arrival.state, 0.0, length, None),
            None => player.cut_to(arrival.state),
        }
        self.show(def, world, actor, Tick::instant(world, actor));
        Ok(())
    }

    #[inline]
    pub(super) fn player<'a>(
        &'a mut self,
        animator: &'a AnimatorDef,
        world: &'a mut World,
        actor: ActorId,
        index: usize,
    ) -> Player<'a> {
        let setting = Setting { animator, def: &animator.layers[index], inputs: &self.inputs };
        let tick = self.tick(world, actor);
        Player { setting, layer: &mut self.layers[index], index, mode: self.mode, world, actor, tick }
    }

    pub(super) fn each_layer(
        &mut self,
        def: &AnimatorDef,
        world: &mut World,
        actor: ActorId,
        mut act: impl FnMut(Player<'_>),
    ) {
        (0..self.layers.len()).for_each(|index| act(self.player(def, world, actor, index)));
    }
}

/// One layer at work.
pub(super) struct Player<'a> {
    pub(super) setting: Setting<'a>,
    pub(super) layer: &'a mut Layer,
    index: usize,
    pub(super) mode: Mode,
    pub(super) world: &'a mut World,
    pub(super) actor: ActorId,
    pub(super) tick: Tick,
}

/// Choosing a transition.
impl<'a> Player<'a> {
    /// Fires the clips' events, completes a transition that is due, then starts at most one.
    fn step(&mut self, consumed: &mut Consumed) {
        self.fire_events();
        self.complete_blend();
        let runs = self.layer.runs;
        let mut alarm = runs.blend.as_ref().map_or(Time::MAX, Blend::ends_at);
        let taken = candidates(self.setting.def, &runs).any(|candidate| {
            let moment = self.when_ready(candidate);
            if moment > self.tick.now {
                alarm = alarm.min(moment);
                return false;
            }
            self.try_to_take(candidate, consumed, &mut alarm)
        });
        if !taken {
            self.world.wake_at(self.actor, alarm);
        }
    }

    /// Takes a candidate that is ready, if it leads anywhere, and says whether it did.
    #[inline(never)]
    fn try_to_take(&mut self, candidate: Candidate<'_>, consumed: &mut Consumed, alarm: &mut Time) -> bool {
        if let Some(arrival) = self.destination(candidate) {
            self.take(candidate, &arrival, consumed);
            return true;
        }
        // Its exit time may come round again when the routes lead elsewhere.
        let later = Tick { from: self.tick.now, ..self.tick };
        let again = self.exit_moment(candidate, later);
        if again > later.now {
            *alarm = again.min(*alarm);
        }
        false
    }

    /// The present if the candidate can be taken, or else when to ask again. [`Time::MAX`] for never.
    #[inline]
    pub(super) fn when_ready(&mut self, candidate: Candidate<'_>) -> Time {
        let (route, now) = (&candidate.transition.route, self.tick.now);
        let frame = Frame::new(self.actor, candidate.owner.entered_at);
        if let Some(bar) = candidate.bar {
            self.trace_bar(route, &frame, bar);
            return Time::MAX;
        }
        if !route.is_open(self.setting.animator.name, self.world, &frame) {
            return Time::MAX;
        }
        let moment = self.exit_moment(candidate, self.tick);
        if moment > now {
            self.trace(route, Verdict::Skipped, |_| match moment {
                Time::MAX => "its exit time will not come while the state stands still".into(),
                _ => format!("its exit time is {} away", moment - now),
            });
        }
        moment
    }

    pub(super) fn exit_moment(&self, Candidate { transition, owner, .. }: Candidate<'_>, tick: Tick) -> Time {
        transition
            .exit_time
            .map_or(tick.now, |exit_time| owner.reaches(exit_time, self.setting.state(owner), tick))
    }

    /// Where a candidate ends up. `None` if it is in `any`, and its routes lead to the state that is playing.
    pub(super) fn destination(
        &mut self,
        Candidate { id, transition, owner, .. }: Candidate<'_>,
    ) -> Option<Arrival<'a>> {
        let frame = Frame::new(self.actor, owner.entered_at);
        let arrival =
            self.setting.def.arrive(transition.route.to, self.setting.animator.name, self.world, &frame);
        if id.list == List::Any && !transition.to_self && arrival.state == self.layer.runs.latest().state {
            self.trace_bar(&transition.route, &frame, Bar::DestinationIsPlaying);
            return None;
        }
        Some(arrival)
    }

    /// Explains a bar only where it matters: the condition holds, and the transition is not already running.
    fn trace_bar(&mut self, route: &Route, frame: &Frame<'_>, bar: Bar) {
        if self.world.traces(self.actor)
            && bar != Bar::IsRunning
            && route.condition.iter().all(|condition| condition.peek(self.world, frame) == true.into())
        {
            let playing = self.setting.state(self.layer.runs.latest()).name;
            let trace = route.decision(self.setting.animator.name, Verdict::Refused, bar.explain(playing));
            // The other bars last only as long as a blend. With no condition, nothing has asked to get past one.
            let is_lasting =
                matches!(bar, Bar::IsMuted | Bar::DestinationIsPlaying) || route.condition.is_none();
            let trace = trace.about(route.consumes.iter().map(|&var| Topic::Trigger(var)));
            self.world.trace(self.actor, |_| trace.routine_if(is_lasting));
        }
    }

    fn trace(&mut self, route: &Route, verdict: Verdict, reason: impl FnOnce(&World) -> String) {
        route.trace(self.setting.animator.name, self.world, self.actor, verdict, reason);
    }

    fn take(&mut self, candidate: Candidate<'_>, arrival: &Arrival<'_>, consumed: &mut Consumed) {
        if self.world.traces(self.actor) {
            self.note_taken(candidate, arrival);
        }
        let Candidate { id, transition, owner, .. } = candidate;
        let length = match transition.blend {
            BlendLength::Fixed(length) => length,
            BlendLength::Fraction(fraction) => owner.duration.scaled(fraction),
        };
        for route in std::iter::once(&transition.route).chain(arrival.routes.iter().copied()) {
            route.take(self.setting.animator.name, self.world, self.actor, consumed);
        }
        self.begin_blend(arrival.state, transition.offset, length, Some(id));
        self.fire_first_events();
    }
}

/// Changing state.
impl Player<'_> {
    fn begin_blend(&mut self, state: u32, offset: f64, length: Time, transition: Option<TransitionId>) {
        self.layer.freeze(self.setting, self.tick.now);
        let next = self.layer.successor(state, offset, self.setting, self.tick);
        let blend = Blend { next, length, transition, is_frozen: self.layer.runs.blend.is_some() };
        let dropped = self.layer.runs.blend.replace(blend).map(|blend| blend.next);
        dropped.inspect(|dropped| self.exit(dropped));
        self.open_blend(&blend, dropped.as_ref());
        self.announce();
    }

    /// Reports the blend that the layer now holds, and enters its state.
    pub(super) fn open_blend(&mut self, blend: &Blend, dropped: Option<&Playing>) {
        let name = |playing: &Playing| self.setting.state(playing).name;
        let started = EffectKind::BlendStarted {
            layer: self.setting.def.name,
            from: name(&self.layer.runs.current),
            to: name(&blend.next),
            duration: blend.length,
            interrupted: dropped.map(name),
        };
        self.world.report(self.actor, started);
        self.enter(&blend.next);
    }

    #[inline]
    pub(super) fn complete_blend(&mut self) {
        let now = self.tick.now;
        if self.layer.runs.blend.as_ref().is_some_and(|blend| now >= blend.ends_at()) {
            self.layer.remember(now);
            self.layer.runs.complete_blend(now).inspect(|finished| self.exit(finished));
        }
    }

    fn cut_to(&mut self, state: u32) {
        self.exit_all();
        let current = self.layer.successor(state, 0.0, self.setting, self.tick);
        self.layer.runs = Runs { current, blend: None };
        self.enter(&current);
        self.announce();
    }

    pub(super) fn enter(&mut self, playing: &Playing) {
        let (layer, state) = (self.setting.def.name, self.setting.state(playing));
        self.world.reach(&state.location);
        self.world.report(self.actor, EffectKind::MotionEntered { layer, state: state.name });
        self.run(&state.enter, playing);
        // There are new candidates, and one may hold already.
        self.world.wake(self.actor, System::Animator);
    }

    pub(super) fn exit(&mut self, playing: &Playing) {
        let (layer, state) = (self.setting.def.name, self.setting.state(playing));
        self.run(&state.exit, playing);
        self.world.report(self.actor, EffectKind::MotionExited { layer, state: state.name });
    }

    fn exit_all(&mut self) {
        let runs = self.layer.runs;
        runs.playing().for_each(|playing| self.exit(playing));
    }

    fn run(&mut self, actions: &Actions, playing: &Playing) {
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
