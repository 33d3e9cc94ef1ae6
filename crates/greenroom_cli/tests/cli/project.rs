//! `new` and `schema`.

use serde_json::Value;

use crate::Folder;

#[test]
fn a_new_project_is_clean_and_fully_tested() {
    let folder = Folder::with(&[]);
    folder.run("new games/first").exits(0);
    folder.run("check games/first --deny-warnings").exits(0);
    folder.run("test games/first").exits(0).says("1 of 1").never_says("No scenario reached");
}

#[test]
fn a_new_project_has_its_schemas_wired_up() {
    let folder = Folder::with(&[]);
    folder.run("new . --json").exits(0).json();
    let settings: Value = serde_json::from_str(&folder.read(".vscode/settings.json")).unwrap();
    let schemas = settings["yaml.schemas"].as_object().unwrap();
    assert_eq!(schemas.len(), greenroom::FileKind::ALL.len());
    assert!(schemas.keys().all(|schema| folder.path(schema).is_file()));
    for file in ["door.chart.yaml", "door.scenario.yaml"] {
        assert!(folder.path(folder.read(file).lines().next().unwrap().split_once('=').unwrap().1).is_file());
    }
}

#[test]
fn new_touches_nothing_that_is_there() {
    for existing in ["game", "game/door.chart.yaml", "game/.vscode/settings.json"] {
        let folder = Folder::with(&[(existing, "mine")]);
        folder.run("new game").exits(2).says("exists already");
        assert_eq!(folder.read(existing), "mine");
        assert!(!folder.path("game/door.scenario.yaml").exists());
    }
}

#[test]
fn schemas_are_written_or_printed() {
    let folder = Folder::with(&[("schemas/chart.schema.json", "stale")]);
    folder.run("schema").exits(0).says("7 schemas");
    assert_eq!(folder.run("schema chart").exits(0).out, folder.read("schemas/chart.schema.json"));
    assert_eq!(
        folder.run("schema brain -o here --json").exits(0).json()["files"].as_array().unwrap().len(),
        1
    );
    folder.run("schema chrat").exits(2).says("chart");
}
