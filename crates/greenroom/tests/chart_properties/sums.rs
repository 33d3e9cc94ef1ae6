//! Plain sums and tests are worked out at a glance, and all others by the evaluator. The two must agree.

use greenroom::{EffectKind, Effects, Machine, Time, Value};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::Config;

use crate::dice::Dice;
use crate::{seeded, support};

const INTS: [&str; 7] = ["n", "m", "big", "0", "1", "3", "(0 - 2)"];
const FLOATS: [&str; 7] = ["f", "g", "huge", "0.0", "0.5", "2", "n"];

fn sum(leaves: &[&str], depth: usize, dice: &mut Dice) -> String {
    if depth == 0 || dice.one_in(3) {
        return dice.pick(leaves).into();
    }
    let [left, right] = [(); 2].map(|()| sum(leaves, depth - 1, dice));
    format!("({left} {} {right})", dice.pick(&["+", "-", "*", "/", "%"]))
}

fn test(depth: usize, dice: &mut Dice) -> String {
    match dice.below(if depth == 0 { 4 } else { 7 }) {
        0 => dice
            .pick(&["flag", "true", r#"(mood == "calm")"#, r#"(mood != "sad")"#, "(flag == false)"])
            .into(),
        kind @ 1..4 => {
            let leaves = if kind == 1 { &FLOATS } else { &INTS };
            let [left, right] = [(); 2].map(|()| sum(leaves, 1, dice));
            format!("({left} {} {right})", dice.pick(&["==", "!=", "<", "<=", ">", ">="]))
        }
        4 => format!("(not {})", test(depth - 1, dice)),
        _ => format!("({} {} {})", test(depth - 1, dice), dice.pick(&["and", "or"]), test(depth - 1, dice)),
    }
}

/// An action, as it is and with a term that only the evaluator knows, which changes no value.
fn action(dice: &mut Dice) -> [String; 2] {
    let how = dice.pick(&["=", "+=", "-="]);
    let number =
        |var: &str, sum: String| [format!("{var} {how} {sum}"), format!("{var} {how} max({sum}, {sum})")];
    let tests = |test: String| [format!("time_in_state >= 0 and {test}"), test];
    let actions = match dice.below(4) {
        0 => number(dice.pick(&["n", "m", "big"]), sum(&INTS, 2, dice)),
        1 => number(dice.pick(&["f", "g", "huge"]), sum(&FLOATS, 2, dice)),
        2 => tests(test(2, dice)).map(|test| format!("flag = {test}")),
        _ => return tests(test(2, dice)).map(|test| format!("{{ if: '{test}', do: m += 1 }}")),
    };
    actions.map(|action| format!("{{ do: '{action}' }}"))
}

/// After each rule, the variables and the number of warnings.
fn play(rules: &[&String]) -> Vec<([Value; 7], usize)> {
    let on = Vec::from_iter(rules.iter().enumerate().map(|(index, rule)| format!("e{index}: {rule}")));
    let chart = format!(
        "vars: {{ n: 5, m: -3, big: {}, f: 1.5, g: -0.25, huge: 3.0e38, flag: false, mood: calm }}\n\
         states: {{ a: {{ on: {{ {} }} }} }}",
        i64::MAX - 1,
        on.join(", ")
    );
    let mut machine = Machine::new(support::library(&[("sums.chart.yaml", &chart)]), "sums").unwrap();
    Vec::from_iter((0..rules.len()).map(|index| {
        let mut effects = Effects::new();
        machine.send(format!("e{index}").as_str()).unwrap();
        machine.tick(Time::per_second(10), &mut effects);
        let [n, m, big] = ["n", "m", "big"].map(|var| Value::Int(machine.get(var).unwrap()));
        let [f, g, huge] = ["f", "g", "huge"].map(|var| Value::Float(machine.get(var).unwrap()));
        let warnings = effects.iter().filter(|effect| matches!(effect.kind, EffectKind::Warning(_))).count();
        ([n, m, big, f, g, huge, Value::Bool(machine.get("flag").unwrap())], warnings)
    }))
}

proptest! {
    #![proptest_config(Config { cases: 200, ..seeded() })]

    #[test]
    fn a_glance_gives_the_evaluators_values_and_warnings(actions in vec(vec(any::<u8>(), 60), 1..12)) {
        let actions = Vec::from_iter(actions.iter().map(|bytes| action(&mut Dice::new(bytes))));
        let [one, other] = [0, 1].map(|spelling| play(&Vec::from_iter(actions.iter().map(|it| &it[spelling]))));
        prop_assert_eq!(one, other, "{:#?}", actions);
    }
}
