//! Parameters, transitions, sub-machines and layers.

use crate::files::{Asset, BASE, condition};
use crate::{GO, IF_GO, Player, X, assert_notes, assert_writes, import};

/// `A` has the transitions 20, 21 and so on, and `B` has the id 11.
fn two_states(parameters: &str, transitions: &[i64], machine: &str) -> Asset {
    Asset::controller(parameters, BASE)
        .machine(1, "Base", &[10, 11], &[], machine)
        .state(10, "A", transitions, "")
        .state(11, "B", &[], "")
}

#[test]
fn a_plain_controller_is_written_as_a_person_would_write_it() {
    let parameters =
        "{m_Name: Speed, m_Type: 1, m_DefaultFloat: .100000001}, {m_Name: Ammo, m_Type: 3, m_DefaultInt: 6},
        {m_Name: Is Armed, m_Type: 4, m_DefaultBool: 1}, {m_Name: go, m_Type: 9}";
    let conditions = [condition("Speed", 3, 0.1), condition("Is Armed", 2, 0.0), IF_GO.into()].join(", ");
    let imported = import(
        &two_states(parameters, &[20], "m_DefaultState: {fileID: 11}")
            .transition(
                20,
                11,
                &conditions,
                "m_TransitionDuration: .249999985, m_HasFixedDuration: 1, m_ExitTime: .9",
            )
            .state(12, "Orphan", &[], ""),
    );
    let expected = "\
# Imported from test.controller.

vars:
  Speed: 0.1
  Ammo: 6
  Is Armed: true
triggers: [go]

layers:
  - name: Base
    initial: B
    states:
      A:
        transitions:
          - { to: B, if: Speed > 0.1 and not `Is Armed` and go, blend: 0.25s }
      B: {}
";
    assert_eq!((&*imported.file_name, &*imported.yaml), ("test.animator.yaml", expected));
    assert_eq!(
        imported.counts,
        [("layers", 1), ("parameters", 4), ("states", 2), ("transitions", 1), ("blend_trees", 0)]
    );
    assert_notes(&imported, &[]);
}

#[test]
fn a_transition_keeps_its_timing_and_its_interruption_settings() {
    let asset = two_states(GO, &[20, 21, 22], "m_AnyStateTransitions: [{fileID: 23}]")
        .transition(
            20,
            11,
            "",
            "m_HasExitTime: 1, m_ExitTime: .999999, m_TransitionDuration: .125, m_TransitionOffset: .5",
        )
        .transition(21, 11, IF_GO, "m_InterruptionSource: 4, m_OrderedInterruption: 0, m_Solo: 1")
        .transition(22, 0, IF_GO, "m_InterruptionSource: 1, m_Mute: 1, m_CanTransitionToSelf: 1")
        .transition(23, 10, IF_GO, "m_CanTransitionToSelf: 1, m_OrderedInterruption: 0");
    assert_writes(
        &import(&asset),
        &[
            "{ to: B, exit_time: 0.9999, blend: 12.5%, offset: 0.5 }",
            "{ to: B, if: go, interrupt: next_then_current, ordered: false, solo: true }",
            "{ to: exit, if: go, interrupt: current, mute: true }",
            "any:\n      - { to: A, if: go, ordered: false, to_self: true }",
        ],
    );
}

#[test]
fn transitions_that_unity_ignores_are_kept_muted() {
    let asset = two_states(GO, &[20], "m_ChildStateMachines: [{m_StateMachine: {fileID: 2}}]")
        .transition(20, 11, "", "")
        .machine(2, "Inner", &[12], &[], "m_AnyStateTransitions: [{fileID: 21}]")
        .state(12, "C", &[], "")
        .transition(21, 12, IF_GO, "m_Solo: 1");
    let imported = import(&asset);
    assert_writes(&imported, &["{ to: B, mute: true }", "{ to: C, if: go, mute: true }"]);
    assert_notes(&imported, &["no condition and no exit time", "stored in a sub-machine"]);
    assert_eq!(Player::start(&imported).go(), "A");
}

#[test]
fn conditions_on_undeclared_or_mistyped_parameters_still_load() {
    let conditions =
        [condition("x", 1, 0.0), condition("go", 4, 0.5), condition("go", 3, 2.0), condition("n", 7, -2.0)];
    let imported =
        import(&two_states(&format!("{X}, {GO}"), &[20], "").transition(20, 11, &conditions.join(", "), ""));
    assert_writes(&imported, &["if: x != 0 and not go and false and n != -2", "  n: 0\n"]);
    assert_notes(&imported, &["another type are converted: `x`, `go`", "not declared are added: `n`"]);
}

#[test]
fn routes_lead_into_and_out_of_a_sub_machine() {
    let routes = [
        "[{first: {fileID: 2}, second: [{fileID: 31}]}]",
        "{data: {first: {fileID: 1}}, data: {first: {fileID: 2}, second: [{fileID: 31}]}}",
    ];
    for exits in routes {
        let asset = Asset::controller(&format!("{GO}, {X}"), BASE)
            .machine(1, "Base", &[10, 11], &[2], &format!("m_StateMachineTransitions: {exits}"))
            .machine(2, "Fight", &[12, 13], &[], "m_EntryTransitions: [{fileID: 30}]")
            .state(10, "Idle", &[20], "")
            .state(11, "Rest", &[], "")
            .state(12, "Guard", &[], "")
            .state(13, "Lunge", &[21], "")
            .transition(20, 2, IF_GO, "")
            .transition(21, 0, IF_GO, "")
            .route(30, 13, &condition("x", 4, 1.0))
            .route(31, 11, "");
        let mut player = Player::start(&import(&asset));
        assert!(player.go().ends_with("Lunge"));
        assert_eq!(player.go(), "Rest");
    }
}

#[test]
fn a_transition_up_to_the_layer_goes_through_its_entry() {
    for (entry, end, notes) in [("[]", "Idle", &[][..]), ("[{fileID: 30}]", "Rest", &["wrapped"])] {
        let asset = Asset::controller(&format!("{GO}, {X}"), BASE)
            .machine(1, "Base", &[10, 11], &[2], &format!("m_EntryTransitions: {entry}"))
            .machine(2, "Fight", &[12], &[], "")
            .state(10, "Idle", &[20], "")
            .state(11, "Rest", &[], "")
            .state(12, "Guard", &[21], "")
            .transition(20, 12, IF_GO, "")
            .transition(21, 1, IF_GO, "")
            .route(30, 11, &condition("x", 3, 1.0));
        let imported = import(&asset);
        assert_notes(&imported, notes);
        let mut player = Player::start(&imported);
        assert!(player.go().ends_with("Guard"));
        player.runtime.set(player.actor, "x", 2.0).unwrap();
        assert!(player.go().ends_with(end));
    }
}

#[test]
fn layers_keep_their_modes_weights_and_sources() {
    let layers = "{m_Name: Base, m_StateMachine: {fileID: 1}, m_DefaultWeight: 0},
        {m_Name: Limp, m_StateMachine: {fileID: 7}, m_SyncedLayerIndex: 0, m_BlendingMode: 1, m_DefaultWeight: .5,
         m_Motions: [{m_State: {fileID: 10}, m_Motion: {fileID: 40}}]}";
    let asset = Asset::controller("", layers).machine(1, "Base", &[10], &[], "").state(10, "Walk", &[], "");
    let imported = import(&asset.clip(40, "Hobble", "m_StopTime: 2", ""));
    assert_writes(
        &imported,
        &[
            "- name: Base\n    states:",
            "- name: Limp\n    mode: additive\n    weight: 0.5\n    sync: Base\n    motions:\n      Walk: { clip: Hobble }",
        ],
    );
    assert_notes(&imported, &[]);
}

#[test]
fn what_is_empty_in_unity_gets_an_empty_state() {
    assert_notes(&import(&Asset::controller("", "")), &["has no layer"]);
    let layers = format!("{BASE}, {{m_Name: Echo, m_SyncedLayerIndex: 1}}");
    let imported = import(&Asset::controller("", &layers).machine(1, "Base", &[], &[], ""));
    assert_notes(&imported, &["no layer to follow", "no states"]);
}

#[test]
fn losses_are_grouped_by_kind_and_listed_in_full() {
    let layer = "{m_Name: Base, m_StateMachine: {fileID: 1}, m_IKPass: 1}";
    let ids: Vec<i64> = (10..18).collect();
    let asset = Asset::controller("", layer).machine(1, "Base", &ids, &[], "").behaviour(50, "a1");
    let asset = asset.state(
        10,
        "A",
        &[],
        "m_IKOnFeet: 1, m_Mirror: 1, m_Tag: calm, m_StateMachineBehaviours: [{fileID: 50}]",
    );
    let imported = import(
        &(11..18).fold(asset, |asset, id| asset.state(id, &format!("S{id}"), &[], "m_WriteDefaultValues: 0")),
    );
    assert_notes(
        &imported,
        &[
            "IK passes",
            "Foot IK",
            "behaviour scripts",
            "mirroring",
            "`calm` on `Base/A`",
            "`Base/S15` and 2 more",
        ],
    );
    let write_defaults = &imported.notes[5];
    assert_eq!((write_defaults.line, write_defaults.items.len()), (15, 7));
}
