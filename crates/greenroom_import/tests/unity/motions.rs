//! Clips, their events, blend trees and masks, all within the controller.

use crate::files::{Asset, BASE};
use crate::{X, assert_notes, assert_writes, import};

/// Its one state plays the object 40.
fn playing(fields: &str) -> Asset {
    let comma = if fields.is_empty() { "" } else { ", " };
    Asset::controller(&format!("{X}, {{m_Name: y, m_Type: 1}}"), BASE)
        .machine(1, "Base", &[10], &[], "")
        .state(10, "Move", &[], &format!("m_Motion: {{fileID: 40}}{comma}{fields}"))
}

#[test]
fn a_state_keeps_its_speed_offset_and_time() {
    let driven = "m_Speed: -2, m_SpeedParameter: x, m_SpeedParameterActive: 1, m_TimeParameter: y, m_TimeParameterActive: 1,
        m_CycleOffsetParameter: y, m_CycleOffsetParameterActive: 1";
    for (fields, expected) in [
        ("m_Speed: 1, m_SpeedParameter: x", "{ clip: Run, offset: 0.5 }"),
        ("m_Speed: 1.20000005, m_CycleOffset: .75", "{ clip: Run, speed: 1.2, offset: 0.25 }"),
        (driven, "{ clip: Run, speed: x * -2.0, offset: y + 0.5, time: y }"),
    ] {
        let asset =
            playing(fields).clip(40, "Run", "m_StopTime: .6666667, m_LoopTime: 1, m_CycleOffset: .5", "");
        assert_writes(&import(&asset), &[expected, "Run: { length: 0.6667s, loop: true }"]);
    }
}

#[test]
fn clip_events_become_emits_with_their_arguments() {
    let events = "{time: 9, functionName: Done}, {time: .5, functionName: Step, data: left, floatParameter: 2, intParameter: -1},
        {time: .5, functionName: Dust, objectReferenceParameter: {fileID: 1, guid: a1}}";
    let imported = import(&playing("").clip(40, "Run", "m_StopTime: 1", events));
    assert_writes(
        &imported,
        &[r#"0.5s: [emit Step string="left" float=2.0 int=-1, emit Dust], 1s: emit Done"#],
    );
    assert_notes(&imported, &["objects passed to clip events are left out: `Dust`"]);
}

#[test]
fn blend_trees_of_every_type_nest() {
    let flat = "{m_Motion: {fileID: 50}, m_Position: {x: -1, y: .333333343}, m_TimeScale: 2, m_CycleOffset: .5}, {m_Position: {x: 0, y: 1}}";
    for (code, name) in [(1, "simple_directional"), (2, "freeform_directional"), (3, "freeform_cartesian")] {
        let asset = playing("")
            .tree(
                40,
                "{m_Motion: {fileID: 41}, m_Threshold: .001}, {m_Motion: {fileID: 42}, m_Threshold: 2}",
                "",
            )
            .tree(41, flat, &format!("m_BlendType: {code}, m_BlendParameterY: y"))
            .tree(
                42,
                "{m_Motion: {fileID: 50}, m_DirectBlendParameter: y}",
                "m_BlendType: 4, m_NormalizedBlendValues: 1",
            )
            .clip(50, "Run", "m_StopTime: 1", "");
        let imported = import(&asset);
        assert_writes(
            &imported,
            &[
                "type: 1d\n          by: x\n          children:\n            - at: 0.001\n              tree:",
                &format!("type: {name}\n                by: [x, y]"),
                "- { clip: Run, at: [-1, 0.3333], speed: 2, offset: 0.5 }",
                "- { at: [0, 1] }",
                "type: direct\n                normalize: true",
                "- { clip: Run, weight: y }",
            ],
        );
        assert_eq!(imported.counts[4], ("blend_trees", 3));
    }
}

#[test]
fn a_missing_clip_is_named_after_its_state_unless_a_real_one_has_that_name() {
    let asset = Asset::controller("", BASE)
        .machine(1, "Base", &[10, 11, 12], &[], "")
        .state(10, "Run", &[], "m_Motion: {fileID: 7400000, guid: a1}")
        .state(11, "Dash", &[], "m_Motion: {fileID: 40}")
        .state(12, "Strafe", &[], "m_Motion: {fileID: 20600000, guid: b2}")
        .clip(40, "Run", "m_StopTime: 2", "");
    let imported = import(&asset);
    assert_writes(&imported, &["Run_2: { length: 1s }  # not found: a1\n", "Run: { length: 2s }"]);
    assert_notes(&imported, &["do not loop: `Run_2`", "blend trees that were not found"]);
}

fn masked(fields: &str) -> greenroom_import::Imported {
    let layer = "{m_Name: Base, m_StateMachine: {fileID: 1}, m_Mask: {fileID: 60}}";
    import(
        &Asset::controller("", layer)
            .machine(1, "Base", &[10], &[], "")
            .state(10, "A", &[], "")
            .mask(60, "Upper", fields),
    )
}

#[test]
fn a_mask_lists_only_the_joints_where_its_weight_changes() {
    let paths = ["''", "hips", "hips/spine", "hips/spine/neck", "hips/spine/neck/head"];
    for (weights, expected) in [
        ([1, 0, 1, 1, 1], "Upper: [spine]"),
        ([1, 1, 1, 0, 0], "Upper: { hips: 1, neck: 0 }"),
        ([0; 5], "Upper: []"),
    ] {
        let element = |(path, weight)| format!("{{m_Path: {path}, m_Weight: {weight}}}");
        let elements: Vec<String> = paths.into_iter().zip(weights).map(element).collect();
        let imported = masked(&format!("m_Mask: 0100000001000000, m_Elements: [{}]", elements.join(", ")));
        assert_writes(&imported, &[expected, "mask: Upper"]);
        assert_notes(&imported, &[]);
    }
}

#[test]
fn a_humanoid_mask_is_reported_with_its_parts() {
    let imported = masked("m_Mask: 000000000100000001000000, m_Elements: []");
    assert_notes(&imported, &["`Upper` (body, head)"]);
    assert!(!imported.yaml.contains("mask"));
}
