//! Charts on the server, on the owner's machine, and on every machine.

use greenroom::{
    ActorId, ChartBuilder, Error, Event, Offence, RuleBuilder, Sources, Spawn, StateBuilder, Type,
};

use crate::rig::{DOOR, DT, Rig, id, in_short};

const LEGS: (&str, &str) = (
    "legs.chart.yaml",
    "
run: owner
vars: { jumps: { value: 0, replicate: true }, gold: { value: 0, replicate: true } }
states:
  ground: { on: { jump: air } }
  air:
    enter: [jumps += 1, emit whoosh]
    on: { land: ground }
",
);

const GLOW: (&str, &str) = (
    "glow.chart.yaml",
    "{ run: local, states: { dim: { on: { hover: lit } }, lit: { enter: emit shine } } }",
);

#[test]
fn clients_mirror_entries_exits_and_emits_in_order_and_run_nothing() {
    let mut rig = Rig::new(&[DOOR]);
    let seat = rig.join();
    let door = rig.spawn("door", None);
    rig.host().send(door, "push").unwrap();
    rig.tick(11);
    rig.host().despawn(door).unwrap();
    rig.tick(1);

    assert_eq!(
        in_short(&mut rig.effects),
        "* +closed -closed +open !creak task +ajar -ajar +wide -wide -open x"
    );
    assert_eq!(rig.heard(seat), "* +closed -closed +open !creak +ajar -ajar +wide -wide -open x");
}

#[test]
fn only_variables_marked_replicate_are_sent() {
    let mut rig = Rig::new(&[DOOR]);
    let door = rig.spawn("door", None);
    let early = rig.join();
    rig.host().send(door, "push").unwrap();
    let late = rig.join();
    for seat in [early, late] {
        assert_eq!((rig.int(seat, "door", "pushes"), rig.int(seat, "door", "secret")), (1, 0));
    }
}

#[test]
fn a_reference_holds_whichever_actor_arrives_first() {
    let mut rig = Rig::new(&[DOOR]);
    let door = rig.spawn("door", None);
    let later = rig.host().spawn(Spawn::new("door").name("later")).unwrap();
    rig.host().set(door, "opener", later).unwrap();
    let seat = rig.join();

    let (_, later_copy) = rig.on(seat, "later");
    let (runtime, copy) = rig.on(seat, "door");
    assert_eq!(runtime.get::<Option<ActorId>>(copy, "opener"), Ok(Some(later_copy)));
}

#[test]
fn a_quiet_world_sends_nothing_either_way() {
    let mut rig = Rig::new(&[DOOR, LEGS, GLOW]);
    ["door", "legs", "glow"].into_iter().for_each(|name| _ = rig.spawn(name, Some(0)));
    let seat = rig.join();
    rig.tick(2);
    let before = rig.server.stats(id(seat));
    rig.tick(100);
    assert_eq!(rig.server.stats(id(seat)), before);
}

#[test]
fn a_client_can_send_only_owner_events_to_its_own_actors() {
    let mut rig = Rig::new(&[DOOR]);
    let door = rig.spawn("door", Some(0));
    let (owner, other) = (rig.join(), rig.join());
    let knock = Event::new("knock").with("times", 3);
    for (seat, event, is_sent) in
        [(owner, knock.clone(), true), (owner, "push".into(), false), (other, knock, false)]
    {
        rig.heard(seat);
        let (runtime, copy) = rig.on(seat, "door");
        assert_eq!(runtime.send(copy, event), Ok(is_sent));
        rig.tick(1);
        assert_eq!(rig.heard(seat), if is_sent { "" } else { "warning" });
    }
    assert_eq!((rig.host().get::<i64>(door, "pushes"), rig.host().is_in(door, "closed")), (Ok(3), Ok(true)));
}

#[test]
fn a_client_cannot_despawn_a_copy_or_start_the_servers_charts_on_it() {
    let mut rig = Rig::new(&[DOOR, LEGS, GLOW]);
    rig.spawn("legs", Some(0));
    let seat = rig.join();
    let (runtime, copy) = rig.on(seat, "legs");
    assert!(matches!(runtime.despawn(copy), Err(Error::ServerOnly(_))));
    assert!(matches!(runtime.start_chart(copy, "door"), Err(Error::ServerOnly(_))));
    assert_eq!(runtime.start_chart(copy, "glow"), Ok(()));
}

#[test]
fn an_owners_chart_runs_there_at_once_and_is_mirrored_to_the_rest() {
    let mut rig = Rig::new(&[LEGS]);
    let legs = rig.spawn("legs", Some(0));
    let (owner, other) = (rig.join(), rig.join());
    assert_eq!(
        (rig.heard(owner), rig.heard(other), in_short(&mut rig.effects)),
        ("~* +ground".into(), "~* ~+ground".into(), "* +ground".into())
    );

    let (runtime, copy) = rig.on(owner, "legs");
    runtime.send(copy, "jump").unwrap();
    rig.tick_machines();
    assert_eq!((rig.is_in(owner, "legs", "air"), rig.host().is_in(legs, "air")), (true, Ok(false)));
    rig.tick(3);
    for heard in [rig.heard(owner), rig.heard(other), in_short(&mut rig.effects)] {
        assert_eq!(heard, "-ground +air !whoosh");
    }
    assert_eq!((rig.host().get::<i64>(legs, "jumps"), rig.int(other, "legs", "jumps")), (Ok(1), 1));

    // The server's events reach it too.
    assert_eq!(rig.host().send(legs, "land"), Ok(true));
    rig.tick(2);
    assert!(rig.is_in(other, "legs", "ground"));
}

#[test]
fn an_owner_writes_only_the_variables_that_its_charts_assign() {
    let mut rig = Rig::new(&[LEGS]);
    let legs = rig.spawn("legs", Some(0));
    let seat = rig.join();
    let (runtime, copy) = rig.on(seat, "legs");
    runtime.set(copy, "gold", 1000).unwrap();
    rig.tick(3);
    assert_eq!(rig.host().get::<i64>(legs, "gold"), Ok(0));
}

#[test]
fn an_owners_chart_moves_with_the_ownership() {
    let mut rig = Rig::new(&[LEGS]);
    let legs = rig.spawn("legs", None);
    let seats = [rig.join(), rig.join()];
    for owner in [Some(0), Some(1), Some(0), None, Some(1)] {
        rig.server.set_owner(legs, owner.map(id)).unwrap();
        rig.tick(2);
        rig.host().send(legs, "jump").unwrap();
        rig.tick(3);

        assert_eq!(
            rig.host().active_states(legs).unwrap().iter().map(|active| active.state).collect::<Vec<_>>(),
            ["air"]
        );
        for seat in seats {
            let (runtime, copy) = rig.on(seat, "legs");
            assert_eq!(
                runtime.active_states(copy).unwrap().iter().map(|active| active.state).collect::<Vec<_>>(),
                ["air"]
            );
            assert_eq!(rig.seats[seat].client.owns(copy), owner == Some(seat));
        }
    }
    assert_eq!(rig.host().get::<i64>(legs, "jumps"), Ok(5));
    assert_eq!(rig.server.stats(id(0)).unwrap().refused(Offence::Malformed), 0);
}

#[test]
fn an_owner_that_comes_back_says_where_its_chart_has_got_to() {
    let mut rig = Rig::new(&[LEGS]);
    let legs = rig.spawn("legs", Some(0));
    let (owner, other) = (rig.join(), rig.join());
    rig.leave(owner);
    let (runtime, copy) = rig.on(owner, "legs");
    runtime.send(copy, "jump").unwrap();
    rig.tick(2);
    assert_eq!(rig.host().active_states(legs), Ok(vec![]));

    rig.rejoin(owner);
    assert!(rig.is_in(other, "legs", "air"));
    assert_eq!((rig.int(owner, "legs", "jumps"), rig.int(other, "legs", "jumps")), (1, 1));
}

#[test]
fn a_local_chart_runs_on_each_machine_for_itself() {
    let mut rig = Rig::new(&[GLOW]);
    let (one, two) = (rig.join(), rig.join());
    let glow = rig.spawn("glow", None);
    rig.tick(1);
    rig.host().send(glow, "hover").unwrap();
    let (runtime, copy) = rig.on(one, "glow");
    runtime.send(copy, "hover").unwrap();
    rig.tick(3);
    assert_eq!((rig.heard(one).as_str(), rig.heard(two).as_str()), ("* +dim -dim +lit !shine", "* +dim"));
}

#[test]
fn a_local_chart_sees_the_states_that_are_mirrored() {
    let sound = (
        "sound.chart.yaml",
        "{ run: local, states: { hush: { always: { if: in(open), to: draught } }, draught: {} } }",
    );
    let mut rig = Rig::new(&[DOOR, sound, ("gate.actor.yaml", "charts: [door, sound]")]);
    let gate = rig.spawn("gate", None);
    let seat = rig.join();
    rig.host().send(gate, "push").unwrap();
    rig.tick(2);
    assert!(rig.is_in(seat, "gate", "draught"));
}

#[test]
fn pauses_reach_the_copies() {
    let mut rig = Rig::new(&[DOOR]);
    let door = rig.spawn("door", None);
    rig.host().pause(door, "cutscene").unwrap();
    let seat = rig.join();
    let mut is_paused_after = |change: &dyn Fn(&mut Rig)| {
        change(&mut rig);
        rig.tick(1);
        let (runtime, copy) = rig.on(seat, "door");
        runtime.is_paused(copy).unwrap()
    };
    assert!(is_paused_after(&|_| {}));
    assert!(!is_paused_after(&|rig| rig.host().resume(door, "cutscene").unwrap()));
    assert!(is_paused_after(&|rig| rig.host().set_game_paused(true)));
    assert!(!is_paused_after(&|rig| rig.host().set_runs_while_paused(door, true).unwrap()));
}

#[test]
fn a_built_chart_can_say_where_it_runs_and_who_may_send() {
    let chart = ChartBuilder::new("legs")
        .run_on_owner()
        .owner_event("jump", [("height", Type::Float)])
        .state(StateBuilder::new("ground").on("jump", RuleBuilder::to("ground")));
    assert!(
        chart.to_yaml().starts_with("run: owner\n\nevents:\n  jump: { from: owner, height: float }\n"),
        "{}",
        chart.to_yaml()
    );
    assert!(Sources::new().chart(&chart).load().is_ok());

    let menu = ChartBuilder::new("menu").run_locally().state(StateBuilder::new("open"));
    assert!(menu.to_yaml().starts_with("run: local\n"), "{}", menu.to_yaml());
    assert!(Sources::new().chart(&menu).load().is_ok());
}

#[test]
fn writes_that_cross_on_the_wire_end_with_the_servers_value() {
    let mut rig = Rig::new(&[LEGS]);
    let legs = rig.spawn("legs", Some(0));
    let (owner, other) = (rig.join(), rig.join());
    rig.host().set(legs, "jumps", 10).unwrap();
    let (runtime, copy) = rig.on(owner, "legs");
    runtime.send(copy, "jump").unwrap();
    rig.seats[owner].set_stalled(true);
    rig.tick(2);
    rig.seats[owner].set_stalled(false);
    rig.tick(3);
    assert_eq!([owner, other].map(|seat| rig.int(seat, "legs", "jumps")), [10, 10]);

    // One that crosses nothing is not sent back, where it would undo the next.
    let sent = rig.seats[owner].sent.len();
    rig.host().set(legs, "jumps", 20).unwrap();
    rig.tick(3);
    assert_eq!((rig.int(owner, "legs", "jumps"), rig.seats[owner].sent.len()), (20, sent));
}

#[test]
fn a_new_owner_starts_from_the_servers_values_however_far_behind_it_is() {
    let mut rig = Rig::with(&[LEGS, DOOR], |settings| settings.bytes_per_tick = 16);
    let (legs, door) = (rig.spawn("legs", None), rig.spawn("door", None));
    let seat = rig.join();
    rig.tick(20);
    rig.host().set(door, "pushes", 1).unwrap();
    rig.host().set(legs, "jumps", 7).unwrap();
    rig.server.set_owner(legs, Some(id(seat))).unwrap();
    rig.tick(20);
    assert_eq!((rig.host().get::<i64>(legs, "jumps"), rig.int(seat, "legs", "jumps")), (Ok(7), 7));
}

#[test]
fn only_the_server_or_the_client_can_tick_its_runtime() {
    let mut rig = Rig::new(&[DOOR]);
    let Rig { server, effects, .. } = &mut rig;
    server.runtime_mut().tick(DT, &(), effects);
    assert_eq!((in_short(effects).as_str(), server.runtime().ticks()), ("warning", 0));
}
