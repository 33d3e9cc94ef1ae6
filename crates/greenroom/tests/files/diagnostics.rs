//! What is refused, and how it is reported.

use greenroom::Library;

use crate::support::problems;
use crate::{CHART, SCENARIO, assert_one, check_chart, check_steps, underlined};

fn with_rule(rule: &str) -> greenroom::Diagnostics {
    check_chart(&format!(
        "vars: {{ hp: 1, speed: 0.5, grounded: true }}\nstates:\n  a:\n    on:\n      go:\n        {rule}\n"
    ))
}

#[test]
fn a_tag_is_refused_rather_than_dropped() {
    assert_one(&with_rule("if: !grounded && hp > 0"), "E003", "!grounded", "`not`");
    assert_one(&with_rule("{ if: !grounded, to: a }"), "E003", "!grounded", "`not`");
    assert_one(&with_rule("to: !!str a"), "E003", "!!str", "tag");
}

#[test]
fn anchors_and_aliases_are_refused() {
    assert_one(&check_chart("states:\n  a: &shared {}\n"), "E003", "&shared", "anchor");
    assert_one(&check_chart("states:\n  a: *shared\n"), "E003", "*shared", "alias");
}

#[test]
fn a_key_given_twice_is_refused_at_the_second() {
    let found = check_chart("states:\n  a: {}\n  a: {}\n");
    assert_one(&found, "E004", "a", "twice");
    assert_eq!(found[0].location().line, 3);
}

#[test]
fn a_second_document_is_refused() {
    assert_one(&check_chart("states: { a: {} }\n---\nstates: { b: {} }\n"), "E003", "---", "one definition");
}

#[test]
fn an_unknown_key_is_refused_in_every_kind_of_file() {
    for (path, text) in [
        (CHART, "states: { a: {} }"),
        ("a.brain.yaml", "initial: idle"),
        ("a.animator.yaml", "layers: [{ states: { a: {} } }]"),
        ("a.object.yaml", "sides: [{ actions: [{ duration: 1s }] }]"),
        ("a.experience.yaml", "base: true"),
        ("a.actor.yaml", "vars: {}"),
        (SCENARIO, "steps: [tick]"),
    ] {
        assert_one(&problems(&[(path, &format!("{text}\nzebra: 1\n"))]), "E005", "zebra", "its keys are");
    }
}

#[test]
fn an_empty_target_is_refused() {
    assert_one(&with_rule(""), "E006", "go", "empty");
    assert_one(&with_rule("to:"), "E006", "to", "empty");
    assert_one(&with_rule("to: []"), "E006", "[]", "empty");
    assert_one(&with_rule("to: ''"), "E006", "''", "empty");
}

#[test]
fn an_error_reads_as_rustc_writes_it() {
    let found = check_chart("states:\n  closed:\n    on: { push: opne }\n  open: {}\n");
    let expected = "\
error[E008]: there is no state named `opne`
 --> a.chart.yaml:3:17
  |
3 |     on: { push: opne }
  |                 ^^^^
  |
  = help: did you mean `open`?";
    assert_eq!(found.to_string(), expected);
}

#[test]
fn all_errors_of_all_files_come_at_once_in_reading_order() {
    let found = problems(&[
        (SCENARIO, "steps:\n  - tock\n  - wait 2\n"),
        ("c.actor.yaml", "charts: [nowhere]\n"),
        ("b.brain.yaml", "initial: [\n"),
        (CHART, "states:\n  a:\n    enter: hp = 1\n    on: { go: zzz }\n    colour: red\n"),
    ]);
    let summary: Vec<_> = found.iter().map(|it| (it.location().file.as_str(), it.code())).collect();
    let expected = [
        (CHART, "E008"),
        (CHART, "E008"),
        (CHART, "E005"),
        ("b.brain.yaml", "E002"),
        ("c.actor.yaml", "E008"),
        (SCENARIO, "E008"),
        (SCENARIO, "E007"),
    ];
    assert_eq!(summary, expected, "{found:?}");
}

#[test]
fn a_mistake_in_a_scenario_does_not_stop_a_game_from_loading() {
    assert!(Library::from_files([(CHART, "states: { a: {} }"), (SCENARIO, "steps: [tock]")]).is_ok());
}

#[test]
fn a_misspelt_key_gives_one_error() {
    assert_one(&check_chart("initial: a\nstats: { a: {} }"), "E005", "stats", "did you mean `states`?");
    let text = "var: { hp: 1 }\nstates: { a: { enter: hp += 1 } }";
    assert_one(&check_chart(text), "E005", "var", "did you mean `vars`?");
    assert_one(&with_rule("{ too: a, via: 1s }"), "E005", "too", "did you mean `to`?");
}

#[test]
fn a_wrong_declaration_is_not_blamed_again_at_each_use() {
    let using = |vars: &str| check_chart(&format!("vars: {vars}\nstates: {{ a: {{ enter: hp += 1 }} }}"));
    assert_one(&using("{ hp: { type: itn } }"), "E007", "itn", "did you mean `int`?");
    assert_one(&using("[hp]"), "E007", "[hp]", "a map");
    assert_one(&problems(&[(SCENARIO, "actors: [x]\nsteps: [pause x]")]), "E007", "[x]", "a map");
}

#[test]
fn a_broken_value_does_not_swallow_the_next_key() {
    let text = "states:\n  a: { on: { go: c } }\n  b: !odd x\n  c:\n";
    assert_one(&check_chart(text), "E003", "!odd", "tag");
}

#[test]
fn a_broken_file_is_not_blamed_again_in_those_that_use_it() {
    let files = [(CHART, "states: 'a"), ("x.actor.yaml", "charts: a")];
    let found = check_steps(&files, "x: { from: x }", "send x go \n expect x.in(a) and x.hp > 0");
    assert_eq!(found.len(), 1, "{found:?}");

    let object = "usable_if: user.has_key\nsides: [{ actions: [{ duration: 1s }] }]";
    let found = problems(&[("p.actor.yaml", "vars: { has_key: false\n"), ("door.object.yaml", object)]);
    assert_eq!(found.len(), 1, "{found:?}");
}

#[test]
fn a_comma_that_cuts_an_expression_short_is_named_once() {
    assert_one(&with_rule("{ do: hp = clamp(hp, 1, 2) }"), "E002", "hp = clamp(hp, 1", "quotes");
    assert_one(&with_rule("do: [hp = clamp(hp, 1, 2), emit x]"), "E002", "hp = clamp(hp, 1", "quotes");
    assert_one(&with_rule("{ do: emit a, emit b }"), "E005", "emit b", "as a list");
}

#[test]
fn the_underline_finds_a_word_in_quoted_and_folded_text() {
    for condition in [
        "'hp > 0 and sped > 0'",
        r#""\"a\" == \"b\" or sped > 0""#,
        ">\n          hp > 0 and\n          sped > 0",
    ] {
        assert_one(&with_rule(&format!("if: {condition}")), "E008", "sped", "did you mean `speed`?");
    }
}

#[test]
fn columns_count_characters() {
    let found = check_chart("states: { дверь: { on: { ход: нет } } }");
    assert_eq!((found[0].location().column, underlined(&found[0]).as_str()), (31, "нет"));
}

#[test]
fn habits_from_other_languages_get_the_right_spelling() {
    for (rule, text, says) in [
        ("if: grounded && hp > 0", "&", "`and`"),
        ("if: grounded || hp > 0", "|", "`or`"),
        ("if: grounded AND hp > 0", "AND", "`and`"),
        ("if: grounded and !grounded", "!", "`not`"),
        ("if: hp = 0", "=", "`==`"),
        ("if: hp ≥ 1", "≥", "`>=`"),
        ("if: 0 < hp < 5", "0 < hp <", "chained"),
        ("do: hp == 0", "hp", "to assign"),
        ("do: hp *= 2", "*", "`hp = …`"),
        ("do: hp = 1; emit x", ";", "list"),
    ] {
        assert_one(&with_rule(rule), "E009", text, says);
    }
    assert_one(&with_rule("do: { emit: creak }"), "E007", "{ emit: creak }", "remove it");
}

#[test]
fn a_bracket_that_is_never_closed_is_pointed_at() {
    let found = check_chart("states:\n  a: { enter: emit x\n  b: {}\n");
    assert!(found.to_string().contains("2 |   a: { enter: emit x"), "{found:?}");
}

#[test]
fn a_file_cannot_steer_the_terminal() {
    let found = check_chart("states: { a: {} }\n\"\\e[2J\": 1 # \u{202e}\n");
    assert!(found.has_errors() && !found.to_string().contains(['\u{1b}', '\u{202e}']));
}
