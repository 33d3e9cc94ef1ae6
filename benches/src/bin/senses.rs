//! The time that sensing and interaction's focus take, among more and more distant actors.

use std::error::Error;
use std::time::Instant;

use greenroom::{ActorId, Effects, Library, Place, Runtime, Spawn, Time};

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const FILES: [(&str, &str); 3] = [
    ("guard.brain.yaml", "senses: { allies: {} }"),
    ("player.actor.yaml", "{ tags: [player], interactor: {} }"),
    ("chest.object.yaml", "sides: [{ actions: [{ do: emit opened }] }]"),
];
const TICKS: u32 = 10_000;
const RUNS: usize = 15;

/// A room with ten guards, ten chests and four players, and equal shares of each far away.
fn level(distant: usize) -> Fallible<(Runtime, Vec<ActorId>)> {
    let mut runtime = Runtime::new(Library::from_files(FILES)?);
    for (index, kind) in (0..distant).zip(["guard", "player", "chest"].into_iter().cycle()) {
        let at = [1000.0 + (index % 300) as f32 * 40.0, 0.0, (index / 300) as f32 * 40.0];
        runtime.spawn(Spawn::new().from(kind).at(at))?;
    }
    for x in 0..10 {
        runtime.spawn(Spawn::new().from("guard").at([x as f32, 0.0, 8.0]))?;
        runtime.spawn(Spawn::new().from("chest").at([x as f32, 0.0, -1.0]))?;
    }
    let players = (0..4).map(|_| runtime.spawn("player")).collect::<Result<_, _>>()?;
    Ok((runtime, players))
}

/// The nanoseconds for a tick in which every player moves and makes a noise.
fn run(runtime: &mut Runtime, players: &[ActorId]) -> Fallible<f64> {
    let (mut effects, start) = (Effects::new(), Instant::now());
    for tick in 0..TICKS {
        for (&player, lead) in players.iter().zip(0..) {
            let at = [((tick + lead * 50) % 200) as f32 * 0.05, 0.0, 0.0];
            runtime.set_place(player, Place::new(at, 0.0))?;
            runtime.noise(Some(player), at, 1.0)?;
        }
        runtime.tick(Time::per_second(60), &(), &mut effects);
        effects.drain().for_each(drop);
    }
    Ok(start.elapsed().as_secs_f64() * 1e9 / f64::from(TICKS))
}

fn main() -> Fallible {
    for distant in [1_000, 100_000] {
        let (mut runtime, players) = level(distant)?;
        let mut times: Vec<f64> = (0..RUNS).map(|_| run(&mut runtime, &players)).collect::<Result<_, _>>()?;
        times.sort_by(f64::total_cmp);
        let (fastest, median) = (times[0], times[RUNS / 2]);
        let awake = runtime.awake_actors();
        println!(
            "{distant} distant actors: {fastest:.0} ns a tick at best, median {median:.0}, {awake} awake"
        );
    }
    Ok(())
}
