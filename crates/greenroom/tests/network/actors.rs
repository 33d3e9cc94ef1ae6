//! Tags, the world, spawning and each actor's pace, in multiplayer.

use crate::support::play;

const FILES: &[(&str, &str)] = &[
    ("world.actor.yaml", "{ charts: [lobby], vars: { score: { value: 0, replicate: true } } }"),
    (
        "lobby.chart.yaml",
        "vars: { players: 0, latest: { type: actor }, returns: 0 }
states:
  open:
    on:
      player_joined: { do: [players = event.players, latest = event.actor, { if: event.is_back, do: returns += 1 }] }
      player_left: { do: players = event.players }
      stir: { do: [spawn bat, world.score += 1] }
      freeze: { do: pause ann for=0.5s }",
    ),
    ("bell.object.yaml", "{ hold: 4s, sides: [{ actions: [{ then: rung }] }] }"),
    ("bat.actor.yaml", "tags: [bat]"),
    (
        "hud.chart.yaml",
        "run: local
states:
  blank: { always: { if: world.score > 0 and any(bat), to: shown } }
  shown: { on: { cheat: { do: [spawn bat, world.score = 99] } } }",
    ),
    ("timer.chart.yaml", "{ run: local, states: { early: { after: { 2s: late } }, late: {} } }"),
];

#[track_caller]
fn passes(server: &str, steps: &str) {
    let steps: String = steps.split(';').map(|step| format!("  - {}\n", step.trim())).collect();
    let network = format!("{{ server: {server}, clients: {{ one: {{}}, two: {{ joined: false }} }} }}");
    let actors = "{ ann: { charts: [hud, timer], interactor: {}, at: [0, 0, 1], owner: one }, bell: { object: bell } }";
    play(FILES, &format!("rate: 10\nnetwork: {network}\nactors: {actors}\nsteps:\n{steps}"));
}

#[test]
fn the_world_hears_players_come_and_go() {
    passes(
        "dedicated",
        "tick 2; expect world.players == 1 and world.latest == ann; join two; tick 4; expect world.players == 2
         ; leave one; tick 4; expect world.players == 1; join one; tick 4; expect world.returns == 1",
    );
}

#[test]
fn a_listen_host_counts_its_own_player() {
    passes("listen", "tick 3; expect world.players == 2");
}

#[test]
fn a_client_reads_the_servers_spawns_and_world_but_cannot_change_them() {
    passes(
        "dedicated",
        "tick 2; send world stir; tick 4; as one expect ann.in(shown) and count(bat) == 1
         ; as one send ann cheat; tick 4; as one expect count(bat) == 1 and world.score == 1
         ; join two; tick 5; as two expect count(bat) == 1 and world.score == 1",
    );
}

#[test]
fn a_timed_pause_reaches_the_copies() {
    passes(
        "dedicated",
        "tick 2; send world freeze; tick 3; as one expect ann.paused; tick 5; as one expect not ann.paused",
    );
}

#[test]
fn a_copy_keeps_the_servers_pace() {
    passes(
        "dedicated",
        "set ann.time_scale = 0; join two; wait 5s; as one expect ann.in(early); as two expect ann.time_scale == 0
         ; set ann.time_scale = 4; tick 8; as one expect ann.in(late); as two expect ann.in(late)",
    );
}

#[test]
fn the_server_allows_for_the_pace_of_a_hold() {
    passes(
        "dedicated",
        "set ann.time_scale = 4; tick 3; as one press ann; wait 1.5s; expect bell.object.state == \"rung\"",
    );
}
