//! What holds whatever the game does.

use std::collections::BTreeMap;

use greenroom::{AbortCause, ActorId, EffectKind, Fields, UsePhase};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::room::{Room, place};

const PLAYER: &str = "vars: { keys: 0, seated: false }\nbrain: mind\ninteractor: { able_if: not seated }";
const DOOR: &str = "
hold: 0.2s
cancel: on_press
sides:
  - { arc: [-90, 90], move: walk, actions: [{ task: swing, then: open, do: user.keys += 1 }] }
  - { move: walk, start_action: with, actions: [{ state: open, duration: 0.2s, then: none }] }";
const COIN: &str = "hold: 0.1s\nangle: 360\nsides: [{ actions: [{ do: [despawn, user.keys += 1] }] }]";
const CRANK: &str = "cancel: on_release\nangle: 360\nsides: [{ actions: [{ task: turn, keep: true }] }]";
const OBJECTS: [&str; 3] = ["thing", "coin", "crank"];

/// The game's side of things. It knows of uses only by their effects.
struct Game {
    room: Room,
    characters: [ActorId; 3],
    objects: [ActorId; 3],
    /// For each character with a use, how many results have been reported for it.
    open_uses: BTreeMap<ActorId, u32>,
}

impl Game {
    fn new() -> Self {
        let others = [("coin.object.yaml", COIN), ("crank.object.yaml", CRANK), ("mind.brain.yaml", "{}")];
        let mut room = Room::with(DOOR, PLAYER, &others);
        let characters = [room.hero, room.add_rival(), room.add_rival()];
        let objects = [room.thing, room.add_object("coin", 2.0, 0.0), room.add_object("crank", -2.0, 0.0)];
        Self { room, characters, objects, open_uses: BTreeMap::new() }
    }

    /// Calls on what has despawned are errors, which change nothing.
    fn act(&mut self, what: u8, who: usize, which: usize) {
        let (character, object, runtime) =
            (self.characters[who], self.objects[which], &mut self.room.runtime);
        let task = runtime.tasks().get(who).map(|task| task.id);
        let spots = [place(0.0, -2.0, 180.0), place(0.0, 2.0, 0.0), place(9.0, 9.0, 0.0)];
        match what {
            0 => _ = runtime.release(character),
            1 => _ = runtime.set_place(character, spots[which]),
            2 => _ = runtime.set(object, "object.state", ["", "", "open"][who]),
            3 => _ = runtime.set(object, "object.enabled", who > 0),
            4 => _ = runtime.set(character, "seated", which == 0),
            5 => _ = runtime.set_controlled(character, which > 0),
            6 => _ = runtime.abort_use(character, AbortCause::Disconnect),
            7 if which == 0 => _ = runtime.force(character, "stunned"),
            8 if which == 0 => _ = runtime.pause(character, "menu"),
            8 => _ = runtime.resume(character, "menu"),
            9 => _ = task.map(|task| runtime.fail(task, "blocked")),
            10..13 => _ = task.map(|task| runtime.finish(task, Fields::new())),
            13 => {
                _ = runtime.despawn(character);
                self.characters[who] = self.room.add_rival();
            }
            14 => {
                _ = runtime.despawn(object);
                self.objects[which] = self.room.add_object(OBJECTS[which], who as f32 - 1.0, 0.0);
            }
            15 if who == 0 => _ = runtime.pause(object, "frozen"),
            15 => _ = runtime.resume(object, "frozen"),
            16..24 => _ = runtime.press(character, &()),
            _ => self.room.tick(1),
        }
    }

    fn follow_effects(&mut self) {
        for (actor, kind) in self.room.effects() {
            let actor = actor.unwrap();
            match kind {
                EffectKind::UsePhaseChanged { phase: UsePhase::None, .. } => {
                    assert_eq!(self.open_uses.remove(&actor), Some(1), "a use ends once, with one result");
                }
                EffectKind::UsePhaseChanged { .. } => _ = self.open_uses.entry(actor).or_insert(0),
                EffectKind::UseFinished { .. } | EffectKind::UseAborted { .. } => {
                    *self.open_uses.get_mut(&actor).expect("a result belongs to a use") += 1;
                }
                EffectKind::UseRefused { object: Some(_), .. } => {
                    self.open_uses.entry(actor).and_modify(|results| *results += 1);
                }
                _ => {}
            }
        }
    }

    fn check_claims(&self) {
        let runtime = &self.room.runtime;
        let mut claims = Vec::new();
        for id in self.characters {
            let character = runtime.interactor(id).unwrap();
            assert_eq!(character.target().is_some(), self.open_uses.contains_key(&id));
            if character.phase() > UsePhase::Holding {
                claims.push((character.target(), Some(id)));
            }
        }
        assert!(self.open_uses.keys().all(|id| self.characters.contains(id)));
        assert!(runtime.tasks().iter().all(|task| claims.contains(&(task.object, task.actor))));

        let user = |id| Some((Some(id), Some(runtime.object(id).ok()?.user()?)));
        let mut users: Vec<_> = self.objects.into_iter().filter_map(user).collect();
        users.sort();
        claims.sort();
        assert_eq!(users, claims);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_claim_or_task_leaks_and_every_use_ends_exactly_once(
        steps in prop::collection::vec((0..36_u8, 0..3_usize, 0..3_usize), 0..300),
    ) {
        let mut game = Game::new();
        for (what, who, which) in steps {
            game.act(what, who, which);
            game.follow_effects();
            game.check_claims();
        }
    }
}
