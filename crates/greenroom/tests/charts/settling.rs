//! `pace: settle`, against the same charts at `pace: tick`.

use crate::rig::Rig;

fn settling(chart: &str) -> Rig {
    Rig::new(&format!("pace: settle\n{chart}"))
}

const CHAIN: &str = "
states:
  idle: { on: { go: job }, after: { 0.5s: job } }
  job:
    done: rest
    states:
      a: { enter: raise next, on: { next: b } }
      b: { always: c }
      c: { final: true }
  rest: { on: { ping: { do: emit ping } } }";
const SETTLED: &str = "-idle +job +a -a +b -b +c -c -job +rest";

#[test]
fn an_event_is_followed_by_all_it_sets_off_and_then_the_next_is_taken() {
    assert_eq!(settling(CHAIN).step("go ping"), format!("{SETTLED} ping"));
}

#[test]
fn at_the_default_pace_raised_and_done_events_wait_for_the_next_tick() {
    let mut rig = Rig::new(CHAIN);
    rig.send("go");
    assert_eq!(rig.ticks(5), "1: -idle +job +a; 2: -a +b; 3: -b +c; 4: -c -job +rest");
}

#[test]
fn at_the_default_pace_a_handler_that_raises_its_own_event_runs_once_a_tick() {
    let mut rig =
        Rig::new("states: { a: { enter: raise ping, on: { ping: { do: [emit ping, raise ping] } } } }");
    assert_eq!(rig.ticks(3), "1: ping; 2: ping; 3: ping");
}

#[test]
fn a_chart_settles_when_it_starts() {
    assert_eq!(settling(&format!("initial: job{CHAIN}")).opening, "+job +a -a +b -b +c -c -job +rest");
}

#[test]
fn a_chart_settles_after_a_timeout() {
    assert_eq!(settling(CHAIN).ticks(9), format!("5: {SETTLED}"));
}

#[test]
fn always_rules_come_before_raised_events() {
    let mut rig = settling(
        "
states:
  a: { on: { go: { to: b, do: [raise x, raise y] } } }
  b: { always: c, on: { x: wrong } }
  c: { on: { x: { do: [emit x, raise z] }, y: { do: emit y }, z: { do: emit z } } }
  wrong: {}",
    );
    assert_eq!(rig.step("go"), "-a +b -b +c x y z");
}

#[test]
fn a_handler_can_set_off_an_always_rule() {
    let mut rig = settling(
        "
vars: { n: 0 }
states:
  a: { on: { add: { do: n += 1 } }, always: { if: n == 2, to: b } }
  b: {}",
    );
    assert_eq!(rig.step("add add add"), "-a +b");
    assert_eq!(rig.int("n"), 2);
}

#[test]
fn deferred_events_come_back_within_the_tick_and_the_tick_runs_to_its_end() {
    let mut rig = settling(
        "
states:
  a: { defer: [old], on: { go: b } }
  b:
    enter: raise own
    tick: emit tick
    on: { old: { do: emit old }, own: { do: emit own }, new: { do: emit new } }",
    );
    assert_eq!(rig.step("old go new"), "-a +b own old new tick");
}

#[test]
fn a_via_holds_up_settling_and_arriving_ends_the_tick() {
    let mut rig = settling(
        "
states:
  a: { on: { go: { to: b, via: 0.2s } } }
  b: { always: c }
  c: { on: { ping: { do: emit ping } } }",
    );
    rig.send_all("go ping");
    assert_eq!(rig.ticks(9), "1: -a; 3: +b; 4: -b +c ping");
}

#[test]
fn a_chart_that_never_settles_is_stopped_and_its_loop_is_named() {
    let mut rig = settling(
        "
vars: { n: 0 }
states:
  idle: { on: { go: lobby } }
  lobby: { always: ping }
  ping: { always: { to: pong, do: n += 1 } }
  pong: { always: { to: ping, do: n += 1 } }",
    );
    assert!(rig.step("go").ends_with("warning runaway:main"));
    assert!((9_990..=10_001).contains(&rig.int("n")));
    let warning = &rig.warnings[0];
    assert!(["10000", "ping", "pong"].iter().all(|part| warning.contains(part)), "{warning}");
    assert!(!warning.contains("lobby"), "{warning}");
    assert!(!rig.send("go"));
    assert_eq!(rig.ticks(3), "");
    assert!(!rig.is_awake());
}

#[test]
fn every_kind_of_loop_is_caught() {
    for states in [
        "a: { always: a }",
        "a: { always: { do: emit x } }",
        "a: { enter: raise x, on: { x: { do: raise x } } }",
        "a: { after: { 0s: a } }",
        "a: { done: a, states: { end: { final: true } } }",
        "a: { enter: [raise x, raise y], defer: [x], on: { y: b } }, b: { on: { x: a } }",
    ] {
        let mut rig = settling(&format!("step_limit: 20\nstates: {{ {states} }}"));
        let log = rig.opening.clone() + &rig.ticks(2);
        assert!(log.contains("runaway:main"), "{states}");
    }
}

#[test]
fn the_step_limit_is_adjustable() {
    for (limit, is_stopped) in [(50, false), (49, true)] {
        let rig = settling(&format!(
            "step_limit: {limit}\nvars: {{ n: 0 }}\nstates: {{ a: {{ always: {{ if: n < 50, do: n += 1 }} }} }}"
        ));
        assert_eq!(rig.opening.contains("runaway"), is_stopped, "{limit}");
    }
}

#[test]
fn many_events_in_one_tick_are_not_a_runaway() {
    let mut rig = settling("step_limit: 4\nstates: { a: { on: { go: b } }, b: { always: a } }");
    assert!(!rig.step(&"go ".repeat(50)).contains("runaway"));
}

#[test]
fn a_runaway_cancels_its_tasks_and_spares_the_other_machines() {
    let main = "
pace: settle
step_limit: 1
states:
  top: { task: hum, exit: emit exit, states: { a: { on: { go: b } }, b: { always: b } } }";
    let mut rig = Rig::with(main, &[("other", "states: { s: { on: { go: { do: emit other } } } }")]);
    rig.start("other");
    assert!(rig.step("go").ends_with("warning cancel:hum runaway:main other"));
    assert_eq!(rig.stop("main"), "-b exit -top");
}
