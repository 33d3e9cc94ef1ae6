//! Files, variables, expressions, actions and scenarios.

mod actions;
mod commands;
mod diagnostics;
mod expressions;
mod folders;
mod limits;
mod mutations;
mod readings;
mod scenarios;
mod spellings;
#[path = "../support/mod.rs"]
mod support;
mod tasks;
mod variables;
mod warnings;

use greenroom::scenario::{LineKind, Report};
use greenroom::{Diagnostic, Diagnostics};

const CHART: &str = "a.chart.yaml";
const SCENARIO: &str = "test.scenario.yaml";

/// The text that a terminal would show underlined.
fn underlined(diagnostic: &Diagnostic) -> String {
    let rendered = diagnostic.render(false);
    let lines: Vec<&str> = rendered.lines().collect();
    let is_marks = |line: &&str| line.trim_start().starts_with('|') && line.contains('^');
    let Some(marks) = lines.iter().position(is_marks) else { return String::new() };
    let pairs = lines[marks - 1].chars().zip(lines[marks].chars());
    pairs.filter(|&(_, mark)| mark == '^').map(|(letter, _)| letter).collect()
}

/// Holds that there is exactly one problem, with this code and underline, whose message or hint says `says`.
#[track_caller]
fn assert_one(found: &Diagnostics, code: &str, text: &str, says: &str) {
    let [only] = &found[..] else { panic!("expected one {code}, found: {found:?}") };
    assert_eq!((only.code(), underlined(only).as_str()), (code, text), "\n{only}");
    let help = only.help().unwrap_or_else(|| panic!("no hint:\n{only}"));
    assert!(only.message().contains(says) || help.contains(says), "does not say {says:?}:\n{only}");
}

fn check_chart(text: &str) -> Diagnostics {
    support::problems(&[(CHART, text)])
}

/// A scenario at ten ticks a second, with one step for each line of `steps`.
fn script(actors: &str, steps: &str) -> String {
    let steps = steps.lines().map(str::trim).filter(|step| !step.is_empty());
    let steps: String = steps.map(|step| format!("  - {step}\n")).collect();
    format!("rate: 10\nactors: {{ {actors} }}\nsteps:\n{steps}")
}

#[track_caller]
fn passes(files: &[(&str, &str)], actors: &str, steps: &str) -> Report {
    let report = support::scenario(files, &script(actors, steps)).run();
    assert!(report.passed(), "\n{report}");
    report
}

fn check_steps(files: &[(&str, &str)], actors: &str, steps: &str) -> Diagnostics {
    support::problems(&[files, &[(SCENARIO, &script(actors, steps))]].concat())
}

fn lines(report: &Report, kind: LineKind) -> Vec<&str> {
    report.timeline().iter().filter(|line| line.kind == kind).map(|line| line.text.as_str()).collect()
}
