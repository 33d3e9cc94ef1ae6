//! Hands the server's news out to the clients' feeds.

use super::feed::{Feed, Outlook};
use super::protocol::{BrainNews, Deed, Down, Pause};
use super::server::Server;
use crate::base::{ActorId, ClientId, EffectKind, NetEffect, News};
use crate::interaction::Audience;

impl Server {
    /// Empties the journal. `source` is a client that did these deeds itself, and must not hear them back.
    pub(super) fn broadcast(&mut self, source: Option<ClientId>) {
        self.claim_staged_actors();
        let mut news = std::mem::take(&mut self.news);
        self.runtime.world.take_news(&mut news);
        let is_quiet = news.is_empty() && self.to_review.is_empty() && self.moved_clients.is_empty();
        for (actor, news) in news.drain(..) {
            self.hand_out(actor, news, source);
        }
        self.news = news;

        if let Some(decision) = self.runtime.take_decision() {
            self.for_each_feed(|feed, _| {
                feed.urgent.push_back(Down::Decision { decision: decision.clone() })
            });
        } else if is_quiet && self.is_game_paused == self.runtime.is_game_paused() {
            return;
        }
        let is_paused = self.runtime.is_game_paused();
        if std::mem::replace(&mut self.is_game_paused, is_paused) != is_paused {
            self.for_each_feed(|feed, _| feed.ordered.push_back(Down::GamePaused { is_paused }));
        }
        self.review_relevance();
        self.resync_laggards();
    }

    fn for_each_feed(&mut self, mut visit: impl FnMut(&mut Feed, Outlook<'_>)) {
        for (&client, player) in &mut self.players {
            if let Some(feed) = player.feed() {
                visit(feed, Outlook { runtime: &self.runtime, roster: &self.roster, client });
            }
        }
    }

    fn tell_watchers(&mut self, actor: ActorId, message: &Down, is_told: impl Fn(ClientId) -> bool) {
        self.for_each_feed(|feed, outlook| {
            if feed.knows(actor) && is_told(outlook.client) {
                feed.ordered.push_back(message.clone());
            }
        });
    }

    fn hand_out(&mut self, actor: ActorId, news: News, source: Option<ClientId>) {
        let (is_alive, owner) = (self.runtime.exists(actor), self.roster.owner(actor));
        match news {
            News::Effect(EffectKind::Spawned) if is_alive => {
                self.roster.refile(&self.runtime, actor);
                self.for_each_feed(|feed, outlook| feed.introduce(actor, true, outlook));
            }
            News::Effect(EffectKind::Despawned) => {
                self.roster.forget(actor);
                self.moved_clients.extend(owner);
                self.for_each_feed(|feed, outlook| feed.bury(actor, outlook.runtime));
            }
            News::Moved if is_alive => {
                self.moved_clients.extend(owner);
                if self.roster.is_ranged(actor) {
                    self.roster.refile(&self.runtime, actor);
                    self.to_review.push(actor);
                }
            }
            News::Var(name) => self.for_each_feed(|feed, outlook| {
                if Some(outlook.client) != source {
                    feed.note_change(actor, name);
                }
            }),
            News::Pause if is_alive => {
                self.tell_watchers(
                    actor,
                    &Down::Pause { actor, pause: Pause::of(&self.runtime, actor) },
                    |_| true,
                );
            }
            News::Motion(layer) if is_alive => {
                if let Some(snapshot) = self.runtime.layer_snapshot(actor, layer) {
                    self.tell_watchers(
                        actor,
                        &Down::Motion { actor, layer, snapshot: Box::new(snapshot) },
                        |_| true,
                    );
                }
            }
            News::Interaction => match self.runtime.next_use_news() {
                Some((Audience::Watchers, news)) => {
                    self.tell_watchers(actor, &Down::Use { actor, news }, |_| true)
                }
                Some((Audience::Owner, news)) => {
                    if let Some(feed) = owner.and_then(|owner| self.players.get_mut(&owner)?.feed()) {
                        feed.urgent.push_back(Down::Use { actor, news });
                    }
                }
                None => {}
            },
            news if let Some(news) = BrainNews::from_news(&news) => {
                self.tell_watchers(actor, &Down::Brain { actor, news }, |_| true)
            }
            news => {
                let is_for_owner = matches!(news, News::Event(_));
                if let Some(deed) = Deed::from_news(news) {
                    let is_told = |client| Some(client) != source && (!is_for_owner || Some(client) == owner);
                    self.tell_watchers(actor, &Down::Deed { actor, deed }, is_told);
                }
            }
        }
    }

    fn review_relevance(&mut self) {
        let (mut actors, mut clients) =
            (std::mem::take(&mut self.to_review), std::mem::take(&mut self.moved_clients));
        self.for_each_feed(|feed, outlook| actors.iter().for_each(|&actor| feed.review(actor, outlook)));
        self.for_each_feed(|feed, outlook| {
            if clients.contains(&outlook.client) {
                actors.clear();
                actors.extend(feed.known_ranged());
                outlook.roster.ranged_near(outlook.runtime, outlook.client, &mut actors);
                actors.sort_unstable();
                actors.dedup();
                actors.iter().for_each(|&actor| feed.review(actor, outlook));
            }
        });
        actors.clear();
        clients.clear();
        (self.to_review, self.moved_clients) = (actors, clients);
    }

    pub(super) fn resync_laggards(&mut self) {
        let (mut laggards, limit) = (Vec::new(), self.settings.backlog_limit);
        self.for_each_feed(|feed, outlook| {
            laggards.extend((feed.backlog() > limit).then_some(outlook.client))
        });
        laggards.into_iter().for_each(|client| self.resync(client));
    }

    pub(super) fn resync(&mut self, client: ClientId) {
        let Some(player) = self.players.get_mut(&client) else { return };
        let Some(feed) = player.feed() else { return };
        feed.resync(Outlook { runtime: &self.runtime, roster: &self.roster, client });
        player.stats.resyncs += 1;
        self.report(NetEffect::ClientResynced { client });
    }
}
