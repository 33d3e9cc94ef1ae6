//! A client's copy of an animator, which takes its transitions from the server's snapshots.

use super::candidates::candidates;
use super::definition::AnimatorDef;
use super::instance::{Animator, Blend, Layer, Mode, Playing};
use super::snapshot::LayerSnapshot;
use super::step::Player;
use crate::base::{ActorId, Basis, System, Time, World};
use crate::expr::Frame;

/// How long a leader and the server must both have been still, before a difference is more than the link's delay.
const SETTLING_TIME: Time = Time::from_secs(2);

impl Animator {
    pub(crate) fn is_following(&self) -> bool {
        self.mode == Mode::Follows
    }

    /// Does nothing unless this is a copy.
    pub(crate) fn set_leads(&mut self, def: &AnimatorDef, world: &mut World, actor: ActorId, leads: bool) {
        match (self.mode, leads) {
            (Mode::Follows, true) => {
                (self.mode, self.heard) = (Mode::Leads, self.layers.clone());
                world.wake(actor, System::Animator);
            }
            (Mode::Leads, false) => {
                world.with_basis(Basis::Correction, |world| self.fall_in(def, world, actor))
            }
            _ => {}
        }
    }

    fn fall_in(&mut self, def: &AnimatorDef, world: &mut World, actor: ActorId) {
        (self.mode, self.heard_at) = (Mode::Follows, None);
        for (index, mut layer) in std::mem::take(&mut self.heard).into_iter().enumerate() {
            layer.complete_blend(world.now(actor));
            self.player(def, world, actor, index).adopt(layer);
        }
    }

    /// The same triggers can reach a leader and the server in different ticks, and leave them in different states.
    #[inline(never)]
    pub(super) fn reconcile(&mut self, def: &AnimatorDef, world: &mut World, actor: ActorId, heard_at: Time) {
        let (now, changes) = (world.now(actor), self.layers.iter().map(|layer| layer.latest().entered_at));
        let due = changes.fold(heard_at, Time::max) + SETTLING_TIME;
        if now < due {
            return world.wake_at(actor, due);
        }
        self.heard_at = None;
        for (index, mut heard) in self.heard.clone().into_iter().enumerate() {
            heard.complete_blend(now);
            if heard.latest().state == self.layers[index].latest().state {
                continue;
            }
            def.triggers.items().iter().for_each(|&trigger| world.set(actor, trigger, false.into()));
            // A variable that only this machine has would lead straight out again.
            let frame = Frame::new(actor, heard.current.entered_at);
            let open =
                candidates(&def.layers.items()[index], &heard).filter(|candidate| candidate.bar.is_none());
            if !open
                .flat_map(|candidate| &candidate.transition.condition)
                .any(|it| it.peek(world, &frame) == true.into())
            {
                world.with_basis(Basis::Correction, |world| {
                    self.player(def, world, actor, index).adopt(heard)
                });
            }
        }
    }

    /// A follower's part in a tick. The server has already taken whatever a trigger was for.
    #[inline(never)]
    pub(super) fn keep_up(&mut self, def: &AnimatorDef, world: &mut World, actor: ActorId) {
        self.each_layer(def, world, actor, |mut player| {
            player.complete_blend();
            player.world.wake_at(actor, player.layer.blend.as_ref().map_or(Time::MAX, Blend::ends_at));
        });
        def.triggers.items().iter().for_each(|&trigger| world.set(actor, trigger, false.into()));
    }

    pub(crate) fn follow(
        &mut self,
        def: &AnimatorDef,
        world: &mut World,
        actor: ActorId,
        index: usize,
        snapshot: &LayerSnapshot,
    ) {
        let (now, is_sync) = (world.now(actor), world.basis == Basis::Sync);
        let restored = def.layers.items().get(index).and_then(|layer| snapshot.restore(def, layer, now));
        let Some(mut layer) = restored else {
            return world.warn(
                actor,
                None,
                format!("the server sent a pose that `{}` cannot take", def.name),
            );
        };
        if let Some(heard) = self.heard.get_mut(index) {
            heard.clone_from(&layer);
            self.heard_at = self.is_steered_openly.then_some(now);
            world.wake(actor, System::Animator);
        }
        if is_sync {
            self.player(def, world, actor, index).adopt(layer);
        } else if self.is_following() && !self.layers[index].has_completed(&layer) {
            // A message that is late, or repeated, must not wind back a clip that is playing.
            layer.playing_mut().for_each(|playing| self.layers[index].keep_earlier_start(playing));
            self.player(def, world, actor, index).adopt(layer);
        }
    }
}

impl Player<'_> {
    /// Becomes the server's layer, and reports the difference.
    fn adopt(&mut self, new: Layer) {
        let old = std::mem::replace(self.layer, new);
        for playing in old.playing() {
            if !self.layer.plays(playing) {
                self.exit(playing);
            }
        }
        if !old.plays(self.layer.current) {
            self.enter(self.layer.current);
        }
        if let Some(blend) = self.layer.blend.as_ref().filter(|blend| !old.plays(blend.next)) {
            let was_dropped = blend.frozen.is_some() && !self.layer.plays(old.latest());
            self.open_blend(blend.next, blend.length, was_dropped.then_some(old.latest()));
        }
        self.world.wake(self.actor, System::Animator);
    }
}

impl Playing {
    /// Whether both are the same run of the same state, whatever their clocks say.
    fn is(self, other: Self) -> bool {
        (self.state, self.serial) == (other.state, other.serial)
    }
}

impl Layer {
    fn playing(&self) -> impl Iterator<Item = Playing> {
        std::iter::once(self.current).chain(self.blend.as_ref().map(|blend| blend.next))
    }

    fn playing_mut(&mut self) -> impl Iterator<Item = &mut Playing> {
        std::iter::once(&mut self.current).chain(self.blend.as_mut().map(|blend| &mut blend.next))
    }

    fn plays(&self, playing: Playing) -> bool {
        self.playing().any(|own| own.is(playing))
    }

    /// Whether this layer has already seen the other's blend through.
    fn has_completed(&self, other: &Self) -> bool {
        other.blend.as_ref().is_some_and(|blend| self.current.is(blend.next))
    }

    fn keep_earlier_start(&self, playing: &mut Playing) {
        if let Some(own) = self.playing().find(|own| own.is(*playing)) {
            playing.entered_at = playing.entered_at.min(own.entered_at);
        }
    }
}
