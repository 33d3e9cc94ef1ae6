//! What goes wrong, and what the server's game does without warning.

use greenroom::net::Relevance;
use greenroom::scenario::Peer;
use greenroom::{ClientId, Request};

use super::game::Game;

impl Game {
    pub(super) fn make_trouble(&mut self) {
        let client = ClientId(1 + self.dice.below(self.network.clients().count()) as u64);
        let (player_slot, object_slot) =
            (self.dice.below(self.players.len()), self.dice.below(self.objects.len()));
        let (player, object) = (self.players[player_slot], self.objects[object_slot]);
        let (anyone, time) = (self.dice.pick(&[player, object]), self.dice.millis(&[100, 400, 1200]));
        let (roll, flag) = (self.dice.below(44), self.dice.one_in(3));
        let server = self.network.runtime_mut(Peer::Server);
        let what = match roll {
            0..4 => {
                self.network.stall(client, time);
                "a stall"
            }
            4..6 => {
                self.network.leave(client);
                "a disconnect"
            }
            6..15 => {
                self.network.join(client);
                "a join"
            }
            15..18 => {
                server.request(player, Request::new("stunned").duration(time)).unwrap();
                "a stun"
            }
            18 => {
                server.set(player, "health", 0.0).unwrap();
                "a death"
            }
            19..22 if server.brain(player).unwrap().state() == "dead" => {
                server.reset_brain(player).unwrap();
                "a revival"
            }
            19..22 => {
                server.request(player, "patrol").unwrap();
                "a patrol"
            }
            22..24 => {
                server.despawn(player).unwrap();
                let owner = (player_slot > 0).then_some(ClientId(player_slot as u64));
                self.players[player_slot] = self.spawn_player(player_slot, owner);
                "a new player"
            }
            24..26 => {
                server.despawn(object).unwrap();
                self.objects[object_slot] = self.spawn_object(object_slot);
                "a new object"
            }
            26..28 => {
                server.set(object, "object.state", if flag { "open" } else { "shut" }).unwrap();
                "a change of state"
            }
            28 => {
                server.set(object, "object.enabled", !flag).unwrap();
                "a change of `enabled`"
            }
            29 => {
                server.set(object, "locked", flag).unwrap();
                "a change of `locked`"
            }
            30..32 => {
                server.set_experience(self.dice.pick(&["menu", "coop", "versus"]));
                "a switch of mode"
            }
            32 => {
                server.clear_experience();
                "no mode"
            }
            33 => {
                self.network.server_mut().set_owner(player, (!flag).then_some(client)).unwrap();
                "a new owner"
            }
            34..37 => {
                let relevance = match self.dice.below(5) {
                    0 => Relevance::Only(vec![client]),
                    1 => Relevance::Within(3.0),
                    _ => Relevance::Everyone,
                };
                self.network.server_mut().set_relevance(anyone, relevance).unwrap();
                "a change of relevance"
            }
            37 => {
                server.pause(anyone, "trouble").unwrap();
                "a pause"
            }
            38 => {
                server.set_game_paused(flag);
                "a pause of the game, or none"
            }
            39..41 => {
                server.set(player, "friend", self.dice.pick(&self.players)).unwrap();
                "a new friend"
            }
            _ => {
                self.resume_all();
                "no pauses"
            }
        };
        self.tell(format_args!("{what}: {client}, {player:?} or {object:?}, {time}"));
    }

    pub(super) fn end_trouble(&mut self) {
        self.tell(format_args!("the faults stop"));
        self.resume_all();
        self.network.clients().for_each(|client| self.network.join(client));
        for &actor in self.objects.iter().chain(&self.players) {
            self.network.server_mut().set_relevance(actor, Relevance::Everyone).unwrap();
        }
    }

    fn resume_all(&mut self) {
        self.network.runtime_mut(Peer::Server).set_game_paused(false);
        for &actor in self.objects.iter().chain(&self.players) {
            while self.network.runtime_mut(Peer::Server).resume(actor, "trouble").is_ok() {}
        }
    }
}
