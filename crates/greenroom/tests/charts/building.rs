//! Charts built in Rust.

use greenroom::{
    ActionBuilder as Action, ChartBuilder, Diagnostics, Event, RuleBuilder as Rule, Sources,
    StateBuilder as State, Type,
};

use crate::rig::{Rig, ms};
use crate::support::problems;

fn blank() -> ChartBuilder {
    ChartBuilder::new("main")
}

fn run(chart: &ChartBuilder) -> Rig {
    Rig::of(Sources::new().chart(chart).file("sub.chart.yaml", "states: { s: {} }").load().unwrap())
}

#[test]
fn a_built_chart_runs() {
    let closed = State::new("closed")
        .on("push", Rule::to("opening").when("event.force > needed").run("emit creak"))
        .on(
            "push",
            Rule::stay().run(Action::when_else("event.force > 0", ["emit rattle"], ["emit nothing"])),
        );
    let opening = State::new("opening").defer("pull").machine("sub").after(ms(200), "open").exit("emit exit");
    let open = State::new("open").enter("emit enter").on("pull", Rule::to("closed").via(ms(300)));
    let chart = blank().var("needed", 2).event("push", [("force", Type::Int)]).initial("closed");
    let mut rig = run(&chart.state(open).state(opening).state(closed));
    for force in [0, 1, 3] {
        rig.send(Event::new("push").with("force", force));
    }
    rig.send("pull");
    assert_eq!(
        rig.ticks(9),
        "1: nothing rattle -closed creak +opening +s; 3: -s exit -opening +open enter; 4: -open; 7: +closed"
    );
}

#[test]
fn a_built_statechart_runs() {
    let region = |name, from, to| State::new(name).state(State::new(from).on("go", to)).state(State::new(to));
    let both = State::new("both")
        .parallel()
        .state(region("left", "a", "b"))
        .state(region("right", "c", "d"))
        .state(State::deep_history("before"))
        .on("work", "working")
        .on("end", "over");
    let working = State::new("working").task("dig").with("depth", "1 + 1").done("before");
    let mut rig = run(&blank().settle().state(both).state(working).state(State::final_state("over")));
    assert_eq!(rig.step("go work"), "-c -a +b +d -d -right -b -left -both +working start:dig(2)");
    rig.finish("dig");
    assert_eq!(rig.tick(), "-working +both +left +b +right +d");
    assert!(rig.step("end").ends_with("finished:main"));
}

#[test]
fn rules_keep_the_order_they_were_added_in() {
    let state = State::new("a")
        .on("hit.fire", Rule::stay().when("false").run("emit first"))
        .on("hit", Rule::stay().run("emit second"))
        .on("hit.fire", Rule::stay().run("emit third"));
    assert_eq!(run(&blank().state(state)).step("hit.fire"), "second");
}

#[test]
fn any_name_survives() {
    for name in ["on", "true", "null", "1.5", "a: b", "# x", "[x]", "*x", "!x", "it's", "\"q\"", "двері"]
    {
        let mut rig = run(&blank().state(State::new("start").on("go", name)).state(State::new(name)));
        assert_eq!(rig.step("go"), format!("-start +{name}"));
    }
}

#[test]
fn mistakes_get_the_same_diagnostics_as_in_a_file() {
    let a = || State::new("a");
    let cases = [
        (blank(), "{}"),
        (
            blank().state(a().on("go", "bb")).state(State::new("b")),
            "states: { a: { on: { go: bb } }, b: {} }",
        ),
        (blank().state(a()).state(a()), "states: { a: {}, a: {} }"),
        (blank().state(a().enter("hp = 1")), "states: { a: { enter: hp = 1 } }"),
        (
            blank().var("n", 1).state(a().enter("n = true")),
            "{ vars: { n: 1 }, states: { a: { enter: n = true } } }",
        ),
        (
            blank().state(a().on("go", Rule::stay().via(ms(1000)))),
            "states: { a: { on: { go: { via: 1s } } } }",
        ),
        (
            blank().state(State::final_state("a").on("go", "a")),
            "states: { a: { final: true, on: { go: a } } }",
        ),
        (blank().state(a().machine("main")), "states: { a: { machines: [main] } }"),
        (blank().queue_limit(0).state(a()), "{ queue_limit: 0, states: { a: {} } }"),
        (blank().state(a()).state(State::new("b")), "states: { a: {}, b: {} }"),
        (blank().state(a().on("go", "a").on("go", "a")), "states: { a: { on: { go: [a, a] } } }"),
        (blank().state(a().enter("send lost")), "states: { a: { enter: send lost } }"),
    ];
    let summary = |diagnostics: Diagnostics| -> Vec<String> {
        diagnostics
            .iter()
            .map(|found| format!("{} {} {:?}", found.code(), found.message(), found.help()))
            .collect()
    };
    for (chart, text) in cases {
        let expected = summary(problems(&[("main.chart.yaml", text)]));
        assert!(!expected.is_empty(), "{text}");
        assert_eq!(summary(Sources::new().chart(&chart).check()), expected, "{text}");
    }
}

#[test]
fn a_diagnostic_points_into_the_builders_yaml() {
    let chart = blank().state(State::new("a").on("go", "nowhere"));
    let location = Sources::new().chart(&chart).load().unwrap_err()[0].location();
    assert!(chart.to_yaml().lines().nth(location.line as usize - 1).unwrap().contains("nowhere"));
}
