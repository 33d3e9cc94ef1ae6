//! What may interrupt a transition.

use std::fmt::Write;

use greenroom::Library;

use crate::hero::Hero;
use crate::support::library;

/// Each `interrupt`, and the lists that it opens after `any`.
const MODES: [(&str, &[&str]); 5] = [
    ("none", &[]),
    ("current", &["current"]),
    ("next", &["next"]),
    ("current_then_next", &["current", "next"]),
    ("next_then_current", &["next", "current"]),
];

/// Two rivals in each list. Each has a trigger and a destination of its own name.
const RIVALS: [&str; 6] = ["any_high", "any_low", "current_high", "current_low", "next_high", "next_low"];

/// An animator in which `go` starts a transition from `current` to `next`. It stands between the rivals
/// of the list `holder`.
fn arena(holder: &str, settings: &str) -> Library {
    let list = |name: &str| {
        let running = if name == holder {
            format!("{{ to: next, if: go, blend: 9s, {settings} }},")
        } else {
            String::new()
        };
        let rival = |rank| format!("{{ to: {name}_{rank}, if: {name}_{rank}, blend: 9s }}");
        format!("[{}, {running} {}]", rival("high"), rival("low"))
    };
    let mut text =
        format!("triggers: [go, {}]\nlayers:\n  - any: {}\n    states:\n", RIVALS.join(", "), list("any"));
    for state in ["current", "next"] {
        writeln!(text, "      {state}: {{ transitions: {} }}", list(state)).unwrap();
    }
    for rival in RIVALS {
        writeln!(text, "      {rival}: {{}}").unwrap();
    }
    library(&[("hero.animator.yaml", &text)])
}

#[test]
fn every_mode_order_list_and_set_of_rivals_picks_the_right_one() {
    for (mode, lists) in MODES {
        for (holder, ordered) in [("any", true), ("any", false), ("current", true), ("current", false)] {
            let library = arena(holder, &format!("interrupt: {mode}, ordered: {ordered}"));
            let ranking: Vec<String> = (["any"].iter().chain(lists))
                .flat_map(|list| [format!("{list}_high"), format!("{list}_low")])
                .filter(|rival| !ordered || *rival != format!("{holder}_low"))
                .collect();
            for bits in 0..1 << RIVALS.len() {
                let set: Vec<&str> =
                    (0..).zip(RIVALS).filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, r)| r).collect();
                let winner = ranking.iter().find(|rival| set.contains(&rival.as_str()));
                let expected = winner.map_or("current > next".into(), |winner| format!("current * {winner}"));

                let mut hero = Hero::from_library(library.clone());
                hero.fire(&["go"]);
                assert_eq!(
                    hero.fire(&set),
                    expected,
                    "{mode}, ordered: {ordered}, in {holder}, with {set:?}"
                );
            }
        }
    }
}

#[test]
fn only_an_unordered_any_transition_with_to_self_interrupts_itself() {
    for (mode, _) in MODES {
        for holder in ["any", "current"] {
            for (ordered, to_self) in [(true, true), (true, false), (false, true), (false, false)] {
                let settings = format!("interrupt: {mode}, ordered: {ordered}, to_self: {to_self}");
                let mut hero = Hero::from_library(arena(holder, &settings));
                hero.fire(&["go"]);
                let restarts = holder == "any" && !ordered && to_self;
                let expected = if restarts { "current * next" } else { "current > next" };
                assert_eq!(hero.fire(&["go"]), expected, "{settings}, in {holder}");
            }
        }
    }
}

#[test]
fn the_new_transition_governs_further_interruptions() {
    let mut hero = Hero::from_library(arena("current", "interrupt: current_then_next, ordered: false"));
    hero.fire(&["go"]);
    assert_eq!(hero.fire(&["next_low"]), "current * next_low");
    assert_eq!(hero.fire(&["current_high"]), "current * next_low");
    assert_eq!(hero.fire(&["any_low"]), "current * any_low");
    assert_eq!(hero.fire(&["any_high"]), "current * any_high");
}

#[test]
fn a_transition_from_a_dropped_state_cuts_off_no_list() {
    let mut hero = Hero::new(
        "
triggers: [go, more, late]
layers:
  states:
    a: { transitions: [{ to: b, if: go, blend: 1s, interrupt: next }, { to: d, if: late, blend: 1s }] }
    b: { transitions: { to: c, if: more, blend: 1s, interrupt: current } }
    c: {}
    d: {}",
    );
    assert_eq!(["go", "more", "late"].map(|trigger| hero.fire(&[trigger])), ["a > b", "a * c", "a * d"]);
}

#[test]
fn only_any_interrupts_a_cross_fade() {
    let mut hero = Hero::from_library(arena("current", ""));
    hero.fade("next", 9000);
    assert_eq!(hero.fire(&["current_high", "next_high"]), "current > next");
    assert_eq!(hero.fire(&["any_low"]), "current * any_low");
}

#[test]
fn a_barred_transition_is_traced_with_the_reason() {
    let mut hero = Hero::from_library(arena("current", "interrupt: current"));
    hero.fire(&["go"]);
    hero.runtime.set_tracing(true);
    hero.fire(&["current_low", "next_high"]);
    let news = hero.news();
    for reason in [
        "hero: any_high skipped: `any_high` is false (hero.animator.yaml:3:",
        "hero: current_low refused: it ranks below the transition to `next`",
        "hero: next_high refused: the transition to `next` does not let this list interrupt it",
    ] {
        assert!(news.iter().any(|line| line.starts_with(reason)), "{reason} in {news:#?}");
    }
}
