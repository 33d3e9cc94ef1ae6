//! `import`.

use serde_json::json;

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

const HERO: &str = "\
--- !u!91 &9100000
AnimatorController:
  m_AnimatorLayers:
  - m_Name: Base
    m_StateMachine: {fileID: 1}
--- !u!1107 &1
AnimatorStateMachine:
  m_ChildStates:
  - m_State: {fileID: 2}
  m_DefaultState: {fileID: 2}
--- !u!1102 &2
AnimatorState:
  m_Name: Idle
  m_IKOnFeet: 1
  m_Motion: {fileID: 0}
";

#[test]
fn a_unity_controller_becomes_an_animator_with_a_report() {
    let folder = Folder::with(&[("Assets/Hero.controller", HERO)]);
    folder
        .run("import Assets/Hero.controller -o out")
        .exits(0)
        .says("11: note: Foot IK")
        .says("0 blend trees");
    folder.run("check out/Hero.animator.yaml").exits(0);
    let json = folder.run("import Assets/Hero.controller --json").exits(0).json();
    let counts = json!({ "layers": 1, "parameters": 0, "states": 1, "transitions": 0, "blend_trees": 0 });
    assert_eq!((&json["counts"], &json["notes"][0]["items"]), (&counts, &json!(["`Base/Idle`"])));
}

#[test]
fn other_formats_are_named_for_what_they_are() {
    let folder = Folder::with(&[("elf.overrideController", "--- !u!221 &1\n"), ("hero.fbx", "")]);
    folder.run("import elf.overrideController").exits(1).says("override controller");
    folder.run("import hero.fbx").exits(2).says("SCXML").says("Unity");
    folder.run("import gone.scxml").exits(2).says("does not exist");
}
