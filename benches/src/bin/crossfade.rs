//! A thousand foxes, half-way between two clips: sample both, blend them, and store the local pose.
//!
//! With `clips` or `poser` and a number as its arguments, it only poses that many frames, for callgrind.

use std::alloc::System;
use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;
use std::{env, fs, thread};

use greenroom::pose::{Clip, Model, Pose};
use greenroom::{ActorId, Effects, Poser, Runtime, Sources, Time};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const FOXES: usize = 1_000;
const FRAMES: u64 = 200;
const RUNS: usize = 15;

/// Some of the foxes, and the spare pose that one thread needs.
struct Pack {
    phases: Vec<Time>,
    poses: Vec<Pose>,
    spare: Pose,
}

impl Pack {
    fn new(model: &Model, foxes: std::ops::Range<usize>) -> Self {
        let spare = Pose::new(model.skeleton());
        let phases: Vec<_> = foxes.map(|fox| Time::from_millis(fox as u64 * 37)).collect();
        Self { poses: vec![spare.clone(); phases.len()], phases, spare }
    }

    #[inline(never)]
    fn crossfade(&mut self, [walk, run]: [&Clip; 2], frames: u64) {
        for frame in 0..frames {
            for (pose, phase) in self.poses.iter_mut().zip(&self.phases) {
                let clock = phase.flicks() + frame * Time::per_second(60).flicks();
                walk.sample(Time::from_flicks(clock % walk.length().flicks()), pose);
                run.sample(Time::from_flicks(clock % run.length().flicks()), &mut self.spare);
                pose.blend(&self.spare, 0.5);
            }
            black_box(&mut self.poses);
        }
    }
}

const ANIMATOR: &str = "
model: fox.glb
clips: { walk: { animation: Walk, loop: true }, run: { animation: Run, loop: true } }
layers: { states: { walk: { clip: walk }, run: { clip: run } } }
";

/// The same foxes, each with an animator that is in the middle of a very long transition.
struct Animated {
    runtime: Runtime,
    foxes: Vec<(ActorId, Poser, Pose)>,
}

impl Animated {
    fn new(model: Vec<u8>) -> Result<Self, Box<dyn Error>> {
        let library = Sources::new().file("fox.animator.yaml", ANIMATOR).asset("fox.glb", model).load()?;
        let (mut runtime, mut foxes) = (Runtime::new(library), Vec::new());
        for _ in 0..FOXES {
            let fox = runtime.spawn("fox")?;
            runtime.cross_fade(fox, "base", "run", Time::from_secs(2_000))?;
            runtime.tick(Time::from_millis(37), &(), &mut Effects::new());
            let view = runtime.animator(fox)?;
            foxes.push((fox, Poser::new(view)?, Pose::new(view.skeleton()?)));
        }
        runtime.tick(Time::from_secs(980), &(), &mut Effects::new());
        Ok(Self { runtime, foxes })
    }

    #[inline(never)]
    fn crossfade(&mut self, frames: u64) {
        for frame in 0..frames {
            let ahead = Time::from_flicks(frame * Time::per_second(60).flicks());
            for (fox, poser, pose) in &mut self.foxes {
                self.runtime
                    .animator(*fox)
                    .and_then(|view| poser.pose(view, ahead, pose))
                    .expect("it has a model");
            }
            black_box(&mut self.foxes);
        }
    }
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<(), Box<dyn Error>> {
    let corpus =
        env::var_os("GREENROOM_CORPUS").ok_or("set GREENROOM_CORPUS to the folder that holds `gltf/`")?;
    let folder = PathBuf::from(corpus).join("gltf");
    let bytes = fs::read(folder.join("Fox.glb"))?;
    let model = Model::from_gltf(&bytes, |path| fs::read(folder.join(path)))?;
    let clips = [model.clip("Walk")?, model.clip("Run")?];
    let mut all = Pack::new(&model, 0..FOXES);
    let mut animated = Animated::new(bytes)?;
    if let (Some(way), Some(frames)) = (env::args().nth(1), env::args().nth(2)) {
        match way.as_str() {
            "clips" => all.crossfade(clips, frames.parse()?),
            "poser" => animated.crossfade(frames.parse()?),
            _ => return Err("the first argument must be `clips` or `poser`".into()),
        }
        return Ok(());
    }

    let region = Region::new(ALLOCATOR);
    all.crossfade(clips, FRAMES);
    animated.crossfade(FRAMES);
    let change = region.change();
    assert_eq!(change.allocations + change.reallocations, 0, "posing allocated");

    let mut halves = [Pack::new(&model, 0..FOXES / 2), Pack::new(&model, FOXES / 2..FOXES)];
    let (mut alone, mut speed_ups) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let one = seconds(|| all.crossfade(clips, FRAMES));
        let two = seconds(|| {
            thread::scope(|scope| {
                for half in &mut halves {
                    scope.spawn(|| half.crossfade(clips, FRAMES));
                }
            });
        });
        alone.push(one);
        speed_ups.push(one / two);
    }
    assert!(halves.iter().flat_map(|half| &half.poses).eq(&all.poses), "two threads gave other poses");

    let posed = (0..RUNS).map(|_| seconds(|| animated.crossfade(FRAMES))).collect();
    let [each, posed] = [alone, posed].map(|runs| median(runs) * 1e9 / (FOXES as f64 * FRAMES as f64));
    println!("{each:.0} ns a character of {} joints, with no allocation", model.skins()[0].joints().len());
    println!("{posed:.0} ns through an animator and its poser");
    println!("two threads are {:.2} times as fast, with the same poses", median(speed_ups));
    Ok(())
}
