//! Animators in the runtime: their part in a tick, and the game's calls to them.

use super::{Runtime, taped};
use crate::animator::{Animator, AnimatorView, LayerSnapshot, Tick};
use crate::base::{ActorId, Cue, Error, Name, News, System, Time};

/// Animators.
impl Runtime {
    /// Sets an animator's trigger. It stays set until a transition that names it is taken, it expires, or it is
    /// [reset](Self::reset_trigger).
    ///
    /// ```
    /// use greenroom::{Effects, Library, Runtime, Time};
    ///
    /// let library = Library::from_files([("hero.animator.yaml", "
    ///     triggers: [jump]
    ///     clips: { idle: { length: 2s, loop: true }, leap: { length: 1s } }
    ///     layers:
    ///       - name: body
    ///         states:
    ///           idle: { clip: idle, transitions: [{ to: leap, if: jump, blend: 0.2s }] }
    ///           leap: { clip: leap }
    /// ")])?;
    /// let (mut runtime, mut effects) = (Runtime::new(library), Effects::new());
    /// let hero = runtime.spawn("hero")?;
    ///
    /// // The first tick starts the transition, and the second is half of it.
    /// runtime.trigger(hero, "jump")?;
    /// runtime.tick(Time::from_millis(100), &(), &mut effects);
    /// runtime.tick(Time::from_millis(100), &(), &mut effects);
    ///
    /// let body = runtime.animator(hero)?.layer("body")?;
    /// assert_eq!((body.current(), body.next()), ("idle".into(), Some("leap".into())));
    /// let weights: Vec<_> = body.clips().map(|playing| (playing.clip.as_str(), playing.weight)).collect();
    /// assert_eq!(weights, [("idle", 0.5), ("leap", 0.5)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`animator`](Self::animator), or [`Error::Unknown`] if that has no such trigger.
    pub fn trigger(&mut self, actor: ActorId, trigger: impl Into<Name>) -> Result<(), Error> {
        taped!(self.trigger(actor, trigger) => Trigger);
        let trigger = trigger.into();
        self.write_trigger(actor, trigger, true)?;
        self.world.announce(actor, News::Trigger(trigger));
        Ok(())
    }

    /// Clears a trigger that no transition has taken.
    ///
    /// # Errors
    /// As [`animator`](Self::animator), or [`Error::Unknown`] if that has no such trigger.
    pub fn reset_trigger(&mut self, actor: ActorId, trigger: impl Into<Name>) -> Result<(), Error> {
        taped!(self.reset_trigger(actor, trigger) => ResetTrigger);
        self.write_trigger(actor, trigger.into(), false)
    }

    /// Cuts to the start of a state at once, and abandons any transition. A sub-machine is entered by its routes.
    ///
    /// # Errors
    /// As [`animator`](Self::animator), or [`Error::Unknown`] if that has no such layer or state.
    /// [`Error::ServerOnly`] on a client's copy that follows the server's animator.
    pub fn play(
        &mut self,
        actor: ActorId,
        layer: impl Into<Name>,
        state: impl Into<Name>,
    ) -> Result<(), Error> {
        taped!(self.play(actor, layer, state) => Play);
        self.go_to_motion(actor, (layer.into(), state.into()), None)
    }

    /// Starts a transition to a state, and interrupts any that is running. Only the layer's `any` list, or
    /// another call, can interrupt this one.
    ///
    /// # Errors
    /// As [`play`](Self::play).
    pub fn cross_fade(
        &mut self,
        actor: ActorId,
        layer: impl Into<Name>,
        state: impl Into<Name>,
        blend: impl Into<Time>,
    ) -> Result<(), Error> {
        taped!(self.cross_fade(actor, layer, state, blend) => CrossFade);
        self.go_to_motion(actor, (layer.into(), state.into()), Some(blend.into()))
    }

    /// Reads an actor's animator.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::Lacks`] if it has no animator.
    #[inline]
    pub fn animator(&self, actor: ActorId) -> Result<AnimatorView<'_>, Error> {
        self.world.check(actor)?;
        let animator = self.animators.get(actor).ok_or(Error::Lacks("animator"))?;
        let def = &self.library.animators[animator.definition];
        Ok(AnimatorView { def, animator, tick: Tick::elapsed(&self.world, actor) })
    }

    fn write_trigger(&mut self, actor: ActorId, trigger: Name, is_set: bool) -> Result<(), Error> {
        let var = self.animator(actor)?.def.trigger_var(trigger)?;
        match is_set {
            true => self.set_trigger(actor, var),
            false => self.world.set(actor, var, false.into()),
        }
        Ok(())
    }

    /// `var` is the trigger's hidden variable.
    pub(crate) fn set_trigger(&mut self, actor: ActorId, var: Name) {
        if let Some(animator) = self.animators.get_mut(actor) {
            animator.set_trigger(&self.library.animators[animator.definition], &mut self.world, actor, var);
        }
    }

    /// A copy that follows does nothing, because the server's layer is on its way.
    pub(crate) fn play_cue(&mut self, actor: ActorId, cue: Cue) -> Result<(), Error> {
        let animator = self.animators.get_mut(actor).ok_or(Error::Lacks("animator"))?;
        animator.play(&self.library.animators[animator.definition], &mut self.world, actor, cue)
    }

    fn go_to_motion(&mut self, actor: ActorId, to: (Name, Name), fade: Option<Time>) -> Result<(), Error> {
        self.world.check(actor)?;
        let animator = self.animators.get_mut(actor).ok_or(Error::Lacks("animator"))?;
        if animator.is_following() {
            return Err(Error::ServerOnly("choose this actor's motion"));
        }
        animator.go_to(&self.library.animators[animator.definition], &mut self.world, actor, to, fade)?;
        self.apply_outbox();
        Ok(())
    }

    pub(super) fn attach_animator(&mut self, actor: ActorId, index: u32) {
        let Self { library, world, animators, .. } = self;
        world.enlist(actor, System::Animator);
        animators
            .get_or_insert_with(actor, || Animator::start(index, &library.animators[index], world, actor));
    }

    pub(super) fn detach_animator(&mut self, actor: ActorId) {
        if let Some(animator) = self.animators.remove(actor) {
            let def = &self.library.animators[animator.definition];
            animator.stop(def, &mut self.world, actor);
        }
    }

    pub(super) fn tick_animators(&mut self) {
        let Self { library, world, animators, .. } = self;
        world.for_each_awake(System::Animator, |world, actor, upcoming| {
            animators.prefetch(upcoming);
            if let Some(animator) = animators.get_mut(actor) {
                animator.step(&library.animators[animator.definition], world, actor);
            }
        });
    }
}

/// Animators over the network.
impl Runtime {
    /// Zero for an actor with no animator.
    pub(crate) fn layer_count(&self, actor: ActorId) -> usize {
        self.animator(actor).map_or(0, |view| view.animator.layer_count())
    }

    pub(crate) fn layer_snapshot(&self, actor: ActorId, layer: usize) -> Option<LayerSnapshot> {
        self.animator(actor).ok().and_then(|view| view.animator.snapshot(layer, view.tick.now))
    }

    pub(crate) fn apply_layer_snapshot(&mut self, actor: ActorId, layer: usize, snapshot: LayerSnapshot) {
        let Self { library, world, animators, .. } = self;
        if world.is_alive(actor)
            && let Some(animator) = animators.get_mut(actor)
        {
            animator.follow(&library.animators[animator.definition], world, actor, layer, &snapshot);
        }
    }

    /// A copy that leads picks its own transitions, and takes the server's only in a sync.
    pub(crate) fn set_animator_leads(&mut self, actor: ActorId, leads: bool) {
        let Self { library, world, animators, .. } = self;
        if world.is_alive(actor)
            && let Some(animator) = animators.get_mut(actor)
        {
            animator.set_leads(&library.animators[animator.definition], world, actor, leads);
        }
    }
}
