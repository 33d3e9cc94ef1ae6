//! Which rule an event gets, and the order of a tick.

use greenroom::Event;
use greenroom::Verdict::{Deferred, Ignored, Queued, Skipped, Taken};

use crate::rig::Rig;

#[test]
fn events_are_taken_oldest_first_and_handlers_do_not_end_the_tick() {
    let mut rig = Rig::new("states: { a: { on: { x: { do: emit x }, y: { do: emit y } } } }");
    assert_eq!(rig.step("y x y"), "y x y");
}

#[test]
fn the_first_enabled_rule_in_file_order_is_the_only_one_that_runs() {
    let mut rig = Rig::new(
        "
vars: { n: 0 }
states:
  a:
    on:
      go:
        - { if: n > 1, do: emit first }
        - { if: n > 0, do: emit second }
        - b
  b: {}",
    );
    for (n, expected) in [(2, "first"), (1, "second"), (0, "-a +b")] {
        rig.set("n", n);
        assert_eq!(rig.step("go"), expected);
    }
}

#[test]
fn an_event_bubbles_outwards_to_the_innermost_enabled_rule() {
    let mut rig = Rig::new(
        "
vars: { n: 0 }
on: { go: { do: emit root } }
states:
  outer:
    on: { go: { if: n > 0, do: emit outer } }
    states:
      inner: { on: { go: { if: n > 1, do: emit inner } } }",
    );
    for (n, expected) in [(2, "inner"), (1, "outer"), (0, "root")] {
        rig.set("n", n);
        assert_eq!(rig.step("go"), expected);
    }
}

#[test]
fn an_event_with_no_rule_is_ignored_for_good_and_the_trace_says_why() {
    let mut rig = Rig::new(
        "
vars: { ready: false }
states:
  a: { on: { go: b, ping: { if: ready, to: b } } }
  b: { on: { ping: { do: emit ping } } }",
    );
    rig.send_all("ping go");
    assert_eq!(rig.ticks(3), "1: -a +b");
    assert_eq!(rig.verdicts("ping"), [Queued, Skipped, Ignored]);
    let skipped = rig.traces("ping").nth(1).unwrap();
    assert!(skipped.reason.contains("ready"), "{skipped}");
    assert_eq!(skipped.location.unwrap().line, 4);
}

#[test]
fn a_deferred_event_waits_through_each_state_that_defers_it() {
    let mut rig = Rig::new(
        "
states:
  a: { defer: [ping], on: { go: b } }
  b: { defer: [ping], on: { go: c } }
  c: { on: { ping: { do: emit ping } } }",
    );
    rig.send_all("ping go go");
    assert_eq!(rig.ticks(5), "1: -a +b; 2: -b +c; 3: ping");
    assert_eq!(rig.verdicts("ping"), [Queued, Deferred, Deferred, Taken]);
}

#[test]
fn deferral_beats_a_rule_of_the_same_state() {
    let mut rig = Rig::new(
        "
states:
  a: { defer: [ping], on: { ping: { do: emit early }, go: b } }
  b: { on: { ping: { do: emit late } } }",
    );
    rig.send_all("ping go");
    assert_eq!(rig.ticks(3), "1: -a +b; 2: late");
}

#[test]
fn deferral_beats_a_rule_of_an_outer_state() {
    let mut rig = Rig::new(
        "{ on: { ping: { do: emit ping } }, states: { a: { defer: [ping], on: { go: b } }, b: {} } }",
    );
    rig.send_all("ping go");
    assert_eq!(rig.ticks(3), "1: -a +b; 2: ping");
}

#[test]
fn only_an_enabled_rule_of_a_deeper_state_beats_a_deferral() {
    let mut rig = Rig::new(
        "
vars: { ready: true }
states:
  outer:
    defer: [ping]
    on: { go: away }
    states:
      inner: { on: { ping: { if: ready, do: emit inner } } }
  away: { on: { ping: { do: emit away } } }",
    );
    assert_eq!(rig.step("ping"), "inner");
    rig.set("ready", false);
    rig.send_all("ping go");
    assert_eq!(rig.ticks(3), "1: -inner -outer +away; 2: away");
}

const BUSY: &str = "
vars: { eager: false, leaving: false }
parallel: true
tick: emit root
states:
  steady:
    machines: [sub]
    after: { 0.1s: { do: emit timeout } }
    tick: emit outer
    states:
      inner: { tick: emit inner }
  moving:
    states:
      a:
        on: { go: b, ping: { do: emit event } }
        always: [{ if: leaving, to: b }, { if: eager, do: emit always }]
      b: { on: { ping: { do: emit later } } }";

fn busy() -> Rig {
    Rig::with(BUSY, &[("sub", "states: { s: { tick: emit sub } }")])
}

#[test]
fn a_tick_runs_events_always_tick_actions_submachines_and_timeouts() {
    let mut rig = busy();
    rig.set("eager", true);
    assert_eq!(rig.step("ping"), "event always root outer inner sub timeout");
}

#[test]
fn a_transition_ends_the_tick_and_leaves_the_queue_to_the_new_state() {
    let mut rig = busy();
    assert_eq!(rig.step("ping go ping"), "event -a +b");
    assert_eq!(rig.tick(), "later root outer inner sub timeout");
}

#[test]
fn an_always_rule_is_the_ticks_transition() {
    let mut rig = busy();
    rig.set("leaving", true);
    assert_eq!(rig.step("ping"), "event -a +b");
}

#[test]
fn always_rules_take_one_step_a_tick_and_give_way_to_events() {
    let mut rig =
        Rig::new("states: { a: { always: d, on: { go: b } }, b: { always: c }, c: { always: d }, d: {} }");
    assert_eq!(rig.opening, "+a");
    rig.send("go");
    assert_eq!(rig.ticks(5), "1: -a +b; 2: -b +c; 3: -c +d");
}

#[test]
fn after_a_transition_come_the_raised_then_the_deferred_then_the_rest() {
    let mut rig = Rig::new(
        "
states:
  a: { defer: [old, older], exit: raise first, on: { go: { to: b, do: raise second } } }
  b:
    enter: raise third
    on:
      first: { do: emit first }
      second: { do: emit second }
      third: { do: emit third }
      older: { do: emit older }
      old: { do: emit old }
      rest: { do: emit rest }",
    );
    rig.step("older");
    rig.step("old go rest");
    assert_eq!(rig.tick(), "first second third older old rest");
}

#[test]
fn a_timeout_and_an_always_rule_bring_back_deferred_events_too() {
    for exit in ["after: { 0.1s: b }", "always: b"] {
        let mut rig = Rig::new(&format!(
            "
states:
  a: {{ defer: [old], {exit} }}
  b: {{ enter: raise new, on: {{ old: {{ do: emit old }}, new: {{ do: emit new }}, rest: {{ do: emit rest }} }} }}"
        ));
        assert_eq!(rig.step("old"), "-a +b");
        assert_eq!(rig.step("rest"), "new old rest");
    }
}

#[test]
fn raised_events_keep_their_order_and_their_lead_across_transitions() {
    let mut rig = Rig::new(
        "
states:
  a: { defer: [old], on: { go: { do: [raise move, raise first] }, move: b } }
  b:
    enter: raise second
    on: { first: { do: emit first }, second: { do: emit second }, old: { do: emit old } }",
    );
    rig.send_all("old go");
    assert_eq!(rig.ticks(4), "2: -a +b; 3: first second old");
}

#[test]
fn a_rule_takes_its_events_whole_family() {
    let mut rig = Rig::new(
        "
states:
  a:
    on:
      hit.ice: { do: emit ice }
      hit: { do: emit hit }
      '*': { do: emit other }",
    );
    assert_eq!(
        rig.step("hit hit.fire hit.fire.big hit.ice.big hitch miss.hit"),
        "hit hit hit ice other other"
    );
}

#[test]
fn file_order_counts_for_more_than_a_closer_name() {
    let mut rig =
        Rig::new("states: { a: { on: { hit: { do: emit wide }, hit.fire: { do: emit narrow } } } }");
    assert_eq!(rig.step("hit.fire"), "wide");
}

#[test]
fn deferral_matches_as_rules_do() {
    let chart = |defer| {
        format!(
            "
events: {{ hit: {{ n: int }}, hitch: {{ n: int }} }}
states:
  a: {{ defer: ['{defer}'], after: {{ 0.1s: b }} }}
  b: {{ on: {{ '*': {{ do: emit got n=event.n }} }} }}"
        )
    };
    for (defer, expected) in [("hit", "got(1) got(2)"), ("hit.fire", "got(2)"), ("*", "got(1) got(2) got(3)")]
    {
        let mut rig = Rig::new(&chart(defer));
        for (n, name) in (1..).zip(["hit", "hit.fire", "hitch"]) {
            rig.send(Event::new(name).with("n", n));
        }
        rig.tick();
        assert_eq!(rig.tick(), expected);
    }
}

#[test]
fn a_faulty_guard_is_reported_once_with_or_without_tracing() {
    let mut rig = Rig::new("{ vars: { n: 0 }, states: { a: { on: { go: { if: 1 / n > 5, to: a } } } } }");
    assert_eq!(rig.step("go"), "warning");
}
