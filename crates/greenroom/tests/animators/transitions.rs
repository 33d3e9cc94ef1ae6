//! Which transition is taken, and what that does to triggers.

use greenroom::Error;

use crate::hero::Hero;

const RANKED: &str = "
triggers: [hurt, jump, duck]
layers:
  - any: { to: flinch, if: hurt, blend: 0.2s }
    states:
      idle: { transitions: [{ to: leap, if: jump, blend: 0.2s }, { to: crouch, if: duck, blend: 0.2s }] }
      leap: { transitions: { to: idle } }
      crouch: {}
      flinch: {}";

#[test]
fn any_ranks_first_and_then_the_order_of_the_file() {
    assert_eq!(Hero::new(RANKED).fire(&["duck", "jump", "hurt"]), "idle > flinch");
    assert_eq!(Hero::new(RANKED).fire(&["duck", "jump"]), "idle > leap");
    assert_eq!(Hero::new(RANKED).fire(&["duck"]), "idle > crouch");
}

#[test]
fn a_tick_completes_one_transition_and_then_starts_at_most_one() {
    let mut hero = Hero::new(RANKED);
    hero.fire(&["jump", "duck"]);
    assert_eq!([(); 3].map(|()| hero.tick(1)), ["idle > leap", "leap > idle", "idle > crouch"]);
}

#[test]
fn a_trigger_waits_until_it_is_taken_or_reset() {
    for (is_reset, end) in [(false, "crouch"), (true, "idle")] {
        let mut hero = Hero::new(RANKED);
        hero.fire(&["jump", "duck"]);
        if is_reset {
            hero.runtime.reset_trigger(hero.id, "duck").unwrap();
        }
        assert_eq!(hero.tick(20), end);
    }
}

#[test]
fn a_transition_consumes_every_trigger_that_it_names() {
    let mut hero = Hero::new(
        "
triggers: [a, b]
layers: { states: { one: { transitions: { to: two, if: a or b } }, two: { transitions: { to: one, if: b } } } }",
    );
    hero.fire(&["a", "b"]);
    assert_eq!(hero.tick(1), "two");
}

#[test]
fn every_layer_sees_a_trigger_in_the_tick_that_takes_it() {
    let mut hero = Hero::new(
        "
triggers: [go]
layers:
  - { name: legs, states: { still: { transitions: { to: step, if: go } }, step: {} } }
  - name: arms
    states: { still: { transitions: { to: wave, if: go } }, wave: { transitions: { to: still, if: go } } }",
    );
    hero.fire(&["go"]);
    hero.tick(1);
    let animator = hero.runtime.animator(hero.id).unwrap();
    let layers: Vec<_> = animator.layers().map(|layer| (layer.current().as_str(), layer.next())).collect();
    assert_eq!(layers, [("step", None), ("wave", None)]);
    assert_eq!(animator.layer("arms").unwrap().name(), "arms");
}

#[test]
fn any_skips_a_destination_that_is_playing_unless_to_self() {
    let mut hero = Hero::new(RANKED);
    hero.fire(&["hurt"]);
    hero.tick(2);
    assert_eq!(hero.fire(&["hurt"]), "flinch");
    hero.fade("crouch", 1000);
    assert_eq!(hero.tick(1), "flinch * flinch", "in a transition, only the next state counts as playing");

    let mut hero = Hero::new(&RANKED.replace("if: hurt", "if: hurt, to_self: true"));
    hero.fire(&["hurt"]);
    hero.tick(2);
    assert_eq!(hero.fire(&["hurt"]), "flinch > flinch");
}

#[test]
fn any_skips_the_next_state_of_another_transition() {
    let mut hero = Hero::new(RANKED);
    hero.fade("flinch", 1000);
    assert_eq!(hero.fire(&["hurt"]), "idle > flinch");
}

#[test]
fn a_layer_starts_in_initial() {
    assert_eq!(Hero::new("layers: { initial: b, states: { a: {}, b: {} } }").shown(), "b");
}

#[test]
fn a_condition_on_the_time_is_checked_every_tick() {
    let mut hero =
        Hero::new("layers: { states: { a: { transitions: { to: b, if: time_in_state > 0.45 } }, b: {} } }");
    assert_eq!([hero.tick(4), hero.tick(1)], ["a", "a > b"]);
}

#[test]
fn calls_that_make_no_sense_are_errors() {
    let Hero { mut runtime, id, .. } = Hero::new(RANKED);
    assert!(runtime.trigger(id, "jmup").unwrap_err().to_string().contains("did you mean `jump`?"));
    assert!(matches!(runtime.play(id, "arms", "idle"), Err(Error::Unknown { kind: "layer", .. })));
    assert!(matches!(runtime.play(id, "base", "fly"), Err(Error::Unknown { kind: "state", .. })));
    runtime.despawn(id).unwrap();
    assert_eq!(runtime.trigger(id, "jump"), Err(Error::NoSuchActor(id)));
}
