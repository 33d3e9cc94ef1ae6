//! What a running game does not pay for. The allocator counts all threads, so this program has one test.

use std::alloc::System;

use greenroom::{
    ActorId, EffectKind, Effects, Event, Fields, Library, Place, Request, Runtime, Spawn, TaskId, Time,
};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const FILES: [(&str, &str); 10] = [
    ("world.actor.yaml", "{ charts: [referee], vars: { hits: 0 } }"),
    ("referee.chart.yaml", "states: { on: { always: { if: 'any(fighter, it.hp > 0)', to: off } }, off: {} }"),
    ("watcher.brain.yaml", "senses: { targets: fighter, allies: { cooldown: 1s }, suspicion: { decay: 1 } }"),
    (
        "fighter.chart.yaml",
        "
vars: { hp: 0, heat: 0.0 }
events: { hit: { damage: int } }
states:
  alive:
    parallel: true
    on:
      hit: { do: [hp -= event.damage, world.hits += 1, emit ouch left=hp, trigger swing] }
      rest: { to: resting, via: 0.1s }
    states:
      legs: { tick: heat += random(), states: { a: { after: { 0.2s: b } }, b: { after: { 0.2s: a } } } }
      hands: { machines: [pistol] }
      before: { history: deep }
  resting:
    defer: [hit]
    enter: send wake delay=0.2s
    on: { wake: alive.before }
",
    ),
    (
        "pistol.chart.yaml",
        "
pace: settle
vars: { shots: 0 }
events: { fire: { buffer: 0.2s } }
states:
  loaded:
    on:
      hit: { do: raise fire }
      fire: { choose: [reloading, jammed], repeat: false, cooldown: 0.1s, do: shots += 1 }
  jammed: { after: { shots % 2 * 0.1s: reloading } }
  reloading: { task: reload, with: { after: shots }, done: loaded }
",
    ),
    ("fighter.brain.yaml", "states: { combat: { chart: duel }, idle: { task: stand } }"),
    ("duel.chart.yaml", "states: { a: { after: { 0.1s: a } } }"),
    (
        "fighter.animator.yaml",
        "
vars: { heat: 0.0 }
triggers: [swing]
clips: { a: { length: 0.3s, loop: true, events: { 50%: emit step } }, b: { length: 1s, loop: true } }
layers:
  - { name: limp, sync: legs, weight: heat % 1, motions: { move: { clip: b } } }
  - name: legs
    any: [{ to: ground, if: swing, blend: 0.5s, to_self: true, ordered: false }]
    states:
      ground:
        entry: [{ to: move, if: heat > 0 }]
        states:
          move:
            speed: 1 + heat % 1
            tree:
              type: freeform_directional
              by: [heat % 2 - 1, 0.5]
              children: [{ clip: a, at: [1, 0] }, { clip: b, at: [-1, 0] }, { at: [0, 0] }]
            transitions: [{ to: exit, exit_time: 2, blend: 25% }]
  - any: [{ to: swing, if: swing, blend: 0.5s, to_self: true, ordered: false }]
    states: { idle: {}, swing: { transitions: [{ to: idle, exit_time: 0.5, blend: 0.1s }] } }
",
    ),
    (
        "fighter.actor.yaml",
        "{ tags: [fighter], charts: [fighter], brain: fighter, animator: fighter, interactor: { angle: 360 } }",
    ),
    (
        "bell.object.yaml",
        "{ hold: 0.1s, sides: [{ move: step_up, actions: [{ duration: 0.1s, do: [emit ring, noise] }] }] }",
    ),
];

/// Four seconds in which every system is busy. Gives the number of effects.
fn play_round(
    runtime: &mut Runtime,
    fighters: &[ActorId],
    effects: &mut Effects,
    started: &mut Vec<TaskId>,
) -> usize {
    let mut count = 0;
    for tick in 0..40 {
        for (index, &id) in fighters.iter().enumerate() {
            runtime
                .set_place(id, Place::new([index as f32 * 20.0 + (tick % 20) as f32 * 0.5, 0.0, 1.0], 0.0))
                .unwrap();
            match tick {
                1 | 3 | 12 => _ = runtime.send(id, Event::new("hit").with("damage", 2)).unwrap(),
                10 => _ = runtime.send(id, "rest").unwrap(),
                15 => runtime.set(id, "alert", "combat").unwrap(),
                21 => runtime.press(id, &()).unwrap(),
                28 => {
                    _ = runtime.request(id, Request::new("stunned").duration(Time::from_millis(300))).unwrap()
                }
                30 => runtime.set(id, "alert", "unaware").unwrap(),
                _ => {}
            }
        }
        started.drain(..).for_each(|task| _ = runtime.finish(task, Fields::new()));
        runtime.tick(Time::per_second(10), &(), effects);
        for effect in effects.drain() {
            count += 1;
            match effect.kind {
                EffectKind::TaskStarted(task) if task.name != "stand" => started.push(task.id),
                EffectKind::Warning(warning) => panic!("{warning}"),
                _ => {}
            }
        }
    }
    count
}

#[test]
fn a_warm_game_allocates_nothing() {
    keep_every_system_busy();
    turn_a_crowd_on_one_target_after_another();
}

fn turn_a_crowd_on_one_target_after_another() {
    let mut runtime =
        Runtime::new(Library::from_files([("dog.actor.yaml", "vars: { prey: { type: actor } }")]).unwrap());
    let dogs = Vec::from_iter((0..100).map(|_| runtime.spawn("dog").unwrap()));
    let mut turn_on = |targets: &[ActorId]| {
        for &target in targets {
            dogs.iter().for_each(|&dog| runtime.set(dog, "prey", target).unwrap());
        }
    };
    turn_on(&dogs[..20]);
    let region = Region::new(ALLOCATOR);
    turn_on(&dogs[20..]);
    assert_eq!((region.change().allocations, region.change().reallocations), (0, 0));
}

fn keep_every_system_busy() {
    let mut runtime = Runtime::new(Library::from_files(FILES).unwrap());
    let fighters: Vec<ActorId> = (0..8).map(|_| runtime.spawn("fighter").unwrap()).collect();
    for index in 0..8 {
        runtime.spawn(Spawn::empty().brain("watcher").at([index as f32 * 20.0, 0.0, 4.0])).unwrap();
        runtime.spawn(Spawn::empty().object("bell").at([index as f32 * 20.0 + 1.0, 0.0, 0.0])).unwrap();
    }
    let (mut effects, mut started) = (Effects::new(), Vec::new());
    for _ in 0..20 {
        play_round(&mut runtime, &fighters, &mut effects, &mut started);
    }

    let region = Region::new(ALLOCATOR);
    let effects: usize =
        (0..20).map(|_| play_round(&mut runtime, &fighters, &mut effects, &mut started)).sum();
    let change = region.change();
    assert!(effects > 10_000, "only {effects} effects");
    assert_eq!((change.allocations, change.reallocations), (0, 0));
}
