//! Clips, trees, masks and scripts in other files of the project.

use std::fs;

use greenroom_import::{Imported, unity};
use tempfile::TempDir;

use crate::files::{Asset, BASE};
use crate::{X, assert_notes, assert_writes};

/// Imports a controller in `Assets/Hero`, whose one state has these fields.
fn import_among(state: &str, files: &[(&str, &str)]) -> Imported {
    const CONTROLLER: &str = "Assets/Hero/Hero.controller";

    let folder = TempDir::new().unwrap();
    let controller =
        Asset::controller(X, BASE).machine(1, "Base", &[10], &[], "").state(10, "Move", &[], state);
    let controller = controller.behaviour(50, "c3").0;
    for (path, text) in files.iter().chain([&(CONTROLLER, &*controller)]) {
        let path = folder.path().join("game").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("game/Assets/Hero/loop")).unwrap();
    unity(folder.path().join("game").join(CONTROLLER), controller).unwrap()
}

const PLAYS_A1: &str = "m_Motion: {fileID: 7400000, guid: a1, type: 2}";
const META_A1: &str = "fileFormatVersion: 2\r\nguid: a1\r\n";

fn run() -> String {
    Asset::new().clip(7_400_000, "Run", "m_StopTime: .5, m_LoopTime: 1", "").0
}

#[test]
fn a_clip_is_found_by_its_guid_anywhere_in_the_project_and_nowhere_else() {
    for (folder, is_found) in
        [("Assets/Far/Away", true), ("Packages/moves", true), ("../other/Assets", false)]
    {
        let (clip, meta) = (format!("{folder}/x.anim"), format!("{folder}/x.anim.meta"));
        let imported = import_among(PLAYS_A1, &[(&clip, &run()), (&meta, META_A1)]);
        assert_eq!(imported.yaml.contains("Run: { length: 0.5s, loop: true }"), is_found);
        assert_eq!(imported.notes.is_empty(), is_found);
    }
}

#[test]
fn a_clip_that_cannot_be_read_is_reported_with_the_cause() {
    let files = [
        ("Assets/Run.anim", "version https://git-lfs.github.com/spec/v1\n"),
        ("Assets/Run.anim.meta", META_A1),
    ];
    assert_notes(&import_among(PLAYS_A1, &files), &["not found", "`Run.anim` (this is a Git LFS pointer"]);
}

#[test]
fn a_tree_in_another_file_brings_its_own_clips() {
    let tree =
        Asset::new().tree(20_600_000, "{m_Motion: {fileID: 10}}", "").clip(10, "Sway", "m_StopTime: 3", "");
    let files = [("Assets/Tree.asset", &*tree.0), ("Assets/Tree.asset.meta", META_A1)];
    let imported = import_among("m_Motion: {fileID: 20600000, guid: a1}", &files);
    assert_writes(&imported, &["- { clip: Sway, at: 0 }"]);
    assert_notes(&imported, &[]);
}

#[test]
fn a_models_clip_is_found_by_either_table_or_by_its_hash() {
    let tables = [
        (7_400_002, "fileIDToRecycleName:\n    100000: Hips\n    7400002: Vault"),
        (-5, "internalIDToNameTable:\n  - first:\n      74: -5\n    second: Vault"),
        (-203_655_887_218_126_122_i64, "internalIDToNameTable: []"),
    ];
    for (id, table) in tables {
        let meta = format!(
            "guid: a1
ModelImporter:
  {table}
  animations:
    animationImportWarnings: 'no parser takes

'
    clipAnimations:
    - name: Vault
      takeName: mixamo.com
      firstFrame: 10
      lastFrame: 55
      loopTime: 1
      events:
      - time: .25
        functionName: Push
    isReadable: 0
"
        );
        let imported = import_among(
            &format!("m_Motion: {{fileID: {id}, guid: a1}}"),
            &[("Assets/Moves.FBX.meta", &meta)],
        );
        assert_writes(
            &imported,
            &["Vault: { length: 1.5s, loop: true, events: { 25%: emit Push } }  # from Moves.FBX"],
        );
        assert_notes(&imported, &["30 frames a second"]);
    }
}

#[test]
fn a_models_clip_with_no_settings_is_named_after_its_file() {
    let imported = import_among(PLAYS_A1, &[("Assets/Hero@Walk.fbx.meta", META_A1)]);
    assert_notes(&imported, &["gives no frames last 1s and do not loop: `Walk`"]);
}

#[test]
fn a_behaviour_is_reported_by_the_name_of_its_script() {
    let imported =
        import_among("m_StateMachineBehaviours: [{fileID: 50}]", &[("Assets/Footsteps.cs.meta", "guid: c3")]);
    assert_notes(&imported, &["`Footsteps.cs` on `Base/Move`"]);
}
