//! Asking from a game's own code.

use std::path::Path;

use greenroom::scenario::{Line, LineKind, Peer, Scenario, Session};
use greenroom::{ActorId, EffectKind, Effects, Library, Machine, Question, Runtime, Spawn, Time, Verdict};

use crate::support::{library, play};

const DOOR: &str = "\
vars: { locked: true }
states:
  closed: { on: { push: { if: not locked, to: open } } }
  open: { on: { pull: closed } }
";

fn doors() -> (Runtime, [ActorId; 2]) {
    let mut runtime = Runtime::new(library(&[("door.chart.yaml", DOOR)]));
    let ids = ["front", "back"].map(|name| runtime.spawn(Spawn::empty().chart("door").name(name)).unwrap());
    (runtime, ids)
}

fn push(runtime: &mut Runtime, door: ActorId) -> Effects {
    let mut effects = Effects::new();
    runtime.send(door, "push").unwrap();
    runtime.tick(Time::per_second(10), &(), &mut effects);
    effects
}

fn ask(runtime: &Runtime, question: &str) -> String {
    runtime.why(question, &()).unwrap().to_string()
}

#[test]
fn an_answer_is_structured() {
    let (mut runtime, [front, _]) = doors();
    runtime.set_tracing(true);
    push(&mut runtime, front);
    let answer = runtime.why(Question::about(front, "push"), &()).unwrap();
    assert_eq!(
        (&*answer.headline, answer.tick, answer.time),
        ("front ignored `push`", 1, Time::from_millis(100))
    );
    let reason = &answer.reasons[1];
    assert_eq!((reason.tick, &*reason.subject, reason.verdict), (Some(1), "closed → open", Verdict::Skipped));
    assert_eq!(reason.text, "`not locked` is false, as locked is true");
    assert_eq!(reason.location.unwrap().to_string(), "door.chart.yaml:3:25");
}

#[test]
fn with_tracing_off_the_present_is_still_explained() {
    let (mut runtime, [front, _]) = doors();
    push(&mut runtime, front);
    assert_eq!(
        ask(&runtime, "front open"),
        "front is not in `open`, but in `closed`
  now  closed → open waiting: it needs `push`, and `not locked` is false, as locked is true (door.chart.yaml:3)
  now  the past missing: tracing is off"
    );
}

#[test]
fn a_machine_is_asked_without_naming_it() {
    let mut door = Machine::new(library(&[("door.chart.yaml", DOOR)]), "door").unwrap();
    door.set_tracing(true);
    door.set("locked", false).unwrap();
    door.send("push").unwrap();
    door.tick(Time::SECOND, &mut Effects::new());
    let reason = door.why("open").unwrap().reasons.remove(0).to_string();
    assert_eq!(
        reason,
        "closed → open taken: `push` came, and `not locked` is true, as locked is false (door.chart.yaml:3)"
    );
    assert!(door.why("opne").unwrap_err().to_string().ends_with("did you mean `open`?"));
}

#[test]
fn a_runtime_answers_for_an_earlier_tick_from_its_history() {
    let (mut runtime, [front, _]) = doors();
    runtime.set_tracing(true);
    push(&mut runtime, front);
    runtime.set(front, "locked", false).unwrap();
    runtime.tick(Time::per_second(10), &(), &mut Effects::new());
    push(&mut runtime, front);
    assert_eq!(runtime.why("front push", &()).unwrap().headline, "front took `push`");
    assert_eq!(runtime.why("front push at=1", &()).unwrap().headline, "as of tick 1, front ignored `push`");
    assert_eq!(
        ask(&runtime, "front open at=0.1s"),
        "this is the last that was decided by 0.1s
  tick 1  closed → open skipped: `not locked` is false, as locked is true (door.chart.yaml:3)"
    );
}

#[test]
fn the_history_is_bounded_and_says_what_it_dropped() {
    let (mut runtime, [front, back]) = doors();
    runtime.set_tracing(true);
    runtime.set_history_limit(100);
    push(&mut runtime, front);
    // Each push is queued, skipped and ignored.
    (0..99).for_each(|_| _ = push(&mut runtime, back));
    let answer = runtime.why("front push", &()).unwrap();
    assert_eq!((&*answer.headline, answer.dropped), ("front has not been sent `push` since tick 67", 200));
    assert!(answer.to_string().ends_with("older decisions that are no longer kept: 200"));
    assert_eq!(runtime.why("back push", &()).unwrap().headline, "back ignored `push`");
}

#[test]
fn a_guard_that_fails_on_every_tick_pushes_out_nothing_else() {
    let chart = "states: { a: { on: { push: { do: emit rattle } }, always: { if: time_in_state > 99, to: b } }, b: {} }";
    let mut runtime = Runtime::new(library(&[("door.chart.yaml", chart)]));
    let door = runtime.spawn("door").unwrap();
    runtime.set_tracing(true);
    runtime.set_history_limit(10);
    push(&mut runtime, door);
    (0..100).for_each(|_| runtime.tick(Time::per_second(10), &(), &mut Effects::new()));
    let answer = runtime.why(Question::about(door, "push"), &()).unwrap();
    assert_eq!((answer.reasons[1].verdict, answer.dropped), (Verdict::Taken, 0));
    assert_eq!(runtime.why(Question::about(door, "b").at_tick(2), &()).unwrap().dropped, 91);
}

#[test]
fn a_question_at_a_time_is_about_the_last_tick_that_had_ended() {
    let chart = "states: { a: { after: { 0.3s: b } }, b: {} }";
    let mut runtime = Runtime::new(library(&[("door.chart.yaml", chart)]));
    runtime.set_tracing(true);
    let door = runtime.spawn("door").unwrap();
    (0..5).for_each(|_| runtime.tick(Time::per_second(10), &(), &mut Effects::new()));
    let ask = |millis| {
        runtime.why(Question::about(door, "b").at_time(Time::from_millis(millis)), &()).unwrap().to_string()
    };
    assert_eq!(ask(299), "nothing about that is on record by 0.299s");
    assert!(ask(300).contains("tick 3  a → b taken"), "{}", ask(300));
}

#[test]
fn tracing_can_be_limited_to_some_actors() {
    let (mut runtime, [front, back]) = doors();
    runtime.set_tracing(true);
    runtime.trace_only(Some(&[front]));
    let traces =
        |effects: Effects| effects.iter().filter(|it| matches!(it.kind, EffectKind::Traced(_))).count();
    assert_eq!([front, back].map(|door| traces(push(&mut runtime, door))), [3, 0]);
    assert!(ask(&runtime, "back push").ends_with("tracing is off"));
}

#[test]
fn a_restore_forgets_the_ticks_that_it_undid() {
    let (mut runtime, [front, _]) = doors();
    runtime.set_tracing(true);
    let snapshot = runtime.snapshot();
    push(&mut runtime, front);
    runtime.restore(&snapshot);
    runtime.tick(Time::per_second(10), &(), &mut Effects::new());
    assert_eq!(runtime.why("front push", &()).unwrap().headline, "front has not been sent `push`");
}

#[test]
fn nonsense_is_an_error_and_never_a_panic() {
    let (runtime, _) = doors();
    let words =
        ["front", "use", "sees", "focus", "state", "brain", "experience", "at", "=", "\"", "é'", "#9", "not"];
    for (a, b, c) in words.iter().flat_map(|a| words.iter().flat_map(move |b| words.map(|c| (a, b, c)))) {
        if let Ok(answer) = runtime.why(&format!("{a} {b} {c}"), &()) {
            assert!(!answer.headline.is_empty());
        }
    }
    assert_eq!(runtime.why("", &()).unwrap_err().to_string(), "there is no living actor named ``");
}

/// Every question that makes sense for these actors, and many that do not.
fn ask_everything(session: &Session, peer: Peer) -> usize {
    let runtime = session.network().map_or(session.runtime(), |network| network.runtime(peer));
    let names = Vec::from_iter(runtime.actors().filter_map(|id| runtime.name_of(id)));
    let mut questions = vec!["experience".to_owned()];
    for name in &names {
        questions.extend(
            ["", "use", "focus", "hears", "combat", "open", "push", "swing"].map(|it| format!("{name} {it}")),
        );
        questions.extend(names.iter().map(|other| format!("{name} {other}")));
    }
    questions.iter().filter(|question| session.why(peer, *question).is_ok()).count()
}

#[test]
fn asking_at_every_step_changes_nothing_in_any_system() {
    for system in ["charts", "brains", "interaction", "animators", "experiences", "network"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/examples").join(system);
        let library = Library::load(&folder).unwrap();
        let paths = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        let path = paths.filter(|path| path.to_string_lossy().ends_with(".scenario.yaml")).min().unwrap();
        let (scenario, text) =
            (Scenario::load(&path, &library).unwrap(), std::fs::read_to_string(&path).unwrap());
        let steps =
            text.lines().skip_while(|line| *line != "steps:").filter_map(|line| line.strip_prefix("  - "));
        let run = |is_asking: bool| -> Vec<Line> {
            let mut session = scenario.start();
            for step in steps.clone() {
                session.command(step.split(" #").next().unwrap()).unwrap();
                let peers = session.network().map_or(vec![Peer::Server], |network| network.peers().collect());
                peers
                    .into_iter()
                    .filter(|_| is_asking)
                    .for_each(|peer| assert!(ask_everything(&session, peer) > 0));
            }
            session.take_timeline()
        };
        let timeline = run(false);
        assert!(timeline.iter().any(|line| line.kind == LineKind::Passed));
        assert_eq!(run(true), timeline, "{system}");
    }
}

#[test]
fn a_quantifier_reads_senses_and_windows() {
    let animator = "
clips: { slash: { length: 1s, windows: { hit: [0s, 0.5s] } } }
layers: [{ name: body, states: { slash: { clip: slash } } }]
";
    let scenario = r#"
actors:
  near: { brain: guard, animator: guard, tags: [guard], at: [0, 0, 0] }
  far: { brain: guard, tags: [guard], at: [50, 0, 0] }
  ann: { tags: [player], at: [0, 0, -3] }
steps:
  - tick 5
  - expect count(guard, it.sees(ann)) == 1 and not all(guard, it.suspicion(ann) > 0)
  - expect count(guard, it.window(hit)) == 1
  - wait 0.5s
  - expect not any(guard, it.window(hit))
"#;
    play(&[("guard.brain.yaml", "senses: {}"), ("guard.animator.yaml", animator)], scenario);
}

#[test]
fn a_load_starts_the_history_afresh_and_a_reload_keeps_it() {
    let (mut runtime, [front, _]) = doors();
    runtime.set_tracing(true);
    push(&mut runtime, front);
    runtime.reload(library(&[("door.chart.yaml", DOOR)]));
    assert_eq!(runtime.why("front push", &()).unwrap().headline, "front ignored `push`");
    runtime.load(&runtime.save()).unwrap();
    assert_eq!(
        runtime.why("front push", &()).unwrap().headline,
        "front has not been sent `push` since tick 1"
    );
}

#[test]
fn the_history_is_no_part_of_a_save() {
    let saves = [false, true].map(|is_tracing| {
        let (mut runtime, [front, _]) = doors();
        runtime.set_tracing(is_tracing);
        push(&mut runtime, front);
        ask(&runtime, "front");
        runtime.save().to_bytes()
    });
    assert_eq!(saves[0], saves[1]);
}

#[test]
fn a_recording_of_an_untraced_game_answers_for_any_tick() {
    let files = library(&[("door.chart.yaml", DOOR)]);
    let mut runtime = Runtime::new(files.clone());
    let recorder = runtime.record().unwrap();
    let door = runtime.spawn(Spawn::empty().chart("door").name("front")).unwrap();
    push(&mut runtime, door);
    push(&mut runtime, door);
    runtime.set(door, "locked", false).unwrap();
    push(&mut runtime, door);
    let mut session = Scenario::parse("bug.scenario.yaml", &recorder.text(), &files).unwrap().start();
    session.run_steps().unwrap();
    assert_eq!(session.why(Peer::Server, "front open").unwrap().headline, "front is in `open`");
    let earlier = session.why(Peer::Server, "front open at=1").unwrap();
    assert_eq!(earlier.headline, "as of tick 1, front is not in `open`, but in `closed`");
    assert_eq!(earlier.reasons[0].text, "`not locked` is false, as locked is true");
}

#[test]
fn an_experience_in_a_mod_says_whether_it_is_mounted_and_in_time() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/manor");
    let library = Library::load(folder).unwrap();
    let mut session = Scenario::parse("a.scenario.yaml", "rate: 10", &library).unwrap().start();
    let mut after = |command| {
        session.command(command).unwrap();
        session.why(Peer::Server, "experience mod.fog").unwrap().reasons.remove(0).text
    };
    assert_eq!(after("experience mode.heist"), "its mod is not mounted");
    assert_eq!(
        after("mount fog"),
        "it extends `mode.heist`, but it came after the chain was worked out, and joins the next"
    );
}
