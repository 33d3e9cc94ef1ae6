//! `greenroom new`

use std::path::{Path, PathBuf};

use greenroom::FileKind;
use serde_json::{Map, Value, json};

use super::{IfExists, save, schema};
use crate::console::{Console, GOOD, paint, shown};
use crate::json;
use crate::projects::is_hidden;
use crate::status::{Outcome, Status, Stop};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A folder that is empty or does not exist yet
    dir: PathBuf,
}

const HELP: &str = "choose a new or empty folder; `greenroom schema` adds schemas to a project that exists";

const NEXT_STEPS: &str = "
  greenroom run door.scenario.yaml     watch the door
  greenroom play door.scenario.yaml    push it yourself
  greenroom check                      find mistakes after an edit
  greenroom test                       run every scenario";

pub(crate) fn run(Arguments { dir }: &Arguments, console: &mut Console) -> Outcome {
    let files = files(dir);
    if dir.exists() && !is_empty_folder(dir) {
        return Err(Stop::usage(dir, "exists already, and is not an empty folder", HELP));
    }
    // A hidden file can still be in the way, and half a project is worse than none.
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Stop::usage(path, "exists already", HELP));
    }
    for (path, text) in &files {
        save(path, text, IfExists::Refuse(HELP))?;
    }
    console.line(format_args!(
        "{}: wrote a project to `{}`. In that folder, try:\n{NEXT_STEPS}",
        paint(GOOD, "ok"),
        shown(dir)
    ));
    console.json(
        || json!({ "ok": true, "files": files.iter().map(|(path, _)| json::path(path)).collect::<Value>() }),
    );
    Ok(Status::Fine)
}

/// Hidden entries, such as `.git`, do not count.
fn is_empty_folder(dir: &Path) -> bool {
    dir.read_dir()
        .is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(|entry| is_hidden(&entry.path()))))
}

fn files(dir: &Path) -> Vec<(PathBuf, String)> {
    let schemas = FileKind::ALL
        .iter()
        .map(|&kind| (dir.join(schema::FOLDER).join(schema::file_name(kind)), kind.schema()));
    let own = [
        (dir.join("door.chart.yaml"), include_str!("../../template/door.chart.yaml").into()),
        (dir.join("door.scenario.yaml"), include_str!("../../template/door.scenario.yaml").into()),
        (dir.join(".vscode").join("settings.json"), editor_settings()),
    ];
    own.into_iter().chain(schemas).collect()
}

/// Tells the YAML language server which schema goes with which files.
fn editor_settings() -> String {
    let pair = |kind: FileKind| {
        let patterns = ["yaml", "yml"].map(|extension| format!("*.{}.{extension}", kind.as_str()));
        (format!("./{}/{}", schema::FOLDER, schema::file_name(kind)), json!(patterns))
    };
    format!(
        "{:#}\n",
        json!({ "yaml.schemas": FileKind::ALL.iter().copied().map(pair).collect::<Map<_, _>>() })
    )
}
