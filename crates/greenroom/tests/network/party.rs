//! A server and its clients on links with no delay, ticking ten times a second. Each machine may have its own files.

use greenroom::net::{Client, Server, ServerSettings};
use greenroom::{ActorId, ClientId, Effect, Effects, Library, Runtime, Time};

pub(crate) struct Party {
    pub(crate) server: Server,
    pub(crate) guests: Vec<Guest>,
    effects: Effects,
}

pub(crate) struct Guest {
    pub(crate) client: Client,
    /// While this is set, the server's packets wait on the link.
    pub(crate) is_stalled: bool,
    /// While this is set, the server is not asked for packets.
    pub(crate) is_congested: bool,
    pub(crate) bytes_received: usize,
    is_connected: bool,
    waiting: Vec<Vec<u8>>,
    effects: Effects,
}

impl Party {
    pub(crate) fn new(library: Library) -> Self {
        Self::with(library, ServerSettings::dedicated())
    }

    pub(crate) fn with(library: Library, settings: ServerSettings) -> Self {
        Self { server: Server::new(library, settings), guests: Vec::new(), effects: Effects::new() }
    }

    /// Adds a client with the server's files. Guests are numbered from 0, and so are their ids.
    pub(crate) fn join(&mut self) {
        self.join_with(Client::new(self.server.runtime().library()));
    }

    pub(crate) fn join_with(&mut self, client: Client) {
        self.guests.push(Guest {
            client,
            is_stalled: false,
            is_congested: false,
            bytes_received: 0,
            is_connected: false,
            waiting: Vec::new(),
            effects: Effects::new(),
        });
        self.reconnect(self.guests.len() - 1);
    }

    pub(crate) fn reconnect(&mut self, guest: usize) {
        self.server.connect(ClientId(guest as u64));
        self.guests[guest].client.connect();
        self.guests[guest].is_connected = true;
        self.exchange();
        self.tick();
    }

    pub(crate) fn leave(&mut self, guest: usize) {
        self.server.disconnect(ClientId(guest as u64));
        let guest = &mut self.guests[guest];
        guest.client.disconnect();
        guest.is_connected = false;
        guest.waiting.clear();
    }

    /// Ticks every machine, and then carries their packets.
    pub(crate) fn tick(&mut self) {
        let dt = Time::per_second(10);
        self.server.tick(dt, &(), &mut self.effects);
        self.guests.iter_mut().for_each(|guest| guest.client.tick(dt, &(), &mut guest.effects));
        self.exchange();
    }

    pub(crate) fn ticks(&mut self, count: usize) {
        (0..count).for_each(|_| self.tick());
    }

    pub(crate) fn exchange(&mut self) {
        for (id, guest) in (0..).map(ClientId).zip(&mut self.guests).filter(|(_, guest)| guest.is_connected) {
            if !guest.is_congested {
                guest.waiting.extend(self.server.packet_for(id));
            }
            for packet in guest.waiting.extract_if(.., |_| !guest.is_stalled) {
                guest.bytes_received += packet.len();
                guest.client.receive(&packet);
            }
            if let Some(packet) = guest.client.packet() {
                self.server.receive(id, &packet);
            }
        }
    }

    pub(crate) fn host(&mut self) -> &mut Runtime {
        self.server.runtime_mut()
    }

    pub(crate) fn guest(&mut self, guest: usize) -> &mut Runtime {
        self.guests[guest].client.runtime_mut()
    }

    /// A guest's copy of the server's actor.
    pub(crate) fn copy(&self, guest: usize, actor: ActorId) -> ActorId {
        self.guests[guest].client.local_id(actor).expect("the guest has the actor")
    }

    /// Takes the server's effects, and gives those that `describe` has words for.
    pub(crate) fn host_log(&mut self, describe: fn(&Effect) -> Option<String>) -> Vec<String> {
        take_log(self.server.runtime_mut(), &mut self.effects, describe)
    }

    pub(crate) fn guest_log(&mut self, guest: usize, describe: fn(&Effect) -> Option<String>) -> Vec<String> {
        let Guest { client, effects, .. } = &mut self.guests[guest];
        take_log(client.runtime_mut(), effects, describe)
    }
}

fn take_log(
    runtime: &mut Runtime,
    effects: &mut Effects,
    describe: fn(&Effect) -> Option<String>,
) -> Vec<String> {
    runtime.flush(effects);
    effects.drain().filter_map(|effect| describe(&effect)).collect()
}
