//! `greenroom schema`

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use greenroom::FileKind;
use serde_json::{Value, json};

use super::{IfExists, save};
use crate::console::{Console, GOOD, counted, paint, shown};
use crate::json;
use crate::status::{Outcome, Status};

pub(super) const FOLDER: &str = "schemas";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// One kind of file. Its schema is printed, unless there is --out
    #[arg(value_parser = PossibleValuesParser::new(FileKind::ALL.iter().map(|kind| kind.as_str())))]
    kind: Option<String>,
    /// The folder to write to [default: schemas]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn file_name(kind: FileKind) -> String {
    format!("{}.schema.json", kind.as_str())
}

pub(crate) fn run(Arguments { kind, out }: &Arguments, console: &mut Console) -> Outcome {
    let kinds =
        FileKind::ALL.iter().copied().filter(|it| kind.as_ref().is_none_or(|word| it.as_str() == word));
    if kind.is_some() && out.is_none() {
        kinds.for_each(|kind| console.write(kind.schema()));
        return Ok(Status::Fine);
    }
    let folder = out.as_deref().unwrap_or(Path::new(FOLDER));
    let mut files = Vec::new();
    for kind in kinds {
        let path = folder.join(file_name(kind));
        save(&path, &kind.schema(), IfExists::Replace)?;
        files.push(json::path(&path));
    }
    console.line(format_args!(
        "{}: wrote {} to `{}`",
        paint(GOOD, "ok"),
        counted(files.len(), "schema"),
        shown(folder)
    ));
    console.json(|| json!({ "ok": true, "files": Value::Array(files) }));
    Ok(Status::Fine)
}
