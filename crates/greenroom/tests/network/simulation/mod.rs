//! Random players and random faults, with the rules checked on every tick.
//!
//! `GREENROOM_SEEDS` is how many seeds to run, and `GREENROOM_FIRST_SEED` is where to start.

mod agreement;
mod dice;
mod faults;
mod found;
mod game;
mod ledger;
mod project;

use std::panic::{AssertUnwindSafe, catch_unwind};

use greenroom::Library;
use greenroom::scenario::Peer;

use game::Game;

/// `Err` says which rule was broken.
type Verdict = Result<(), String>;

const TICKS: u32 = 240;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

fn run(game: &mut Game) -> Verdict {
    let steps = || game.play(TICKS).and_then(|()| game.calm_down()).and_then(|()| agreement::check(game));
    catch_unwind(AssertUnwindSafe(steps)).unwrap_or_else(|_| Err("a panic".into()))
}

/// Runs a seed again, and tells all that happens.
fn story(library: &Library, seed: u64) -> String {
    let mut game = Game::new(library, seed);
    game.log = Some(Vec::new());
    _ = run(&mut game);
    game.log.unwrap().join("\n")
}

#[test]
fn the_rules_hold_on_every_tick_and_all_machines_agree_in_the_end() {
    let (library, first) = (project::library(), setting("GREENROOM_FIRST_SEED", 0));
    let seeds = setting("GREENROOM_SEEDS", 300);
    let (mut failures, mut tally) = (Vec::new(), ledger::Tally::default());
    for seed in first..first + seeds {
        let mut game = Game::new(&library, seed);
        failures.extend(run(&mut game).err().map(|fault| (seed, fault)));
        game.ledger.tally.into_iter().for_each(|(what, count)| *tally.entry(what).or_default() += count);
    }
    println!("{seeds} seeds: {tally:?}");
    if let Some(&(seed, _)) = failures.first() {
        let listed: Vec<String> =
            failures.iter().take(30).map(|(seed, fault)| format!("seed {seed}: {fault}")).collect();
        panic!(
            "{}\n{} of {seeds} seeds failed:\n{}",
            story(&library, seed),
            failures.len(),
            listed.join("\n")
        );
    }
    // Players who never achieved anything would break no rule.
    for what in ledger::COUNTED {
        assert!(seeds < 100 || tally.get(what).is_some_and(|&count| count >= seeds / 10), "too few {what}");
    }
}

#[test]
fn a_seed_always_gives_the_same_run() {
    let library = project::library();
    assert_eq!(story(&library, 7), story(&library, 7));
    assert_ne!(story(&library, 7), story(&library, 8));
}

#[test]
fn a_result_that_is_committed_twice_is_caught() {
    let mut game = Game::new(&project::library(), 0);
    game.play(50).unwrap();
    let (object, server) = (game.objects[0], game.network.runtime_mut(Peer::Server));
    server.set(object, "uses", server.get::<i64>(object, "uses").unwrap() + 1).unwrap();
    assert!(game.ledger.check(&game.network).unwrap_err().contains("commits"));
}

#[test]
fn a_client_that_disagrees_is_caught() {
    let mut game = Game::new(&project::library(), 0);
    game.calm_down().unwrap();
    agreement::check(&game).unwrap();
    let client = game.network.clients().next().unwrap();
    let copy = game.network.client(client).local_id(game.objects[0]).unwrap();
    game.network.runtime_mut(client).set(copy, "object.state", "forged").unwrap();
    assert!(agreement::check(&game).unwrap_err().contains("forged"));
}
