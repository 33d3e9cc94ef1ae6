//! Projects on disk.

use std::fs;

use greenroom::{Library, Runtime, Sources};
use tempfile::TempDir;

use crate::assert_one;

const IDLE: &str = "states: { idle: {} }";

fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn files_in_any_folder_refer_to_each_other_by_name() {
    let folder = project(&[
        ("cast/guard.actor.yaml", "charts: [legs, arms.left]"),
        ("logic/deep/down/legs.chart.yml", IDLE),
        ("arms.left.Chart.YAML", IDLE),
    ]);
    let mut runtime = Runtime::new(Library::load(folder.path()).unwrap());
    let id = runtime.spawn("guard").unwrap();
    assert_eq!(runtime.active_states(id).unwrap().len(), 2);
}

#[test]
fn other_files_hidden_ones_and_build_folders_are_passed_over() {
    let folder = project(&[
        ("a.chart.yaml", IDLE),
        ("settings.yaml", "["),
        ("docker.compose.yaml", "["),
        ("._a.chart.yaml", "["),
        (".git/b.chart.yaml", "["),
        ("target/CACHEDIR.TAG", ""),
        ("target/a.chart.yaml", "["),
    ]);
    let library = Library::load(folder.path()).unwrap();
    assert_eq!((library.definition_count(), library.warnings().len()), (1, 0));
}

#[test]
fn a_misspelt_kind_gets_a_warning() {
    let folder = project(&[("a.chrat.yaml", IDLE)]);
    assert_one(Library::load(folder.path()).unwrap().warnings(), "W009", "", "did you mean `chart`?");
}

#[test]
fn a_name_is_used_once_for_each_kind_in_a_folder() {
    let folder = project(&[("a.chart.yaml", IDLE), ("a.chart.yml", IDLE), ("a.brain.yaml", "home: idle")]);
    assert_one(&Library::load(folder.path()).unwrap_err(), "E004", "", "another chart named `a`");
}

#[test]
fn what_cannot_be_read_is_an_error() {
    let folder = project(&[]);
    assert_one(&Library::load(folder.path().join("missing")).unwrap_err(), "E001", "", "cannot read");
    fs::write(folder.path().join("a.chart.yaml"), b"states:\n  caf\xe9: {}\n").unwrap();
    assert_one(&Library::load(folder.path()).unwrap_err(), "E001", "\u{fffd}", "save it as UTF-8");
    assert_one(&Sources::new().file("door.yaml", IDLE).check(), "E001", "", "NAME.KIND.yaml");
}

#[test]
#[cfg(unix)]
fn links_are_followed_but_not_in_circles() {
    use std::os::unix::fs::symlink;

    let (folder, shared) = (project(&[("inner/a.chart.yaml", IDLE)]), project(&[("b.chart.yaml", IDLE)]));
    symlink(folder.path(), folder.path().join("inner/up")).unwrap();
    symlink("itself", folder.path().join("itself")).unwrap();
    symlink(shared.path(), folder.path().join("shared")).unwrap();
    symlink(shared.path(), folder.path().join("shared again")).unwrap();
    assert_eq!(Library::load(folder.path()).unwrap().definition_count(), 2);
}
