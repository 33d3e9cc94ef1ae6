//! The rules that must hold on every tick, kept from what the machines report.

use std::collections::{BTreeMap, BTreeSet};

use greenroom::net::ClientStatus;
use greenroom::scenario::{Network, Peer};
use greenroom::{
    ActorId, Basis, ClientId, Effect, EffectKind, Fields, NetEffect, Offence, Runtime, TaskId, UsePhase,
};

use super::Verdict;

pub(super) type Tally = BTreeMap<&'static str, u64>;

pub(super) const COUNTED: [&str; 7] =
    ["commits", "aborts", "refusals", "corrections", "resyncs", "returns", "switches"];

#[derive(Default)]
pub(super) struct Ledger {
    /// By the server's ids: how many uses of an object, or by a player, have finished.
    finished: BTreeMap<ActorId, i64>,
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
                [player, *object].into_iter().for_each(|actor| *self.finished.entry(actor).or_default() += 1);
                ensure!(
                    self.finished.get(&player) <= self.presses.get(&player),
                    "{player} has more commits than presses"
                );
            }
            EffectKind::Emitted { name, fields, .. } if *name == "used" => {
                let (id, serial) = (number(fields, "id"), number(fields, "serial"));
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
            if is_object { check_claim(network, actor) } else { check_use(server, actor) }?;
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
    player
        .target()
        .filter(|_| matches!(player.phase(), UsePhase::Moving | UsePhase::Acting | UsePhase::Ending))
}

/// An object names one user, so a second fails this.
fn check_use(server: &Runtime, player: ActorId) -> Verdict {
    let Some(object) = claimed_by(server, player) else { return Ok(()) };
    let user = server.object(object).ok().and_then(|object| object.user());
    ensure!(user == Some(player), "{player} is using {object}, whose user is {user:?}");
    Ok(())
}

fn check_claim(network: &Network, object: ActorId) -> Verdict {
    let server = network.runtime(Peer::Server);
    let Some(user) = server.object(object).unwrap().user() else { return Ok(()) };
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
    }
    Ok(())
}
