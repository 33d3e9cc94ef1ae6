//! The rules that must hold on every tick, kept from what the machines report.

use std::collections::{BTreeMap, BTreeSet};

use greenroom::net::ClientStatus;
use greenroom::scenario::{Network, Peer};
use greenroom::{
    ActorId, Basis, ClientId, Effect, EffectKind, Fields, NetEffect, Offence, Runtime, TaskId, UsePhase,
};

use super::Verdict;
use super::project::OBJECTS;

pub(super) type Tally = BTreeMap<&'static str, u64>;

pub(super) const COUNTED: [&str; 8] =
    ["commits", "joint commits", "aborts", "refusals", "corrections", "resyncs", "returns", "switches"];

#[derive(Default)]
pub(super) struct Ledger {
    /// By the server's ids: how many uses of an object, or by a player, have finished.
    finished: BTreeMap<ActorId, i64>,
    /// How many users the latest commit is for, and how many of them have reported it.
    crew: (i64, i64),
    presses: BTreeMap<ActorId, i64>,
    /// The last commit of each object that each machine has heard of.
    serials: BTreeMap<(Peer, i64), i64>,
    cancelled: BTreeSet<(Peer, TaskId)>,
    pub(super) tally: Tally,
}

macro_rules! ensure {
    ($holds:expr, $($otherwise:tt)+) => {
        if !$holds {
            return Err(format!($($otherwise)+));
        }
    };
}

fn number(fields: &Fields, name: &str) -> i64 {
    fields.iter().find(|(field, _)| *field == name).and_then(|(_, value)| value.get()).unwrap()
}

impl Ledger {
    pub(super) fn note_press(&mut self, player: ActorId) {
        *self.presses.entry(player).or_default() += 1;
    }

    pub(super) fn hear(&mut self, peer: Peer, effect: &Effect) -> Verdict {
        match &effect.kind {
            EffectKind::UseFinished { object, .. } if peer == Peer::Server => {
                let player = effect.actor.unwrap();
                self.crew.1 += 1;
                ensure!(self.crew.1 <= self.crew.0, "{player} finishes a use that is not committed");
                if self.crew.1 == 1 {
                    [player, *object]
                        .into_iter()
                        .for_each(|actor| *self.finished.entry(actor).or_default() += 1);
                } else {
                    *self.tally.entry("joint commits").or_default() += 1;
                }
                ensure!(
                    self.finished.get(&player) <= self.presses.get(&player),
                    "{player} has more commits than presses"
                );
            }
            EffectKind::Emitted { name, fields, .. } if *name == "used" => {
                let (id, serial) = (number(fields, "id"), number(fields, "serial"));
                if peer == Peer::Server {
                    ensure!(self.crew.0 == self.crew.1, "a commit is not reported by all of its users");
                    self.crew = (number(fields, "crew"), 0);
                }
                let last = self.serials.insert((peer, id), serial);
                ensure!(
                    last < Some(serial),
                    "{peer:?} hears of commit {serial} of object {id} after {last:?}"
                );
            }
            EffectKind::TaskCancelled(task) => {
                ensure!(self.cancelled.insert((peer, task.id)), "{peer:?} cancels {} twice", task.name);
            }
            EffectKind::Net(
                refusal @ (NetEffect::ClientRefused { .. } | NetEffect::ClientNotReady { .. }),
            ) => {
                return Err(format!("{refusal:?}"));
            }
            _ => {}
        }
        self.count(peer, effect);
        Ok(())
    }

    fn count(&mut self, peer: Peer, effect: &Effect) {
        let what = match (peer, &effect.kind) {
            (Peer::Server, EffectKind::UseFinished { .. }) => "commits",
            (Peer::Server, EffectKind::UseAborted { .. }) => "aborts",
            (Peer::Server, EffectKind::UseRefused { .. }) => "refusals",
            (Peer::Server, EffectKind::Net(NetEffect::ClientResynced { .. })) => "resyncs",
            (Peer::Server, EffectKind::Net(NetEffect::ClientJoined { is_back: true, .. })) => "returns",
            (Peer::Server, EffectKind::ExperienceChanged { state, .. }) if state.as_str() == "ready" => {
                "switches"
            }
            _ if effect.basis == Basis::Correction => "corrections",
            _ => return,
        };
        *self.tally.entry(what).or_default() += 1;
    }

    pub(super) fn check(&self, network: &Network) -> Verdict {
        let server = network.runtime(Peer::Server);
        for actor in server.actors() {
            let is_object = server.object(actor).is_ok();
            if is_object { check_claims(network, actor) } else { check_use(server, actor) }?;
            self.check_commits(network, actor, if is_object { "uses" } else { "score" })?;
        }
        network.clients().try_for_each(|client| check_client(network, client))
    }

    fn check_commits(&self, network: &Network, actor: ActorId, counter: &str) -> Verdict {
        let finished = self.finished.get(&actor).copied().unwrap_or(0);
        let commits: i64 = network.runtime(Peer::Server).get(actor, counter).unwrap();
        ensure!(commits == finished, "{actor} has {commits} commits from {finished} finished uses");
        for client in network.clients() {
            let copy = network.client(client).local_id(actor);
            let seen = copy.map_or(0, |copy| network.runtime(client).get::<i64>(copy, counter).unwrap());
            ensure!(seen <= commits, "{client} sees {seen} commits of {actor}, and the server {commits}");
        }
        Ok(())
    }
}

fn claimed_by(runtime: &Runtime, player: ActorId) -> Option<ActorId> {
    let player = runtime.interactor(player).ok()?;
    player.target().filter(|_| {
        matches!(player.phase(), UsePhase::Moving | UsePhase::Waiting | UsePhase::Acting | UsePhase::Ending)
    })
}

fn check_use(server: &Runtime, player: ActorId) -> Verdict {
    let Some(object) = claimed_by(server, player) else { return Ok(()) };
    let is_user = server.object(object).is_ok_and(|object| object.users().any(|user| user == player));
    ensure!(is_user, "{player} is using {object}, and has no slot in it");
    Ok(())
}

fn check_claims(network: &Network, object: ActorId) -> Verdict {
    let server = network.runtime(Peer::Server);
    let users = Vec::from_iter(server.object(object).unwrap().users());
    let name = server.name_of(object).unwrap().as_str();
    let has_two = OBJECTS.iter().any(|(kind, keys, ..)| name.starts_with(kind) && keys.contains(": 2"));
    ensure!(users.len() <= 1 + usize::from(has_two), "{object} has the users {users:?}");
    let has_acted = |&&user: &&ActorId| {
        matches!(server.interactor(user).unwrap().phase(), UsePhase::Acting | UsePhase::Ending)
    };
    let (inside, acting) =
        (server.get::<i64>(object, "inside").unwrap(), users.iter().filter(has_acted).count());
    ensure!(
        (0..=acting as i64).contains(&inside),
        "{object} is owed {inside} exits, and {acting} are acting"
    );
    users.into_iter().try_for_each(|user| check_claim(network, object, user))
}

fn check_claim(network: &Network, object: ActorId, user: ActorId) -> Verdict {
    let server = network.runtime(Peer::Server);
    ensure!(claimed_by(server, user) == Some(object), "the claim on {object} outlives the use by {user}");
    let state = server.brain(user).unwrap().state();
    ensure!(state != "dead" && state != "stunned", "{user} is {state}, and still claims {object}");
    let is_gone = |client| network.client(client).status() == ClientStatus::Offline;
    ensure!(
        !network.server().owner(user).is_some_and(is_gone),
        "{user} has disconnected, and still claims {object}"
    );
    Ok(())
}

fn check_client(network: &Network, client: ClientId) -> Verdict {
    // A message may cross a change of owner, but an honest client commits no other offence.
    let (stats, client) = (network.server().stats(client).unwrap_or_default(), network.runtime(client));
    for offence in
        [Offence::Malformed, Offence::Oversized, Offence::Repeated, Offence::TooFrequent, Offence::Forbidden]
    {
        ensure!(stats.refused(offence) == 0, "an honest client's message is refused as {offence}");
    }
    for object in client.actors().filter(|&actor| client.object(actor).is_ok()) {
        ensure!(client.get::<i64>(object, "ledger") == Ok(0), "a client commits a use of its {object}");
        ensure!(client.get::<i64>(object, "inside") == Ok(0), "a client runs an `enter` of its {object}");
    }
    Ok(())
}
