//! A whole game's tick: 10,000 walking guards, 10,000 objects and 64 players. Also how that grows, what tracing
//! adds to it, and rolling it back.
//!
//! For callgrind, collect `*timed_*` of `walking greenroom TICKS`, `walking tenth TICKS` or `walking rollback ROUNDS`.

mod town;

use std::hint::black_box;

use greenroom::{Library, Snapshot, Vec3};
use greenroom_benches::{Fallible, SAMPLES, alone, heap, medians, row, seconds};
use town::{Folk, Town};

const GUARDS: usize = 10_000;
/// Long enough for the guards to fall out of step, and for chases to begin and end.
const WARM_UP: usize = 600;
const TICKS: usize = 20;
const ROLLED_BACK: usize = 8;

fn warm_town(library: &Library, guards: usize) -> Fallible<Town> {
    let mut town = Town::new(library, guards)?;
    // A bell alarms everyone at once, so that the runtime has had its busiest moment and needs no more room.
    town.runtime.noise(None, Vec3::ZERO, 1_000.0)?;
    town.play(WARM_UP)?;
    Ok(town)
}

fn milliseconds(seconds: f64) -> f64 {
    seconds * 1e3 / TICKS as f64
}

fn check_work(town: &Town) {
    let (tally, ticks) = (town.folk.tally, town.runtime.ticks() as usize);
    eprintln!("in {ticks} ticks: {tally:?}");
    let (guard_seconds, player_seconds) = (GUARDS * ticks / 60, 64 * ticks / 60);
    assert_eq!(town.runtime.actors().count(), 2 * GUARDS + 64);
    assert!(tally.moves.min(tally.changes_of_speed) > GUARDS * ticks * 99 / 100, "guards stood still");
    assert!(tally.footsteps > guard_seconds * 3 / 2, "animators were idle");
    assert!(tally.tasks > guard_seconds / 6 && tally.hums > guard_seconds / 10, "brains or charts were idle");
    assert!(tally.changes_of_mind > player_seconds && tally.fights > player_seconds / 8, "senses were idle");
    assert!(
        tally.changes_of_focus > player_seconds / 2 && tally.uses > player_seconds / 4,
        "players were idle"
    );
}

/// Plays as in a game whose other work leaves none of the town in the caches.
fn play_cold(town: &mut Town, other_data: &mut [u8]) -> Fallible<f64> {
    let tick = |_| {
        black_box(&mut *other_data).iter_mut().step_by(64).for_each(|byte| *byte ^= 1);
        Ok(town.play(1)?.total())
    };
    (0..TICKS).map(tick).sum()
}

fn walking(library: &Library) -> Fallible {
    let (large_heap, mut large) = heap(|| warm_town(library, GUARDS))?;
    let (small_heap, mut small) = heap(|| warm_town(library, GUARDS / 10))?;
    let mut vigilant = warm_town(&Town::library_with(|text| text.replace("every: 0.1s", ""))?, GUARDS)?;
    let (mut cold, mut other_data) = (warm_town(library, GUARDS)?, vec![0; 96 << 20]);
    let mut allocations = 0;
    let [calls, tick, both, tenth, when_vigilant, when_cold] = medians(|| {
        let (allocated, cost) = heap(|| large.play(TICKS))?;
        allocations += allocated.count_total;
        let (tenth, when_vigilant) = (small.play(TICKS)?.total(), vigilant.play(TICKS)?.total());
        Ok([
            cost.calls,
            cost.ticks,
            cost.total(),
            tenth,
            when_vigilant,
            play_cold(&mut cold, &mut other_data)?,
        ])
    })?;
    [&large, &vigilant, &cold].into_iter().for_each(check_work);
    row("walking guards", "greenroom", milliseconds(both), "ms");
    row("walking guards", "the game's calls", milliseconds(calls), "ms");
    row("walking guards", "the tick", milliseconds(tick), "ms");
    row("walking guards", "looking in every tick", milliseconds(when_vigilant), "ms");
    row("walking guards", "with cold caches", milliseconds(when_cold), "ms");
    row("walking guards", &format!("in {} ticks", (SAMPLES + 1) * TICKS), allocations as f64, "allocations");
    row("ten times the walking guards", "ticking", both / tenth, "times");
    let memory = large_heap.bytes_current as f64 / small_heap.bytes_current as f64;
    row("ten times the walking guards", "memory", memory, "times");
    Ok(())
}

fn tracing(library: &Library) -> Fallible {
    let start = || warm_town(library, GUARDS / 10);
    let mut towns = [start()?, start()?, start()?];
    towns[1..].iter_mut().for_each(|town| town.runtime.set_tracing(true));
    towns.iter_mut().try_for_each(|town| town.play(TICKS).map(drop))?;
    towns[1].runtime.set_tracing(false);
    let [never, off, on] = &mut towns;
    let times =
        medians(|| Ok([never.play(TICKS)?.total(), off.play(TICKS)?.total(), on.play(TICKS)?.total()]))?;
    assert!(
        never.folk.tally == off.folk.tally && off.folk.tally == on.folk.tally,
        "tracing changed the game"
    );
    assert_eq!(never.runtime.checksum(), on.runtime.checksum(), "tracing changed the state");
    for (side, time) in ["never on", "off again", "on"].into_iter().zip(times) {
        row("tracing", side, milliseconds(time), "ms");
    }
    Ok(())
}

#[inline(never)]
fn timed_restore(town: &mut Town, snapshot: &Snapshot) -> Fallible {
    town.runtime.restore(snapshot);
    Ok(())
}

/// The seconds to go back and play the same ticks again.
fn replay(town: &mut Town, (snapshot, folk): &(Snapshot, Folk)) -> Fallible<f64> {
    town.folk.clone_from(folk);
    Ok(seconds(|| timed_restore(town, snapshot))? + town.play(ROLLED_BACK)?.total())
}

fn rollback(library: &Library) -> Fallible {
    let (mut plain, mut rolled) = (warm_town(library, GUARDS / 10)?, warm_town(library, GUARDS / 10)?);
    let times = medians(|| {
        let before = (rolled.runtime.snapshot(), rolled.folk.clone());
        rolled.play(ROLLED_BACK)?;
        Ok([plain.play(ROLLED_BACK)?.total(), replay(&mut rolled, &before)?])
    })?;
    assert_eq!(plain.folk.tally, rolled.folk.tally, "the replays did other work");
    assert_eq!(plain.runtime.checksum(), rolled.runtime.checksum(), "the replays ended elsewhere");
    for (side, time) in ["forwards", "greenroom"].into_iter().zip(times) {
        row("rollback of walking guards", side, time * 1e3, "ms");
    }
    Ok(())
}

fn main() -> Fallible {
    let library = Town::library_with(|text| text)?;
    match alone()? {
        None => [walking, tracing, rollback].into_iter().try_for_each(|rows| rows(&library)),
        Some((side, ticks)) if side == "greenroom" => Town::new(&library, GUARDS)?.play(ticks).map(drop),
        Some((side, ticks)) if side == "tenth" => Town::new(&library, GUARDS / 10)?.play(ticks).map(drop),
        Some((side, rounds)) if side == "rollback" => {
            let mut town = Town::new(&library, GUARDS / 10)?;
            town.play(60)?;
            let before = (town.runtime.snapshot(), town.folk.clone());
            (0..rounds).try_for_each(|_| replay(&mut town, &before).map(drop))
        }
        Some(_) => Err("the side must be `greenroom`, `tenth` or `rollback`".into()),
    }
}
