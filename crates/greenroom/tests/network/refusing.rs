//! Packets that no honest client would send, made by altering those that one did.

use greenroom::net::ClientStatus;
use greenroom::{Effects, Event, Name, NetEffect, Offence};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::rig::{DOOR, DT, Rig, id, net_effects};

const LEGS: (&str, &str) = (
    "legs.chart.yaml",
    "
run: owner
vars: { jumps: { value: 0, replicate: true }, coins: { value: 0, replicate: true } }
states:
  low: { on: { jump: air } }
  air: { enter: [jumps += 1, emit puff], exit: emit puff, on: { land: low } }
  fly: { enter: emit puff }
",
);

/// A rig whose first client owns a door and has a packet to knock with, which it has not sent.
fn about_to_knock() -> (Rig, Vec<u8>) {
    let mut rig = Rig::with(&[DOOR], |settings| settings.messages_per_second = 20);
    rig.spawn("door", Some(0));
    rig.join();
    rig.join();
    let (runtime, door) = rig.on(0, "door");
    runtime.send(door, Event::new("knock").with("times", 1)).unwrap();
    let packet = rig.seats[0].client.packet().unwrap();
    (rig, packet)
}

fn replaced(packet: &[u8], old: &str, new: &str) -> Vec<u8> {
    let spelt = |text: &str| [&[text.len() as u8], text.as_bytes()].concat();
    let at = packet.windows(old.len() + 1).position(|window| window == spelt(old)).unwrap();
    [&packet[..at], &spelt(new), &packet[at + old.len() + 1..]].concat()
}

fn refused(rig: &Rig, seat: usize, offence: Offence) -> u64 {
    rig.server.stats(id(seat)).unwrap().refused(offence)
}

#[test]
fn each_kind_of_bad_packet_is_refused_and_counted() {
    let (_, knock) = about_to_knock();
    for (sender, packet, offence) in [
        (0, vec![], Offence::Malformed),
        (0, knock[..knock.len() - 1].to_vec(), Offence::Malformed),
        (0, [&knock[..], &[0xFF]].concat(), Offence::Malformed),
        (0, replaced(&knock, "times", "pushes"), Offence::Malformed),
        (0, vec![1; 2049], Offence::Oversized),
        (0, replaced(&knock, "knock", "push"), Offence::Forbidden),
        (1, knock.clone(), Offence::NotOwner),
    ] {
        let (mut rig, _) = about_to_knock();
        rig.server.receive(id(sender), &packet);
        rig.tick(2);
        assert_eq!(refused(&rig, sender, offence), 1, "{offence}");
        assert!(rig.int(1, "door", "pushes") == 0 && rig.is_in(1, "door", "closed"));
    }
}

#[test]
fn a_repeated_packet_counts_once() {
    let (mut rig, knock) = about_to_knock();
    let hello = rig.seats[0].sent[0].clone();
    [&knock, &knock, &hello].into_iter().for_each(|packet| rig.server.receive(id(0), packet));
    rig.tick(1);
    assert_eq!((rig.int(1, "door", "pushes"), refused(&rig, 0, Offence::Repeated)), (1, 2));
}

#[test]
fn nothing_is_taken_before_joining() {
    let (mut rig, knock) = about_to_knock();
    rig.server.connect(id(0));
    rig.server.receive(id(0), &knock);
    rig.server.receive(id(77), &knock);
    rig.tick(1);
    assert_eq!(
        (rig.int(1, "door", "pushes"), refused(&rig, 0, Offence::Forbidden), rig.server.stats(id(77))),
        (0, 1, None)
    );
}

#[test]
fn a_flood_is_cut_to_the_rate_and_reported_once_a_second() {
    let (mut rig, knock) = about_to_knock();
    for sequence in 128..10_128_u16 {
        rig.server.receive(id(0), &[&[sequence as u8 | 0x80, (sequence >> 7) as u8], &knock[1..]].concat());
    }
    rig.tick(1);
    assert_eq!((rig.int(1, "door", "pushes"), refused(&rig, 0, Offence::TooFrequent)), (100, 9_900));
    let reports = net_effects(&rig.effects)
        .into_iter()
        .filter(|effect| matches!(effect, NetEffect::MessageRefused { .. }));
    assert_eq!(reports.count(), 1);
}

#[test]
fn an_honest_client_paces_itself_and_loses_nothing() {
    let mut rig =
        Rig::with(&[DOOR], |settings| (settings.messages_per_second, settings.max_packet_bytes) = (20, 64));
    rig.spawn("door", Some(0));
    let seat = rig.join();
    let (runtime, door) = rig.on(seat, "door");
    (0..300).for_each(|_| _ = runtime.send(door, Event::new("knock").with("times", 1)));
    rig.tick(160);
    assert_eq!((rig.int(seat, "door", "pushes"), refused(&rig, seat, Offence::TooFrequent)), (300, 0));
}

#[test]
fn an_owner_can_report_only_what_its_charts_could_do() {
    for (old, new, offence) in [
        ("jumps", "coins", Offence::Forbidden),
        ("puff", "victory", Offence::Forbidden),
        ("low", "fly", Offence::Malformed),
    ] {
        let mut rig = Rig::new(&[LEGS]);
        let legs = rig.spawn("legs", Some(0));
        let seat = rig.join();
        let (runtime, copy) = rig.on(seat, "legs");
        runtime.send(copy, "jump").unwrap();
        rig.tick_machines();
        let packet = rig.seats[seat].client.packet().unwrap();
        rig.server.receive(id(seat), &replaced(&packet, old, new));

        assert!(refused(&rig, seat, offence) > 0, "{new}");
        assert_eq!(
            (rig.host().get::<i64>(legs, "coins"), rig.host().active_states(legs).unwrap().len()),
            (Ok(0), 1)
        );
    }
}

#[test]
fn damaged_packets_never_panic_either_side() {
    let bell = (
        "bell.object.yaml",
        "{ hold: 0.1s, sides: [{ move: 0.1s, actions: [{ duration: 0.2s, then: rung }] }] }",
    );
    let files = [
        DOOR,
        LEGS,
        bell,
        ("hero.actor.yaml", "{ charts: [legs, door], interactor: {}, brain: hero, animator: hero }"),
        ("hero.brain.yaml", "{}"),
        (
            "hero.animator.yaml",
            "layers: [{ states: { a: { transitions: [{ to: a, exit_time: 0.1, blend: 1s }] } } }]",
        ),
        ("base.experience.yaml", "{ base: true, default: base }"),
    ];
    let mut rig = Rig::new(&files);
    rig.spawn("hero", Some(0));
    rig.spawn("bell", None);
    let seat = rig.join();

    // Each honest packet, with both sides as they were just before it.
    let mut moments = Vec::new();
    rig.server.connect(id(seat));
    rig.seats[seat].client.connect();
    for tick in 0..12 {
        let (runtime, hero) = rig.on(seat, "hero");
        runtime.send(hero, ["jump", "knock", "land"][tick % 3]).unwrap();
        runtime.press(hero, &()).unwrap();
        let Rig { server, seats, effects, .. } = &mut rig;
        let client = &mut seats[seat].client;
        let up = client.packet().unwrap_or_default();
        let before = server.clone();
        server.receive(id(seat), &up);
        server.tick(DT, &(), effects);
        let down = server.packet_for(id(seat)).unwrap_or_default();
        moments.push((before, up, client.clone(), down.clone()));
        client.receive(&down);
        client.tick(DT, &(), effects);
    }
    assert_eq!(rig.seats[seat].client.status(), ClientStatus::Joined);

    let config = Config { cases: 3000, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let damage =
        prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), 0..4_u8]), 1..4);
    let outcome = runner.run(&(0..moments.len(), damage), |(moment, damage)| {
        let (mut server, mut up, mut client, mut down) = moments[moment].clone();
        for packet in [&mut up, &mut down].into_iter().filter(|packet| !packet.is_empty()) {
            damage.iter().for_each(|(place, byte)| *place.get_mut(packet) = *byte);
        }
        server.receive(id(seat), &up);
        client.receive(&down);
        let mut effects = Effects::new();
        for _ in 0..4 {
            server.tick(DT, &(), &mut effects);
            client.tick(DT, &(), &mut effects);
        }
        prop_assert_eq!(server.runtime().actors().count(), 2);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn an_owner_cannot_crowd_the_servers_events_out_of_a_queue() {
    let chart = "
queue_limit: 8
events: { fidget: { from: owner } }
states: { alive: { on: { fidget: alive, die: dead } }, dead: {} }
";
    let mut rig = Rig::new(&[("hero.chart.yaml", chart)]);
    let hero = rig.spawn("hero", Some(0));
    let seat = rig.join();
    let (runtime, copy) = rig.on(seat, "hero");
    (0..20).for_each(|_| _ = runtime.send(copy, "fidget"));
    rig.exchange();
    rig.host().send(hero, "die").unwrap();
    rig.tick(5);
    assert_eq!((rig.host().is_in(hero, "dead"), refused(&rig, seat, Offence::TooFrequent)), (Ok(true), 16));
}

#[test]
fn an_owners_sub_machines_emits_and_endings_must_fit_its_files() {
    let arms = "
run: owner
states:
  rest: { on: { wave: busy } }
  busy: { machines: [hand], on: { drop: over } }
  over: { final: true, enter: emit thud loud=1 far=2.5 by=none }
";
    let about_to = |events: &[&str]| {
        let mut rig = Rig::new(&[("arms.chart.yaml", arms), ("hand.chart.yaml", "states: { open: {} }")]);
        let actor = rig.spawn("arms", Some(0));
        rig.join();
        for &event in events {
            rig.exchange();
            let (runtime, copy) = rig.on(0, "arms");
            runtime.send(copy, event).unwrap();
            rig.tick_machines();
        }
        let packet = rig.seats[0].client.packet().unwrap();
        (rig, actor, packet)
    };

    let (mut rig, actor, wave) = about_to(&["wave"]);
    for sequence in 10..100 {
        rig.server.receive(id(0), &[&[sequence], &wave[1..]].concat());
        assert_eq!(rig.host().active_states(actor).unwrap().len(), 2);
    }

    // With its ending taken away, the chart cannot say that it has finished either.
    for (old, new, refusals) in [("thud", "thud", (0, 0)), ("loud", "wave", (1, 0)), ("over", "rest", (0, 1))]
    {
        let (mut rig, _, drop) = about_to(&["wave", "drop"]);
        rig.server.receive(id(0), &replaced(&drop, old, new));
        assert_eq!((refused(&rig, 0, Offence::Forbidden), refused(&rig, 0, Offence::Malformed)), refusals);
    }
}

#[test]
fn a_name_that_is_not_let_in_spoils_only_its_own_message() {
    let chart = "
vars: { said: 0 }
events: { say: { from: owner, word: name } }
states: { awake: { on: { say: { do: said += 1 } } } }
";
    let mut rig = Rig::new(&[("mouth.chart.yaml", chart)]);
    let mouth = rig.spawn("mouth", Some(0));
    let seat = rig.join();
    for round in 0..70 {
        let (runtime, copy) = rig.on(seat, "mouth");
        for word in ["first", "second"] {
            runtime.send(copy, Event::new("say").with("word", Name::new(word))).unwrap();
        }
        let packet = rig.seats[seat].client.packet().unwrap();
        rig.server.receive(id(seat), &replaced(&packet, "first", &format!("unheard of {round}")));
        rig.tick(1);
    }
    assert_eq!((rig.host().get::<i64>(mouth, "said"), refused(&rig, seat, Offence::Malformed)), (Ok(134), 6));
}
