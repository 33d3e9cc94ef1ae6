//! Noises, damage and allies.

use greenroom::{Error, Name};

use crate::support::play;
use crate::yard::{Yard, watch, watch_with};

#[test]
fn a_noise_carries_as_far_as_its_loudness() {
    watch(
        "{ hearing: { range: 10 } }",
        r#"noise at=[0, 0, 15]
        tick
        expect guard.alert == "unaware"
        noise at=[0, 0, 15] loudness=1.5
        tick
        expect guard.brain.state == "investigate" and guard.place == vec3(0, 0, 15) and guard.target == none"#,
    );
}

#[test]
fn noises_name_their_maker_and_never_start_a_fight() {
    watch(
        "{}",
        r#"place ann 0 0 5
        noise ann
        noise ann
        noise ann
        tick
        expect guard.alert == "alert" and guard.target == ann"#,
    );
}

#[test]
fn a_seen_target_matters_more_than_a_nameless_noise() {
    watch(
        "{}",
        "noise at=[0, 0, 5]
        tick
        place ann 0 0 -5
        tick 3
        expect guard.target == ann and guard.place == vec3(0, 0, -5)",
    );
}

#[test]
fn a_sense_can_be_turned_off() {
    watch(
        "{ sight: false, hearing: false, damage: false }",
        r#"place ann 0 0 -1
        noise ann
        damage guard instigator=ann
        wait 1s
        expect guard.alert == "unaware""#,
    );
}

#[test]
fn damage_takes_health_and_gives_the_attacker_away_even_through_a_pause() {
    watch(
        "{}",
        r#"pause guard
        damage guard amount=0.25 instigator=ann
        tick
        expect guard.health == 0.75 and guard.alert == "unaware"
        resume guard
        tick
        expect guard.brain.state == "combat" and guard.target == ann and guard.place == vec3(0, 0, 100)"#,
    );
}

#[test]
fn actions_make_noises_and_deal_damage() {
    let thief = "
initial: lurking
states:
  lurking:
    on:
      sneeze: { do: noise loudness=2 }
      throw: { do: 'noise at=[3, 0, 0]' }
      stab: { do: damage guard amount=0.5 }";
    watch_with(
        &[("guard.brain.yaml", "senses: {}"), ("thief.chart.yaml", thief)],
        "cat: { from: player, charts: [thief], at: [0, 0, 18] }",
        r#"send cat sneeze
        tick 2
        expect guard.target == cat and guard.place == vec3(0, 0, 18)
        send cat throw
        tick 2
        expect guard.alert == "alert" and guard.place == vec3(3, 0, 0)
        send cat stab
        tick 2
        expect guard.health == 0.5 and guard.brain.state == "combat""#,
    );
}

#[test]
fn a_brain_can_damage_its_target_or_a_whole_tag() {
    let brain =
        "senses: {}\nstates: { combat: { enter: [damage target amount=0.5, damage player amount=0.25] } }";
    watch_with(
        &[("guard.brain.yaml", brain)],
        "",
        "place ann 0 0 -5
        wait 1s
        expect ann.health == 0.25 and bob.health == 0.75",
    );
}

#[test]
fn the_host_is_told_of_numbers_that_are_not_finite() {
    let Yard { mut runtime, guard, .. } = Yard::new("{}");
    assert_eq!(runtime.noise(None, [0.0; 3], f32::NAN), Err(Error::NotFinite(Name::new("loudness"))));
    assert_eq!(runtime.damage(guard, f32::NAN, None), Err(Error::NotFinite(Name::new("health"))));
    assert_eq!(runtime.noise(None, [0.0; 3], f32::MAX), Ok(()));
}

#[track_caller]
fn patrol(allies: &str, steps: &str) {
    watch_with(
        &[("guard.brain.yaml", &format!("senses: {{ allies: {allies} }}"))],
        "near: { brain: guard, at: [0, 0, 10], heading: 180 }
  far: { brain: guard, tags: [captain], at: [0, 0, 20], heading: 180 }",
        steps,
    );
}

#[test]
fn an_alert_reaches_allies_in_the_radius_and_is_not_passed_on() {
    patrol(
        "{ radius: 12, cooldown: 0s }",
        r#"place ann 0 0 -5
        wait 2s
        expect near.brain.state == "search" and near.target == ann and near.place == vec3(0, 0, -5)
        expect far.alert == "unaware"
        place ann 0 0 -500
        wait 20s
        expect guard.alert == "unaware" and near.alert == "unaware""#,
    );
}

#[test]
fn fresh_news_waits_for_the_cooldown() {
    patrol(
        "{ cooldown: 3s }",
        "place ann 0 0 -5
        wait 0.7s
        place ann 1 0 -5
        wait 2.9s
        expect near.place == vec3(0, 0, -5)
        tick
        expect near.place == vec3(1, 0, -5)",
    );
}

#[test]
fn allies_can_be_chosen_by_tag_and_their_noises_are_ignored() {
    patrol(
        "{ tags: captain, radius: 30 }",
        r#"noise far loudness=5
        tick
        expect guard.alert == "unaware"
        damage guard instigator=ann
        tick 2
        expect far.alert == "alert" and near.alert == "unaware""#,
    );
}

#[test]
fn only_the_server_senses_and_clients_see_the_outcome() {
    play(
        &[("guard.brain.yaml", "senses: {}")],
        r#"
network: { clients: { one: { latency: 50ms } } }
actors:
  guard: { brain: guard, at: [0, 0, 0] }
  ann: { tags: [player], owner: one, at: [0, 0, 50] }
steps:
  - as one answer line_of_sight false
  - as one walk ann 0 0 -5
  - wait 2s
  - expect guard.sees(ann)
  - as one expect guard.brain.state == "combat" and not guard.sees(ann)"#,
    );
}
