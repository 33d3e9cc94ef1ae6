//! Files that are something else, damaged, cyclic or huge.

use greenroom_import::unity;

use crate::files::{Asset, BASE};
use crate::{GO, IF_GO, X, assert_notes, import};

fn sound() -> Asset {
    Asset::controller(&format!("{GO}, {X}"), BASE)
        .machine(
            1,
            "Base",
            &[10],
            &[2],
            "m_StateMachineTransitions: [{first: {fileID: 2}, second: [{fileID: 30}]}]",
        )
        .machine(2, "Inner", &[11], &[], "")
        .state(10, "Café", &[20], "m_Speed: 2")
        .state(11, "B", &[21], "m_Motion: {fileID: 40}")
        .transition(20, 2, IF_GO, "m_TransitionDuration: 0.5")
        .transition(21, 0, IF_GO, "")
        .route(30, 10, "")
        .tree(40, "{m_Motion: {fileID: 50}}", "")
        .clip(50, "Run", "m_StopTime: 1", "{time: 0, functionName: Step}")
}

#[track_caller]
fn assert_refused(source: impl AsRef<[u8]>, line: u32, words: &str) {
    let refusals = unity("test.controller", source).expect_err(words);
    let first = &refusals.reasons[0];
    assert!(first.line == line && first.message.contains(words), "expected {words} at {line}: {refusals:?}");
}

#[test]
fn every_usual_encoding_reads_alike() {
    let marked = format!("\u{feff}{}", sound().0.replace('\n', "\r\n"));
    let variants: [Vec<u8>; 4] = [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into(),
        sound().0.replace("'Café'", r#""Caf\u00E9""#).into(),
        sound().0.replace("&10\n", "&10 stripped\n").replace("fileID: 40}", "fileID:\n    40}").into(),
    ];
    for variant in variants {
        assert_eq!(unity("test.controller", variant).unwrap().yaml, import(&sound()).yaml);
    }
}

#[test]
fn a_file_that_is_something_else_is_named_for_what_it_is() {
    assert_refused(b"\0\0\x12\x34\0\0\x56\x78\0\0\0\x11", 1, "binary");
    assert_refused("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", 1, "Git LFS");
    assert_refused(
        "--- !u!221 &22100000\nAnimatorOverrideController:\n  m_Clips: []\n",
        1,
        "override controller",
    );
    assert_refused(sound().0.replace("serializedVersion: 5", "serializedVersion: 2"), 3, "Unity 4");
    assert_refused(Asset::new().clip(1, "Run", "", "").0, 1, "no animator controller");
    assert_refused("states: {}", 1, "not a Unity asset");
    assert_refused("", 1, "empty");
}

#[test]
fn damage_is_refused_with_its_line() {
    let damaged = |from, to| sound().0.replace(from, to);
    assert_refused(damaged("--- !u!1102 &10", "<<<<<<< HEAD\n--- !u!1102 &10"), 12, "merge conflict");
    assert_refused(damaged("&11", "&10"), 15, "two objects");
    assert_refused(damaged("&11", "&eleven"), 15, "damaged");
    assert_refused(damaged("m_Speed: 2", "m_Speed: '2,5'"), 14, "should be a number");
    assert_refused(damaged("m_Speed: 2", "m_Speed: ]"), 14, "damaged");
    assert_refused(damaged("m_Type: 9", "m_Type: 5"), 5, "`5` is not a known `m_Type`");
    assert_refused(damaged(", m_CanTransitionToSelf: 0", ""), 18, "no `m_CanTransitionToSelf`");
}

#[test]
fn loose_ends_and_impossible_numbers_are_reported() {
    let noted = |from, to, notes| assert_notes(&import(&Asset(sound().0.replace(from, to))), notes);
    noted("&21", "&22", &["does not hold are left out: 21 (line 17)"]);
    noted("m_DstStateMachine: {fileID: 2}", "m_DstStateMachine: {fileID: 3}", &["lead nowhere"]);
    noted("m_Speed: 2", "m_Speed: NaN", &["`m_Speed: NaN` by 1"]);
    noted("Duration: 0.5", "Duration: -1", &["out of range"]);
}

#[test]
fn what_holds_itself_is_kept_once() {
    let asset = Asset::controller(X, BASE)
        .machine(1, "Base", &[10, 10], &[1], "")
        .state(10, "A", &[], "m_Motion: {fileID: 40}")
        .tree(40, "{m_Motion: {fileID: 40}}", "");
    assert_eq!(import(&asset).notes[0].items.len(), 3);
}

#[test]
fn depth_and_size_are_bounded() {
    let start = || {
        Asset::controller(X, BASE).machine(1, "Base", &[10], &[100], "").state(
            10,
            "A",
            &[],
            "m_Motion: {fileID: 5000}",
        )
    };
    let trees = |depth: i64, width: usize| {
        let children = |id: i64| vec![format!("{{m_Motion: {{fileID: {}}}}}", id + 1); width].join(", ");
        (5000..5000 + depth).fold(start(), |asset, id| asset.tree(id, &children(id), ""))
    };
    let machines = (100..3000).fold(start(), |asset, id| asset.machine(id, "M", &[], &[id + 1], ""));
    let brackets = Asset(sound().0.replace("m_Speed: 2", &format!("m_Speed: {}", "[".repeat(100_000))));
    for (asset, words) in [
        (machines, "nested"),
        (trees(3000, 1), "nested"),
        (trees(12, 12), "too large"),
        (brackets, "damaged"),
    ] {
        let refusals = unity("test.controller", asset.0).expect_err(words);
        assert!(refusals.to_string().contains(words), "{refusals:?}");
    }
}

#[test]
fn no_cut_or_changed_byte_panics() {
    let bytes = sound().0.into_bytes();
    for at in 0..bytes.len() {
        _ = unity("test.controller", &bytes[..at]);
        let mut changed = bytes.clone();
        changed[at] = if bytes[at].is_ascii_digit() { b"0124"[at % 4] } else { b"\n-x'"[at % 4] };
        _ = unity("test.controller", changed);
    }
}
