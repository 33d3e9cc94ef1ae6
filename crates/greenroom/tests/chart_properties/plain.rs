//! Charts so plain that most of their ticks take a shortcut. A traced runtime takes none, and the two must agree.

use std::fmt::Write;

use greenroom::{ActorId, EffectKind, Effects, Event, Machine, Runtime, Spawn, Time};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::Config;

use crate::dice::Dice;
use crate::{assert_same_but_for_traces, seeded, support};

const STATES: [&str; 9] = ["a", "a1", "a2", "a21", "a22", "b", "b1", "b2", "c"];
const EVENTS: [&str; 4] = ["x", "y", "z", "x.deep"];

fn actions(dice: &mut Dice) -> &'static str {
    let plain = ["[]", "n += 1", "n += 2", "m -= 1", "[m += 1, n += 1]", "n -= 1"];
    let rare = ["big += 2", "[n += 1, big += 1]", "seen += 1", "flag = not flag", "emit ping", "f += 1"];
    if dice.one_in(6) { dice.pick(&rare) } else { dice.pick(&plain) }
}

fn rule(dice: &mut Dice) -> String {
    let guards = ["n > 3", "m < 0", "not flag", "flag or n >= 9", "n != 2 and m <= 1", "n + m > 2", "f > 1"];
    let guard = if dice.one_in(3) { format!("if: {}, ", dice.pick(&guards)) } else { String::new() };
    if dice.one_in(10) {
        return format!("{{ {guard}do: m += 1 }}");
    }
    format!("{{ {guard}to: {}, do: {} }}", dice.pick(&STATES), actions(dice))
}

fn state(name: &str, dice: &mut Dice) -> String {
    let mut text = format!("{name}: {{ enter: {}, exit: {}, on: {{ ", actions(dice), actions(dice));
    for event in EVENTS {
        if dice.one_in(3) {
            write!(text, "{event}: {}, ", rule(dice)).unwrap();
        }
    }
    text += "}";
    if dice.one_in(3) {
        write!(text, ", after: {{ {}: {} }}", dice.pick(&["0.1s", "0.2s", "0.35s"]), rule(dice)).unwrap();
    }
    if dice.one_in(20) {
        write!(text, ", always: {{ if: seen == 2, to: {} }}", dice.pick(&STATES)).unwrap();
    }
    let inside = STATES.iter().filter(|inner| inner.len() == name.len() + 1 && inner.starts_with(name));
    let inside = Vec::from_iter(inside.map(|inner| state(inner, dice)));
    if !inside.is_empty() {
        write!(text, ", states: {{ {} }}", inside.join(", ")).unwrap();
    }
    text + " }"
}

fn chart(dice: &mut Dice) -> String {
    format!(
        "vars: {{ n: 0, m: 0, big: {}, seen: 0, f: 0.0, flag: false }}\n\
         events: {{ x: {{}}, y: {{ force: int }}, z: {{}} }}\nstates: {{ {} }}",
        i64::MAX - 4,
        ["a", "b", "c"].map(|name| state(name, dice)).join(", ")
    )
}

fn make_move(runtime: &mut Runtime, actor: ActorId, effects: &mut Effects, dice: &mut Dice) {
    let library = runtime.library();
    match dice.below(24) {
        0 => _ = runtime.send(actor, Event::new("y").with("force", 1)).unwrap(),
        1 => _ = runtime.send(actor, Event::new("z").expire(Time::from_millis(50))).unwrap(),
        2 => runtime.set(actor, "time_scale", dice.pick(&[0.5, 1.0, 2.0])).unwrap(),
        3 if runtime.resume(actor, "menu").is_err() => runtime.pause(actor, "menu").unwrap(),
        4..10 => {}
        _ => _ = runtime.send(actor, library.event(dice.pick(&EVENTS)).unwrap()).unwrap(),
    }
    if !dice.one_in(8) {
        runtime.tick(Time::from_millis(100), &(), effects);
    }
    if dice.one_in(2) {
        _ = runtime.resume(actor, "menu");
    }
}

/// The effects, and after each move the checksum and how many actors are awake.
fn play(
    charts: &[Vec<u8>],
    moves: &[Vec<u8>],
    set_up: impl Fn(&mut Runtime),
) -> (Effects, Vec<(u64, usize)>) {
    let texts = Vec::from_iter(charts.iter().map(|bytes| chart(&mut Dice::new(bytes))));
    let files =
        Vec::from_iter(["one.chart.yaml", "two.chart.yaml"].into_iter().zip(texts.iter().map(|it| &**it)));
    let (mut runtime, mut effects) = (Runtime::new(support::library(&files)), Effects::new());
    set_up(&mut runtime);
    let spawn =
        ["one", "two"][..charts.len()].iter().fold(Spawn::empty(), |spawn, &chart| spawn.chart(chart));
    let actor = runtime.spawn(spawn).unwrap();
    let after_move = |bytes: &Vec<u8>| {
        make_move(&mut runtime, actor, &mut effects, &mut Dice::new(bytes));
        (runtime.checksum(), runtime.awake_count())
    };
    let states = moves.iter().map(after_move).collect();
    (effects, states)
}

/// All that a game can read of it, without making it take the general path.
fn read(machine: &Machine) -> String {
    let (is_in, counts) =
        (STATES.map(|state| machine.is_in(state)), ["n", "m", "f", "z"].map(|var| machine.get::<i64>(var)));
    format!(
        "{:?} {is_in:?} {counts:?} {:?} {}",
        machine.active_states(),
        machine.is_in("d"),
        machine.has_finished()
    )
}

/// The effects, checksums and readings of a machine that runs alone, and is now and then saved or rolled back.
fn play_alone(bytes: &[u8], moves: &[Vec<u8>], is_traced: bool) -> (Effects, Vec<u64>, Vec<String>) {
    let library = support::library(&[("one.chart.yaml", &chart(&mut Dice::new(bytes)))]);
    let (mut machine, mut effects) = (Machine::new(library.clone(), "one").unwrap(), Effects::new());
    machine.set_tracing(is_traced);
    let (mut snapshot, mut checksums, mut readings) = (machine.snapshot(), Vec::new(), Vec::new());
    for mut dice in moves.iter().map(|bytes| Dice::new(bytes)) {
        if !dice.one_in(4) {
            assert!(machine.send(library.event(dice.pick(&EVENTS)).unwrap()).unwrap());
        }
        match dice.below(40) {
            0 => _ = machine.send(Event::new("y").with("force", 1)).unwrap(),
            1 => _ = machine.send("z").unwrap(),
            2 => machine.set("n", 0).unwrap(),
            3 => assert_eq!(machine.load(&machine.save()).unwrap(), []),
            4 => snapshot = machine.snapshot(),
            5 => machine.restore(&snapshot),
            6 => checksums.push(machine.checksum()),
            7 if dice.one_in(4) => machine.set("time_scale", 0.5).unwrap(),
            8 => machine = machine.clone(),
            9..14 => readings.push(read(&machine)),
            _ => {}
        }
        machine.tick(Time::from_millis(dice.pick(&[100, 100, 30, 0])), &mut effects);
    }
    checksums.push(machine.checksum());
    machine.shutdown(&mut effects);
    (effects, checksums, readings)
}

proptest! {
    #![proptest_config(Config { cases: 200, ..seeded() })]

    #[test]
    fn shortcuts_change_nothing_for_a_machine_that_runs_alone(chart in vec(any::<u8>(), 250), moves in vec(vec(any::<u8>(), 5), 0..120)) {
        let [traced, quick] = [true, false].map(|is_traced| play_alone(&chart, &moves, is_traced));
        assert_same_but_for_traces(&traced.0, &quick.0);
        prop_assert_eq!((traced.1, traced.2), (quick.1, quick.2));
    }

    #[test]
    fn shortcuts_change_no_effect_and_no_checksum(
        charts in vec(vec(any::<u8>(), 250), 1..=2),
        moves in vec(vec(any::<u8>(), 4), 0..120),
    ) {
        let (traced, quick) = (play(&charts, &moves, |it| it.set_tracing(true)), play(&charts, &moves, |_| {}));
        assert_same_but_for_traces(&traced.0, &quick.0);
        prop_assert_eq!(&traced.1, &quick.1);

        let quiet = play(&charts, &moves, |it| it.set_state_effects(false));
        let others = quick.0.iter().filter(|it| !matches!(it.kind, EffectKind::Entered { .. } | EffectKind::Exited { .. }));
        prop_assert_eq!(Vec::from_iter(&quiet.0), Vec::from_iter(others));
        prop_assert_eq!(quiet.1, quick.1);
    }
}
