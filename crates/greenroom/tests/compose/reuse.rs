//! Charts used as states, private variables, `extends`, and names with folders.

use greenroom::{
    ChartBuilder, Event, QueuePolicy, RuleBuilder as Rule, Runtime, Sources, StateBuilder as State, Time,
    Type,
};

use crate::support::{library, play, problems};

const SWING: (&str, &str) = (
    "swing.chart.yaml",
    "
params: { damage: { type: int }, windup: 0.2s }
vars: { dealt: 0, swings: { value: 0, private: true }, last: 0 }
events: { attack: { buffer: 0.3s } }
enter: [swings += 1, last = swings]
on: { feint: { if: in(raising), to: raising } }
states:
  raising: { after: { windup: striking } }
  striking: { enter: dealt += damage, after: { 0.1s: over } }
  over: { final: true }",
);

const COMBO: (&str, &str) = (
    "combo.chart.yaml",
    "
vars: { power: 5 }
states:
  idle: { on: { attack: first } }
  first: { chart: swing, with: { damage: 1 }, done: idle, on: { attack: { if: in(first.striking), to: second } } }
  second: { chart: swing, with: { damage: power * 2, windup: 0.5s }, done: idle }",
);

fn play_actor(files: &[(&str, &str)], actor: &str, steps: &str) {
    play(files, &format!("rate: 10\nactors: {{ a: {actor} }}\nsteps: [{steps}]"));
}

#[track_caller]
fn assert_one_error(files: &[(&str, &str)], parts: &[&str]) {
    let found = problems(files);
    assert!(found.len() == 1 && parts.iter().all(|part| found.to_string().contains(part)), "{found}");
}

#[test]
fn each_use_has_its_own_arguments_and_private_variables_and_ends_in_done() {
    assert!(problems(&[SWING, COMBO]).is_empty());
    play_actor(
        &[SWING, COMBO],
        "{ charts: combo }",
        "send a attack, tick 3, expect a.in(first.striking) and a.dealt == 1, tick 2, expect a.in(idle),
         send a attack, tick, expect a.last == 2, send a attack, tick 2,
         expect a.in(second.raising) and a.last == 1 and a.dealt == 2,
         tick 4, expect a.dealt == 2, tick, expect a.dealt == 12, tick 2, expect a.in(idle)",
    );
}

#[test]
fn a_rule_at_the_top_of_a_used_chart_stays_inside_the_use() {
    let steps = "send a attack, tick, send a feint, tick 2, expect a.in(first.raising) and a.last == 1";
    play_actor(&[SWING, COMBO], "{ charts: combo }", steps);
}

#[test]
fn uses_nest_and_in_means_the_states_of_the_same_use() {
    let lamp = "
params: { delay: 1.0 }
vars: { lit: 0 }
on: { count: { if: in(on), do: lit += 1 } }
states: { off: { after: { delay: on } }, on: {} }";
    let pair = "
params: { soon: 1.0 }
parallel: true
states: { left: { chart: lamp, with: { delay: soon } }, right: { chart: lamp, with: { delay: 9s } } }";
    let hall = "states: { pair: { chart: pair, with: { soon: 0.1s } } }";
    let files = [("lamp.chart.yaml", lamp), ("pair.chart.yaml", pair), ("hall.chart.yaml", hall)];
    play_actor(&files, "{ charts: hall }", "tick, send a count, tick, expect a.lit == 1");
}

#[test]
fn private_variables_of_two_definitions_do_not_meet() {
    let files = [
        ("x.chart.yaml", "vars: { n: { value: 1, private: true }, a: 0 }\nenter: a = n\nstates: { s: {} }"),
        (
            "y.chart.yaml",
            "vars: { n: { value: 2.5, private: true }, b: 0.0 }\nenter: b = n\nstates: { s: {} }",
        ),
    ];
    play_actor(&files, "{ charts: [x, y] }", "expect a.a == 1 and a.b == 2.5");
    assert_one_error(&[("z.actor.yaml", "vars: { n: { value: 1, private: true } }")], &["cannot be private"]);
}

#[test]
fn a_mistake_is_reported_once_in_the_file_that_holds_it() {
    let user = |state: &str| format!("states: {{ a: {state} }}");
    for (state, message) in [
        ("{ chart: swing }", "needs an argument for `damage`"),
        ("{ chart: swing, with: { damage: 1, windpu: 1s } }", "did you mean `windup`"),
        ("{ chart: swing, with: { damage: 1.5 } }", "E010"),
        ("{ chart: swnig, done: a }", "did you mean `swing`"),
        ("{ chart: user }", "a state of itself"),
    ] {
        assert_one_error(&[SWING, ("user.chart.yaml", &user(state))], &[message, "--> user.chart.yaml"]);
    }
    let broken = ("broken.chart.yaml", "\n\nstates: { b: { enter: power = 1 } }");
    let users = "vars: { power: 0 }\nstates: { a: { chart: broken, done: b }, b: { chart: broken } }";
    assert_one_error(&[broken, ("user.chart.yaml", users)], &["--> broken.chart.yaml:3:23"]);
    assert_one_error(&[broken, ("heir.chart.yaml", "extends: broken")], &["--> broken.chart.yaml:3:23"]);
}

#[test]
fn uses_that_multiply_are_refused() {
    let level = |level: usize| {
        let uses = (0..30).map(|index| format!("  s{index}: {{ chart: c{} }}\n", level + 1));
        let states = if level == 5 { "  leaf: {}".into() } else { uses.collect::<String>() };
        (format!("c{level}.chart.yaml"), format!("parallel: true\nstates:\n{states}"))
    };
    let errors = greenroom::Library::from_files((0..=5).map(level)).unwrap_err();
    assert!(errors.to_string().contains("E012"));
}

#[test]
fn a_chart_extends_another() {
    let base = "
vars: { speed: 3.0, half: 0.0, locked: true }
states:
  closed: { on: { push: { if: not locked, to: open }, kick: open, pick: open }, exit: half = speed / 2 }
  open: {}";
    let heir = "
extends: base
vars: { speed: 5 }
states:
  broken: {}
  closed: { on: { push: { to: broken }, kick: ~ } }";
    play_actor(
        &[("base.chart.yaml", base), ("heir.chart.yaml", heir)],
        "{ charts: heir }",
        "send a kick, tick, expect a.in(closed), send a push, tick, expect a.in(broken) and a.half == 2.5",
    );
}

#[test]
fn every_other_kind_extends_in_the_same_way() {
    let files = [
        ("x.chart.yaml", "states: { x: {} }"),
        ("y.chart.yaml", "states: { y: {} }"),
        ("base.brain.yaml", "initial: patrol\nvars: { b: 1, c: 1 }"),
        ("heir.brain.yaml", "extends: base\nvars: { c: 2 }"),
        ("base.object.yaml", "state: shut\npriority: 1"),
        ("heir.object.yaml", "extends: base\npriority: 2"),
        (
            "base.animator.yaml",
            "vars: { d: 4 }\nclips: { idle: { length: 1s } }\nlayers: [{ name: body, states: { idle: { clip: idle } } }]",
        ),
        (
            "heir.animator.yaml",
            "extends: base\nlayers: [{ name: body, states: { idle: { enter: d += 0 } } }]",
        ),
        ("base.actor.yaml", "charts: x\nbrain: base\nobject: heir\nanimator: heir"),
        ("heir.actor.yaml", "extends: base\ncharts: y\nbrain: heir"),
    ];
    let steps = "expect a.in(x) and a.in(y) and a.b + a.c + a.d == 7,
                 expect a.brain.state == \"patrol\" and a.object.state == \"shut\"";
    play_actor(&files, "{ from: heir }", steps);
}

#[test]
fn a_missing_base_and_a_circle_are_refused() {
    assert_one_error(&[("a.brain.yaml", "extends: b")], &["no brain named `b`"]);
    let circle = problems(&[("a.actor.yaml", "extends: b"), ("b.actor.yaml", "extends: a")]);
    assert!(circle.has_errors() && circle.to_string().contains("would extend itself"));
}

const GUARDS: [(&str, &str); 3] = [
    ("levels/cellar/guard.chart.yaml", "states: { below: {} }"),
    ("levels/roof/guard.chart.yaml", "states: { above: {} }"),
    ("levels/roof/sentry.actor.yaml", "charts: guard"),
];

#[test]
fn folders_tell_namesakes_apart() {
    play_actor(&GUARDS, "{ from: sentry }", "expect a.in(above)");
    play_actor(&GUARDS, "{ from: roof/sentry, charts: cellar/guard }", "expect a.in(above) and a.in(below)");
    play_actor(&GUARDS, "{}", "spawn b cellar/guard, expect b.in(below)");
    let mut runtime = Runtime::new(library(&GUARDS));
    let guard = runtime.spawn("levels/cellar/guard").unwrap();
    assert!(runtime.is_in(guard, "below").unwrap() && runtime.spawn("guard").is_err());

    let files = [&GUARDS[..], &[("boss.actor.yaml", "charts: guard")]].concat();
    assert_one_error(&files, &["several charts", "`cellar/guard` or `roof/guard`"]);
}

#[test]
fn spawn_and_of_look_in_their_own_folder_first() {
    let post = "vars: { n: 0, mate: { type: actor, of: guard } }\nenter: [spawn guard, n = mate.height]\nstates: { s: {} }";
    let files = [
        ("guard.chart.yaml", "states: { below: {} }"),
        ("roof/guard.chart.yaml", "vars: { height: 9 }\nenter: emit up\nstates: { above: {} }"),
        ("roof/post.chart.yaml", post),
    ];
    play_actor(&files, "{ charts: post }", "tick, expect emitted(\"up\") == 1");
}

#[test]
fn a_builder_writes_all_of_it() {
    let swing = ChartBuilder::new("swing")
        .typed_param("damage", Type::Int)
        .param("windup", 0.2)
        .private_var("hits", 0)
        .event("attack", [("power", Type::Int)])
        .buffer("attack", Time::from_millis(100))
        .event_defaults(&Event::new("feint").queue(QueuePolicy::KeepFirst))
        .state(State::new("raising").after_expr("windup", "over"))
        .state(State::final_state("over"));
    let choice = Rule::choose([Rule::to("slash").weight("3"), Rule::stay().cooldown_expr("1s * 2")]);
    let boss = ChartBuilder::new("boss")
        .state(State::new("idle").always(choice.never_repeat().cooldown(Time::SECOND)))
        .state(State::new("slash").chart("swing").with("damage", "2").done("idle"));
    let twin = ChartBuilder::new("twin").extends("boss");
    let library = Sources::new().chart(&swing).chart(&boss).chart(&twin).load().unwrap();
    assert!(library.warnings().is_empty());
    assert!(swing.to_yaml().contains("attack: { power: int, buffer: 0.1s }"));
    assert!(boss.to_yaml().contains("repeat: false"));
}
