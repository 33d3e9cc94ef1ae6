use greenroom::net::{Relevance, ServerSettings};
use greenroom::{ActorId, Effect, EffectKind, Error, Name, Request, Spawn, Time};

use crate::party::Party;
use crate::support::library;

const GUARD: &str = "
initial: patrol
vars: { cries: 0 }
states:
  patrol: { task: walk_route, exit: cries += 1 }
  combat: { task: fight, tag: angry, enter: [emit battle_cry, cries += 1] }
  stunned: { max_time: 5s }
";
const HECKLER: &str = "
vars: { victim: { type: actor } }
states: { quiet: { on: { heckle: { do: request victim combat } } } }
";

fn guarded(settings: ServerSettings) -> (Party, ActorId) {
    let files = [("guard.brain.yaml", GUARD), ("heckler.chart.yaml", HECKLER)];
    let mut party = Party::with(library(&files), settings);
    let guard = party.host().spawn("guard").unwrap();
    (party, guard)
}

/// One guest has been watching the guard, and its log is empty.
fn watched() -> (Party, ActorId) {
    let (mut party, guard) = guarded(ServerSettings::dedicated());
    party.join();
    party.guest_log(0, news);
    (party, guard)
}

fn stun(seconds: u64) -> Request {
    Request::new("stunned").duration(Time::from_secs(seconds))
}

fn news(effect: &Effect) -> Option<String> {
    let what = match &effect.kind {
        EffectKind::BrainChanged { state, reason: Some(reason), .. } => format!("{state} for {reason}"),
        EffectKind::BrainChanged { state, .. } => state.to_string(),
        EffectKind::BrainBlocked { state, .. } => format!("no {state}"),
        EffectKind::Stunned { duration, .. } => format!("stun of {duration}"),
        EffectKind::Fled => "fled".into(),
        EffectKind::Defeated { killer: Some(_), .. } => "killed".into(),
        EffectKind::Defeated { .. } => "died".into(),
        EffectKind::Emitted { name, .. } => format!("emit {name}"),
        EffectKind::TaskStarted(task) => format!("task {}", task.name),
        EffectKind::Warning(warning) => warning.message.clone(),
        _ => return None,
    };
    Some(format!("{}: {what}", effect.basis))
}

#[track_caller]
fn assert_alike(party: &Party, guard: ActorId) {
    let read = |runtime: &greenroom::Runtime, actor| {
        let brain = runtime.brain(actor).unwrap();
        let variable = runtime.get::<Option<Name>>(actor, "brain.state").unwrap();
        (brain.state(), variable, brain.previous(), brain.tag(), brain.time_in_state(), brain.stun_left())
    };
    let copy = read(party.guests[0].client.runtime(), party.copy(0, guard));
    assert_eq!(copy, read(party.server.runtime(), guard));
}

#[test]
fn a_copy_mirrors_changes_in_order_and_runs_nothing() {
    let (mut party, guard) = watched();
    party.host().request(guard, Request::new("combat").reason("noise")).unwrap();
    party.host().request(guard, "flee").unwrap();
    party.host().force(guard, "flee").unwrap();
    party.ticks(2);
    assert_eq!(
        party.guest_log(0, news),
        ["mirrored: emit battle_cry", "mirrored: combat for noise", "mirrored: flee", "mirrored: fled"]
    );
    let copy = party.copy(0, guard);
    assert_eq!(party.guest(0).get::<i64>(copy, "cries"), Ok(0));
    assert_eq!(party.guest(0).awake_actors(), 0);
}

#[test]
fn a_copy_decides_nothing() {
    let (mut party, guard) = watched();
    let copy = party.copy(0, guard);
    _ = party.guest(0).set(copy, "health", 0.0);
    party.ticks(3);
    assert_alike(&party, guard);
}

#[test]
fn a_guard_that_spawns_in_view_is_announced_once() {
    let (mut party, _) = watched();
    party.host().spawn("guard").unwrap();
    party.ticks(2);
    assert_eq!(party.guest_log(0, news), ["mirrored: patrol"]);
}

#[test]
fn a_stun_counts_down_grows_and_is_capped_as_on_the_server() {
    let (mut party, guard) = watched();
    for seconds in [1, 2, 9] {
        party.host().request(guard, stun(seconds)).unwrap();
        party.exchange();
        party.ticks(5);
        assert_alike(&party, guard);
    }
    assert_eq!(
        party.guest_log(0, news),
        ["mirrored: stunned", "mirrored: stun of 1s", "mirrored: stun of 2s", "mirrored: stun of 9s"]
    );
    for _ in 0..50 {
        party.tick();
        assert_alike(&party, guard);
    }
}

#[test]
fn a_late_joiner_finds_a_stun_part_way_through() {
    let (mut party, guard) = guarded(ServerSettings::dedicated());
    party.host().request(guard, stun(3)).unwrap();
    party.ticks(10);
    party.join();
    assert_eq!(party.guest_log(0, news), ["sync: stunned"]);
    assert_alike(&party, guard);
}

#[test]
fn a_late_joiner_is_told_of_the_initial_state_too() {
    let (mut party, guard) = guarded(ServerSettings::dedicated());
    party.ticks(10);
    party.join();
    assert_eq!(party.guest_log(0, news), ["sync: patrol"]);
    assert_alike(&party, guard);
}

#[test]
fn a_resync_reports_only_what_differs() {
    let mut settings = ServerSettings::dedicated();
    settings.backlog_limit = 200;
    let (mut party, guard) = guarded(settings);
    party.host().spawn("guard").unwrap();
    party.join();
    party.guest_log(0, news);

    party.guests[0].is_congested = true;
    for state in ["idle", "search"].repeat(200) {
        party.host().force(guard, state).unwrap();
        party.tick();
    }
    party.guests[0].is_congested = false;
    party.ticks(3);
    assert_eq!(party.guest_log(0, news), ["sync: search"]);
    assert_alike(&party, guard);
}

#[test]
fn a_killer_is_named_only_if_the_client_can_see_it() {
    for (relevance, expected) in
        [(Relevance::Everyone, "mirrored: killed"), (Relevance::Nobody, "mirrored: died")]
    {
        let (mut party, guard) = watched();
        let killer = party.host().spawn("heckler").unwrap();
        party.server.set_relevance(killer, relevance).unwrap();
        party.ticks(2);
        party.host().request(guard, Request::new("dead").instigator(killer)).unwrap();
        party.tick();
        assert_eq!(party.guest_log(0, news), ["mirrored: dead", expected]);
    }
}

#[test]
fn only_the_server_directs_a_brain() {
    let (mut party, guard) = watched();
    let copy = party.copy(0, guard);
    let runtime = party.guest(0);
    let errors = [
        runtime.request(copy, "combat").err(),
        runtime.can_enter(copy, "combat").err(),
        runtime.force(copy, "combat").err(),
        runtime.lock(copy, "scene").err(),
        runtime.unlock(copy, "scene").err(),
        runtime.set_interruptible(copy, "patrol", false).err(),
        runtime.reset_brain(copy).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::ServerOnly(_)))), "{errors:?}");
}

#[test]
fn a_clients_request_action_warns() {
    let (mut party, guard) = watched();
    let copy = party.copy(0, guard);
    let heckler = party.guest(0).spawn(Spawn::new().from("heckler").var("victim", copy)).unwrap();
    party.guest(0).send(heckler, "heckle").unwrap();
    party.tick();
    assert_eq!(
        party.guest_log(0, news),
        ["local: `request combat` does nothing, as only the server can direct this actor's brain"]
    );
}

#[test]
fn a_clients_own_actor_has_a_real_brain() {
    let (mut party, _) = watched();
    party.guest(0).spawn("guard").unwrap();
    assert_eq!(party.guest_log(0, news), ["local: task walk_route", "local: patrol"]);
}

#[test]
fn a_copy_that_despawns_runs_no_exit_actions() {
    let mut party = Party::new(library(&[("guard.brain.yaml", "states: { idle: { exit: emit sigh } }")]));
    let guard = party.host().spawn("guard").unwrap();
    party.join();
    party.guest_log(0, news);
    party.host().despawn(guard).unwrap();
    party.tick();
    assert_eq!(party.guest_log(0, news), ["mirrored: emit sigh"]);
}
