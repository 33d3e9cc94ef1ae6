use crate::game::as_files;
use crate::support;

fn problems(experiences: &[(&str, &str)]) -> Vec<String> {
    let found = as_files(experiences, support::problems);
    assert!(found.iter().all(|problem| problem.help().is_some()), "{found}");
    found.iter().map(|problem| format!("{} {}", problem.code(), problem.message())).collect()
}

#[test]
fn every_mistake_in_a_file_is_reported_once() {
    let mode = "
parent: base
default: mode
stages:
  - { task: a, feature: b }
  - { task: a, on: server }
  - { task: a, timeout: 5 }
  - { name: x, tsak: a }
children: { title: No tag }
data: [1]
";
    let found = problems(&[("base", "base: true"), ("mode", mode)]);
    let codes: Vec<&str> = found.iter().map(|problem| &problem[..4]).collect();
    assert_eq!(codes, ["E011", "E011", "E007", "E007", "E005", "E006", "E007"], "{found:#?}");
}

#[test]
fn what_breaks_part_of_the_tree_is_a_warning() {
    let found = problems(&[
        ("a", "parent: a"),
        ("base", "{ base: true, default: meun, children: menu }"),
        ("stray", "parent: bsae"),
        ("under", "parent: stray"),
    ]);
    assert_eq!(
        found,
        [
            "W008 `a` is broken: its parent `a` leads back to it, which makes a cycle",
            "W008 there is no experience named `meun` to start with",
            "W008 `stray` is not in the tree: its parent `bsae` is not installed",
        ]
    );
}

#[test]
fn a_missing_base_is_one_warning() {
    assert_eq!(problems(&[("a", "title: A"), ("b", "parent: a")]), ["W008 no experience is the base"]);
}

#[test]
fn naming_what_is_not_installed_is_no_problem() {
    let base = "{ base: true, default: absent, children: absent, optional: dlc, extends: other }";
    assert!(problems(&[("base", base)]).is_empty());
}
