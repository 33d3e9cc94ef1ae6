//! One small project for each system, each with a scenario that walks through its main behaviour.

use greenroom::Sources;
use greenroom::scenario::Scenario;

fn scenarios_pass(folder: &str) {
    let sources = Sources::new().folder(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR")));
    let problems = sources.check();
    assert!(problems.is_empty(), "{problems}");
    let library = sources.load().unwrap();
    assert!(!sources.scenarios().is_empty());
    for path in sources.scenarios() {
        let report = Scenario::load(path, &library).unwrap().run();
        assert!(report.passed() && report.expectations() > 0, "\n{report}");
    }
}

#[test]
fn animators() {
    scenarios_pass("tests/examples/animators");
}

#[test]
fn brains() {
    scenarios_pass("tests/examples/brains");
}

#[test]
fn charts() {
    scenarios_pass("tests/examples/charts");
}

#[test]
fn experiences() {
    scenarios_pass("tests/examples/experiences");
}

#[test]
fn interaction() {
    scenarios_pass("tests/examples/interaction");
}
