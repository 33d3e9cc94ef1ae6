//! One guard takes the script, in Greenroom, in statig and as a `match`. Then a crowd of them does.

mod by_hand;
mod in_statig;

use std::hint::black_box;

use greenroom::{ActorId, Effects, EventId, Library, Machine, Runtime, Time};
use greenroom_benches::{Fallible, alone, heap, medians, row, seconds};

const CHART: &str = include_str!("../../../guard.chart.yaml");
const DT: Time = Time::per_second(10);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Next,
    Noise,
    See,
    Lost,
    Tick,
    Kill,
    Revive,
}

const SCRIPT: [Input; 13] = {
    use Input::{Kill, Lost, Next, Noise, Revive, See, Tick};
    [Next, Next, Noise, See, Next, Next, Next, Noise, Lost, Tick, Tick, Kill, Revive]
};

/// How many entries and exits there were. All sides must agree.
type Counters = (i64, i64);

type Side = fn(&Library, usize) -> Fallible<Counters>;

const SIDES: [(&str, Side); 7] = [
    ("greenroom", |library, rounds| machine(library, true, rounds)),
    ("greenroom, no state effects", |library, rounds| machine(library, false, rounds)),
    ("greenroom, plain sums", |_, rounds| respelt("N = N + 1", rounds)),
    ("greenroom, function calls", |_, rounds| respelt("N = abs(N) + 1", rounds)),
    ("greenroom, in a runtime", runtime),
    ("statig", statig),
    ("match", by_hand),
];

/// `None` stands for a tick with no event.
fn events(library: &Library) -> Fallible<Vec<Option<EventId>>> {
    let event = |input: &Input| {
        (*input != Input::Tick).then(|| library.event(format!("{input:?}").to_lowercase())).transpose()
    };
    Ok(SCRIPT.iter().map(event).collect::<Result<_, _>>()?)
}

fn machine(library: &Library, state_effects: bool, rounds: usize) -> Fallible<Counters> {
    let (mut guard, script, mut effects) =
        (Machine::new(library.clone(), "guard")?, events(library)?, Effects::new());
    guard.set_state_effects(state_effects);
    for _ in 0..rounds {
        for &event in black_box(&script) {
            if let Some(event) = event {
                guard.send(event)?;
            }
            guard.tick(DT, &mut effects);
            black_box(&mut effects).clear();
        }
    }
    Ok((guard.get("entries")?, guard.get("exits")?))
}

/// The same chart, with each counter's action spelt so, where `N` is the counter.
fn respelt(action: &str, rounds: usize) -> Fallible<Counters> {
    let respell = |text: String, var| text.replace(&format!("{var} += 1"), &action.replace('N', var));
    let text = ["entries", "exits"].into_iter().fold(CHART.into(), respell);
    machine(&Library::from_files([("guard.chart.yaml", text)])?, true, rounds)
}

fn runtime(library: &Library, rounds: usize) -> Fallible<Counters> {
    let mut crowd = Crowd::new(library, 1)?;
    (0..rounds).try_for_each(|_| crowd.play())?;
    Ok((crowd.runtime.get(crowd.guards[0], "entries")?, crowd.runtime.get(crowd.guards[0], "exits")?))
}

fn statig(_: &Library, rounds: usize) -> Fallible<Counters> {
    let mut guard = in_statig::start();
    (0..rounds).for_each(|_| black_box(&SCRIPT).iter().for_each(|input| guard.handle(input)));
    Ok((guard.entries, guard.exits))
}

fn by_hand(_: &Library, rounds: usize) -> Fallible<Counters> {
    let mut guard = by_hand::start();
    (0..rounds).for_each(|_| black_box(&SCRIPT).iter().for_each(|input| guard.handle(input)));
    Ok((guard.entries, guard.exits))
}

struct Crowd {
    runtime: Runtime,
    guards: Vec<ActorId>,
    script: Vec<Option<EventId>>,
    effects: Effects,
}

impl Crowd {
    fn new(library: &Library, count: usize) -> Fallible<Self> {
        let mut runtime = Runtime::new(library.clone());
        let guards = (0..count).map(|_| runtime.spawn("guard")).collect::<Result<_, _>>()?;
        Ok(Self { runtime, guards, script: events(library)?, effects: Effects::new() })
    }

    fn tick(&mut self) {
        self.runtime.tick(DT, &(), &mut self.effects);
        black_box(&mut self.effects).clear();
    }

    fn play(&mut self) -> Fallible {
        for step in 0..self.script.len() {
            if let Some(event) = self.script[step] {
                self.guards.iter().try_for_each(|&guard| self.runtime.send(guard, event).map(drop))?;
            }
            self.tick();
        }
        Ok(())
    }

    /// The runtime, without the lists of effects, which are the game's to keep or drop.
    fn into_runtime(mut self) -> Runtime {
        self.runtime.flush(&mut Effects::new());
        self.runtime
    }
}

fn one_event(library: &Library) -> Fallible {
    const ROUNDS: usize = 100_000;
    let expected = statig(library, ROUNDS)?;
    let times = medians(|| {
        let mut times = [0.0; SIDES.len()];
        for (time, (name, side)) in times.iter_mut().zip(SIDES) {
            let differs = || format!("{name} did other work than statig").into();
            *time = seconds(|| (side(library, ROUNDS)? == expected).then_some(()).ok_or_else(differs))?;
        }
        Ok(times)
    })?;
    for (time, (name, _)) in times.into_iter().zip(SIDES) {
        row("one event", name, time * 1e9 / (ROUNDS * SCRIPT.len()) as f64, "ns");
    }
    Ok(())
}

fn crowd(library: &Library, count: usize) -> Fallible {
    const IDLE_TICKS: usize = 100_000;
    let workload = format!("{count} guards without Bevy");
    let mut crowd = Crowd::new(library, count)?;
    let [busy, idle] = medians(|| {
        let busy = seconds(|| crowd.play())?;
        let idle = seconds(|| {
            (0..IDLE_TICKS).for_each(|_| crowd.tick());
            Ok(())
        })?;
        Ok([busy, idle])
    })?;
    row(&workload, "idle tick", idle * 1e9 / IDLE_TICKS as f64, "ns");
    row(&workload, "step of one guard", busy * 1e9 / (count * SCRIPT.len()) as f64, "ns");
    row(&workload, "allocations", heap(|| crowd.play())?.0.count_total as f64, "in 13 ticks");

    let (kept, _) = heap(|| {
        let mut crowd = Crowd::new(library, count)?;
        crowd.play().map(|()| crowd.into_runtime())
    })?;
    row(&workload, "heap per guard", kept.bytes_current as f64 / count as f64, "B");
    Ok(())
}

fn main() -> Fallible {
    let library = Library::from_files([("guard.chart.yaml", CHART)])?;
    if let Some((name, rounds)) = alone()? {
        let (_, side) = SIDES.into_iter().find(|side| side.0 == name).ok_or("there is no such side")?;
        println!("{:?}", side(&library, rounds)?);
        return Ok(());
    }
    one_event(&library)?;
    [1_000, 100_000].into_iter().try_for_each(|count| crowd(&library, count))
}
