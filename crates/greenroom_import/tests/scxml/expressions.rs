//! Expressions mean what they mean in ECMAScript.

use crate::{assert_refused, import, start, try_import};

const DATA: &str = r#"<datamodel>
  <data id="seven" expr="7"/><data id="two" expr="2"/><data id="zero" expr="0"/><data id="yes" expr="true"/>
  <data id="word" expr="'calm'"/><data id="empty" expr="''"/><data id="self" expr="3"/><data id="$x">4</data>
  <data id="half" expr="seven / two"/><data id="unset"/></datamodel>"#;

/// The actions and the condition stand on line 5.
fn chart(actions: &str, condition: &str) -> String {
    let condition = condition.replace('&', "&amp;").replace('<', "&lt;");
    format!(
        r#"{DATA}
        <state id="no"><onentry>{actions}</onentry><transition cond="{condition}" target="yes"/></state>
        <state id="yes"><history id="past"/><state id="inner"/></state>"#
    )
}

fn holds_after(actions: &str, condition: &str) -> bool {
    start(&chart(actions, condition)).leaves() != ["no"]
}

#[track_caller]
fn assert_all(expected: bool, conditions: &[&str]) {
    for condition in conditions {
        assert_eq!(holds_after("", condition), expected, "{condition}");
    }
}

#[test]
fn division_keeps_the_fraction() {
    assert_all(
        true,
        &["seven / two === 3.5", "7 / 2 > 3", "half * 2 == seven", "(seven + 1) / (two * 8) == .5"],
    );
    assert!(holds_after(r#"<assign location="seven" expr="seven / 2"/>"#, "seven === 3.5"));
}

#[test]
fn numbers_and_strings_have_a_truth_value() {
    assert_all(true, &["seven", "!zero", "word", "!empty", "zero || word", "!!seven", "seven % two && yes"]);
    assert_all(false, &["zero", "empty", "seven && zero", "!word", "unset"]);
}

#[test]
fn precedence_and_grouping_survive() {
    assert_all(
        true,
        &["seven - (two - 1) == 6", "-seven % two == -1", "two * (two + 1) == 6", "two - -two == 4"],
    );
    assert_all(true, &["yes || yes && false", "two < seven == yes", "-(two + 1) == -3", "1e+1 == 10"]);
    assert_all(false, &["(yes || yes) && false", "!zero == false", "word !== 'calm'"]);
}

#[test]
fn some_math_functions_carry_over() {
    assert_all(
        true,
        &["Math.pow(two, 3) == 8", "Math.max(two, Math.abs(-seven)) == 7", "8 / Math.pow(two, 2) == 2"],
    );
}

#[test]
fn a_history_is_never_active() {
    assert_all(true, &["!In('past') && In('no')"]);
}

#[test]
fn reserved_and_odd_names_still_work() {
    assert!(holds_after(r#"<assign location="$x" expr="$x + self"/>"#, "$x == 7"));
    assert!(import(&chart("", "yes")).notes.iter().any(|note| note.message.contains("`self_`")));
}

#[test]
fn a_type_reaches_through_any_chain_of_data_with_no_value() {
    let copies = r#"<assign location="b" expr="c"/><assign location="a" expr="b"/>"#;
    for (actions, condition) in [(copies, "a != 'x'"), ("", "c == b || b == a || a == 'x'")] {
        let data = r#"<datamodel><data id="a"/><data id="b"/><data id="c"/></datamodel>"#;
        let state = format!(
            r#"<state id="s"><transition event="e" cond="{condition}">{actions}</transition></state>"#
        );
        assert_eq!(import(&format!("{data}{state}")).yaml.matches("{ type: name }").count(), 3);
    }
}

#[test]
fn data_with_no_value_is_typed_by_use() {
    let uses = [
        (r#"<assign location="unset" expr="unset + 1"/>"#, "yes", "int"),
        (r#"<assign location="unset" expr="1"/><assign location="unset" expr="half"/>"#, "yes", "float"),
        (r#"<assign location="word" expr="unset"/>"#, "yes", "name"),
        ("", "unset == 'x'", "name"),
        ("", "!unset", "bool"),
    ];
    for (actions, condition, ty) in uses {
        let yaml = import(&chart(actions, condition)).yaml;
        assert!(yaml.contains(&format!("unset: {{ type: {ty} }}")), "{yaml}");
    }
}

#[test]
fn what_would_mean_something_else_is_refused() {
    let cases = [
        ("_event.data.x == 1", "`_event.data.x` is not supported"),
        ("word.length", "no fields"),
        ("missing", "not declared"),
        ("seven == '7'", "cannot be compared"),
        ("word + 'er' == word", "supported for numbers"),
        ("word < 'z'", "supported for numbers"),
        ("(zero || two) == 2", "only for booleans"),
        ("unset === undefined", "`undefined`"),
        ("seven = 1", "`=`"),
        ("two--1", "`--`"),
        ("two ** 2", "`**`"),
        ("two & 1", "`&`"),
        ("yes ? 1 : 0", "`?`"),
        ("seven == 010", "plain decimal"),
        ("seven / 0", "divides by zero"),
        ("Math.pow(two, seven)", "`Math.pow`"),
        ("In('nowhere')", "no state"),
        ("word == 'open", "never closed"),
        ("(seven", "ends too soon"),
        (&"(".repeat(100_000), "more than"),
    ];
    for (condition, words) in cases {
        assert_refused(try_import(&chart("", condition)), 5, words);
    }
    assert_refused(try_import(&chart(r#"<assign location="two" expr="'x'"/>"#, "yes")), 5, "one type");
}
