//! What every machine must agree on, once all is at rest.

use greenroom::net::ClientStatus;
use greenroom::scenario::Peer;
use greenroom::{ActorId, Runtime, UsePhase, Value};

use super::Verdict;
use super::game::Game;

const REPLICATED: [&str; 7] = ["uses", "locked", "score", "friend", "health", "waves", "ducks"];

pub(super) fn check(game: &Game) -> Verdict {
    let (network, server) = (&game.network, game.network.runtime(Peer::Server));
    let is_busy = |&&player: &&ActorId| server.interactor(player).unwrap().phase() != UsePhase::None;
    if let Some(player) = game.players.iter().find(is_busy) {
        return Err(format!("the use by {player} never ends"));
    }
    let truth = facts(server);
    for id in network.clients() {
        let (client, seen) = (network.client(id), facts(network.runtime(id)));
        if client.status() != ClientStatus::Joined {
            return Err(format!("{id} is still {:?}", client.status()));
        }
        if seen != truth {
            let only = |a: &[String], b: &[String]| {
                Vec::from_iter(a.iter().filter(|fact| !b.contains(fact)).cloned())
            };
            return Err(format!(
                "{id} has {:?}, and the server {:?}",
                only(&seen, &truth),
                only(&truth, &seen)
            ));
        }
        for &player in &game.players {
            let is_owned = client.local_id(player).is_some_and(|copy| client.owns(copy));
            if is_owned != (network.server().owner(player) == Some(id)) {
                return Err(format!("{id} is wrong about who owns {player}"));
            }
        }
        if server.experience().current().is_some() && !network.server().is_ready(id) {
            return Err(format!("the server has not heard that {id} is ready"));
        }
    }
    Ok(())
}

/// In words that are the same on every machine.
fn facts(runtime: &Runtime) -> Vec<String> {
    let experience = runtime.experience();
    let mut facts = vec![format!("experience {:?}", experience.current().map(|_| experience.chain()))];
    for actor in runtime.actors() {
        let name = runtime.name_of(actor).unwrap();
        facts.extend(facts_of(runtime, actor).into_iter().map(|fact| format!("{name}: {fact}")));
    }
    facts.sort();
    facts
}

fn facts_of(runtime: &Runtime, actor: ActorId) -> Vec<String> {
    let mut facts = vec![format!("paused {}", runtime.is_paused(actor).unwrap())];
    let vars = runtime.vars(actor).unwrap().filter(|(name, _)| REPLICATED.contains(&name.as_str()));
    facts.extend(vars.map(|(name, value)| match value {
        Value::Actor(other) => format!("{name} = {:?}", other.map(|other| runtime.name_of(other))),
        _ => format!("{name} = {value}"),
    }));
    let states = runtime.active_states(actor).unwrap_or_default();
    facts.extend(states.iter().map(|state| format!("in {} of {}", state.path, state.chart)));
    facts.extend(runtime.object(actor).map(|object| {
        let user = Vec::from_iter(object.users().map(|user| runtime.name_of(user)));
        format!(
            "{:?}, used by {user:?}, enabled {}, cooling {}",
            object.state(),
            object.is_enabled(),
            object.is_cooling()
        )
    }));
    facts.extend(runtime.interactor(actor).map(|player| format!("use {}", player.phase())));
    facts.extend(runtime.brain(actor).map(|brain| format!("brain {}", brain.state())));
    facts.extend(runtime.animator(actor).map(|animator| {
        format!("playing {}, then {:?}", animator.first_layer().current(), animator.first_layer().next())
    }));
    facts
}
