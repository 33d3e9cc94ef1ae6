//! What ten times the actors, objects or states costs, in time and in memory.
//!
//! Each game has a process of its own, as a real one does. In one process, the allocator would hand the small games
//! memory that is mapped already, and only the large one would wait for the system. The smaller side is the mean of
//! ten games, so that both sides are timed for as long.
//!
//! It counts with an allocator of its own, because the others' copies a block that the system would grow in place.

#[allow(dead_code, reason = "it needs only some")]
#[path = "../timing.rs"]
mod timing;

use std::alloc::System;
use std::env;
use std::process::Command;

use greenroom::{ActorId, Effects, Library, Place, Runtime, Spawn, Time};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use timing::{Fallible, medians, row, seconds};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const LAMP: &str = "{ state: off, on: { next: [{ state: off, then: on }, { state: on, then: off }] }, sides: [{ actions: [{ do: emit touched }] }] }";

/// The seconds for each step of a game's life, and the bytes that it held.
type Figures = [f64; 4];

/// What grows.
struct Shape {
    name: &'static str,
    /// The name of its one file, and that file's text for a size.
    file: (&'static str, fn(usize) -> String),
    /// Whether the size is the number of actors. If not, there is one, and it is the number of ticks.
    is_crowd: bool,
}

const SHAPES: [Shape; 3] = [
    Shape {
        name: "actors",
        file: ("it.chart.yaml", |_| include_str!("../../guard.chart.yaml").into()),
        is_crowd: true,
    },
    Shape { name: "objects", file: ("it.object.yaml", |_| LAMP.into()), is_crowd: true },
    Shape { name: "states", file: ("it.chart.yaml", ring), is_crowd: false },
];

fn ring(states: usize) -> String {
    let state = |index| format!("  s{index}: {{ on: {{ next: s{} }} }}\n", (index + 1) % states);
    format!("states:\n{}", String::from_iter((0..states).map(state)))
}

/// Each is placed after it has spawned, as an engine often does.
fn spawn(library: &Library, count: usize) -> Fallible<(Runtime, Vec<ActorId>)> {
    let mut runtime = Runtime::new(library.clone());
    let actors = (0..count).map(|_| runtime.spawn(Spawn::new("it"))).collect::<Result<Vec<_>, _>>()?;
    for (index, &actor) in actors.iter().enumerate() {
        runtime.set_place(
            actor,
            Place::new([(index % 100) as f32 * 4.0, 0.0, (index / 100) as f32 * 4.0], 0.0),
        )?;
    }
    runtime.flush(&mut Effects::new());
    Ok((runtime, actors))
}

/// In each tick, every actor is sent an event that changes its state.
fn play((runtime, actors): &mut (Runtime, Vec<ActorId>), ticks: usize, effects: &mut Effects) -> Fallible {
    let next = runtime.library().event("next")?;
    for _ in 0..ticks {
        actors.iter().try_for_each(|&actor| runtime.send(actor, next).map(drop))?;
        runtime.tick(Time::per_second(60), &(), effects);
        assert!(effects.len() >= actors.len(), "an actor did nothing");
        effects.clear();
    }
    Ok(())
}

fn measure(shape: &Shape, size: usize) -> Fallible<Figures> {
    let (count, ticks) = if shape.is_crowd { (size, 3) } else { (1, size) };
    let (text, mut effects, heap) = (shape.file.1(size), Effects::new(), Region::new(ALLOCATOR));
    let (loading, library) = timed(|| Ok(Library::from_files([(shape.file.0, &text)])?))?;
    let (spawning, mut game) = timed(|| spawn(&library, count))?;
    let held = heap.change().bytes_allocated - heap.change().bytes_deallocated;
    // Two ticks first, in which the lists of effects grow.
    play(&mut game, 2, &mut effects)?;
    Ok([loading, spawning, seconds(|| play(&mut game, ticks, &mut effects))?, held as f64])
}

fn timed<T>(work: impl FnOnce() -> Fallible<T>) -> Fallible<(f64, T)> {
    let mut result = None;
    let time = seconds(|| work().map(|it| result = Some(it)))?;
    Ok((time, result.ok_or("the work was not done")?))
}

fn measure_apart(shape: &Shape, size: usize) -> Fallible<Figures> {
    let output = Command::new(env::current_exe()?).args([shape.name, &size.to_string()]).output()?;
    let figures = str::from_utf8(&output.stdout)?.lines().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    figures.try_into().map_err(|_| String::from_utf8_lossy(&output.stderr).into())
}

fn compare(shape: &Shape) -> Fallible {
    let size = if shape.is_crowd { 10_000 } else { 1_000 };
    let [loading, spawning, ticking, memory] = medians(|| {
        let small = (0..10).map(|_| measure_apart(shape, size)).collect::<Fallible<Vec<_>>>()?;
        let large = measure_apart(shape, 10 * size)?;
        Ok(std::array::from_fn(|figure| {
            10.0 * large[figure] / small.iter().map(|it| it[figure]).sum::<f64>()
        }))
    })?;
    let start = if shape.is_crowd { ("spawning", spawning) } else { ("loading", loading) };
    for (side, ratio) in [start, ("ticking", ticking), ("memory", memory)] {
        row(&format!("ten times the {}", shape.name), side, ratio, "times");
    }
    Ok(())
}

fn main() -> Fallible {
    match &Vec::from_iter(env::args().skip(1))[..] {
        [] => SHAPES.iter().try_for_each(compare),
        [name, size] => {
            let shape = SHAPES.iter().find(|shape| shape.name == name).ok_or("there is no such shape")?;
            // A tiny game first, so that what a process pays only once does not flatter the ratios.
            measure(shape, 10)?;
            measure(shape, size.parse()?)?.iter().for_each(|figure| println!("{figure}"));
            Ok(())
        }
        _ => Err("give no arguments, or a shape and a size".into()),
    }
}
