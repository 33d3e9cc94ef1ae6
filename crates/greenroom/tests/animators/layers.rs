//! Layers' modes, weights and masks, and layers that are synced to others.

use greenroom::{LayerMode, Name};

use crate::hero::Hero;
use crate::support::play;

const HERO: &str = "
vars: { hurt: 0.0 }
triggers: [go]
masks: { upper: [spine], hand: { wrist: 0.5 } }
clips:
  walk: { length: 1s, loop: true }
  jump: { length: 2s }
  limp: { length: 4s, loop: true, events: { 50%: emit groan } }
  crawl: { length: 8s, loop: true }
layers:
  - name: limp
    sync: base
    weight: hurt * 2
    motions:
      walk: { tree: { by: hurt, children: [{ clip: limp, at: 0.5 }, { clip: crawl, at: 1.5 }] } }
      air.jump: { clip: crawl }
  - states:
      walk: { clip: walk, transitions: { to: air, if: go, blend: 1s, inertial: true } }
      air: { states: { jump: { clip: jump }, fall: { clip: jump } } }
  - name: arms
    mode: additive
    weight: 0.5
    mask: upper
    states: { none: {}, wave: { clip: jump, mask: hand }, push: { clip: jump } }";

#[test]
fn a_layer_has_a_mode_a_mask_and_a_weight_from_zero_to_one() {
    let mut hero = Hero::new(HERO);
    let layers = hero.runtime.animator(hero.id).unwrap().layers();
    assert_eq!(
        Vec::from_iter(layers.map(|it| (
            it.name().as_str(),
            it.mode(),
            it.weight(),
            it.mask().map(Name::as_str)
        ))),
        [
            ("limp", LayerMode::Override, 0.0, None),
            ("base", LayerMode::Override, 1.0, None),
            ("arms", LayerMode::Additive, 0.5, Some("upper")),
        ]
    );
    for (hurt, weight) in [(0.2, 0.4), (3.0, 1.0), (-1.0, 0.0)] {
        hero.set("hurt", hurt);
        hero.tick(1);
        assert_eq!(hero.layer_named("limp").weight(), weight);
    }
}

#[test]
fn a_synced_layer_plays_its_own_motions_at_the_others_normalized_time() {
    let mut hero = Hero::new(HERO);
    hero.set("hurt", 0.75);
    hero.tick(2);
    assert_eq!(hero.pose_of("limp"), ["limp 0.8s 75%", "crawl 1.6s 25%"]);
    hero.set("hurt", 0.5);
    assert_eq!(hero.fire(&["go"]), "walk > air.jump");
    hero.tick(5);
    assert_eq!(hero.pose_of("base"), ["walk 0.8s 50%", "jump 0.5s 50%"]);
    assert_eq!(hero.pose_of("limp"), ["limp 3.2s 50%", "crawl 2s 50%"]);
}

#[test]
fn a_synced_layer_has_its_own_frozen_pose_and_is_empty_where_it_has_no_motion() {
    let mut hero = Hero::new(HERO);
    hero.fire(&["go"]);
    hero.tick(2);
    assert!(hero.layer().is_inertial());
    hero.fade("fall", 1000);
    assert!(!hero.layer().is_inertial());
    hero.tick(5);
    // A fifth of the way through, the inertial blend had eased in to about a tenth.
    assert_eq!(hero.pose_of("limp"), ["limp 1.2s 45%", "crawl 0.8s 5%"]);
    assert_eq!(hero.pose_of("base"), ["walk 0.3s 45%", "jump 0.2s 5%", "jump 0.5s 50%"]);
    assert_eq!(hero.news().iter().filter(|line| *line == "enter air.fall").count(), 1);
}

#[test]
fn a_layer_fires_events_only_while_it_has_weight() {
    let mut hero = Hero::new(HERO);
    hero.tick(20);
    assert_eq!(hero.emits(), "");
    hero.set("hurt", 0.1);
    hero.tick(20);
    assert_eq!(hero.emits(), "groan groan");
}

#[test]
fn a_frozen_pose_keeps_each_states_mask_and_the_share_of_an_empty_one() {
    let mut hero = Hero::new(HERO);
    let fade = |hero: &mut Hero, state, ticks| {
        hero.runtime.cross_fade(hero.id, "arms", state, greenroom::Time::SECOND).unwrap();
        hero.tick(ticks);
    };
    for state in ["wave", "push", "none"] {
        fade(&mut hero, state, 5);
    }
    let clips = hero.layer_named("arms").clips().map(|clip| (clip.mask.map(Name::as_str), clip.weight));
    assert_eq!(Vec::from_iter(clips), [(Some("hand"), 0.125), (None, 0.25)]);
}

#[test]
fn a_scenario_reads_any_layer() {
    play(
        &[("hero.animator.yaml", HERO)],
        "
rate: 60
actors: { hero: { animator: hero } }
steps:
  - set hero.hurt = 0.25
  - tick 30
  - expect hero.animator.arms.current == \"none\" and hero.animator.arms.frame == -1
  - expect hero.animator.weight == 0.5 and hero.animator.clip == \"limp\"
  - expect hero.animator.base.time == 0.5 and hero.animator.base.clip == \"walk\"",
    );
}
