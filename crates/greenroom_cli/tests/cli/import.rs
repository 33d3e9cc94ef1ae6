//! `import`.

use crate::Folder;

const LAMP: &str = "<scxml>\n<state id='dark'><onentry><log label='x'/></onentry></state></scxml>";

#[test]
fn the_chart_is_named_after_the_document_and_passes_check() {
    let folder = Folder::with(&[("in/lamp.scxml", LAMP)]);
    let json = folder.run("import in/lamp.scxml -o out/charts --json").exits(0).json();
    assert_eq!((&json["counts"]["states"], &json["notes"][0]["line"]), (&1.into(), &2.into()));
    folder.run("check out/charts/lamp.chart.yaml").exits(0);
}

#[test]
fn nothing_is_overwritten_unasked() {
    let folder = Folder::with(&[("lamp.scxml", LAMP), ("lamp.chart.yaml", "mine")]);
    folder.run("import lamp.scxml").exits(2).says("--force");
    assert_eq!(folder.read("lamp.chart.yaml"), "mine");
    folder.run("import lamp.scxml --force").exits(0).says("lamp.scxml:2: note");
    assert!(folder.read("lamp.chart.yaml").contains("dark"));
}

#[test]
fn a_refusal_gives_its_line_and_writes_nothing() {
    let folder = Folder::with(&[("lamp.scxml", &LAMP.replace("<log label='x'/>", "<script/>"))]);
    folder.run("import lamp.scxml -o out").exits(1).says("lamp.scxml:2: error");
    assert_eq!(folder.run("import lamp.scxml -o out --json").exits(1).json()["refusals"][0]["line"], 2);
    assert!(!folder.path("out").exists());
}

#[test]
fn other_formats_are_named_as_unsupported() {
    let folder = Folder::with(&[("hero.controller", "%YAML 1.1"), ("hero.fbx", "")]);
    folder.run("import hero.controller").exits(2).says("Unity").says("not supported");
    folder.run("import hero.fbx").exits(2).says("SCXML");
    folder.run("import gone.scxml").exits(2).says("does not exist");
}
