//! The JSON Schemas accept what the loader accepts, and reject what it rejects.

use std::fs;
use std::path::{Path, PathBuf};

use greenroom::FileKind;
use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value;

use crate::Folder;

/// YAML as an editor reads it, where a plain scalar may be a number, a boolean or null.
fn to_json(yaml: &str) -> Value {
    let mut open = vec![Vec::new()];
    for event in Parser::new_from_str(yaml) {
        let value = match event.unwrap().0 {
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::Scalar(text, ScalarStyle::Plain, ..) if matches!(&*text, "" | "~") => Value::Null,
            Event::Scalar(text, ScalarStyle::Plain, ..) => serde_json::from_str(&text).unwrap_or(text.into()),
            Event::Scalar(text, ..) => text.into(),
            Event::SequenceEnd => Value::Array(open.pop().unwrap()),
            Event::MappingEnd => {
                let key = |key: &Value| key.as_str().map_or(key.to_string(), String::from);
                open.pop().unwrap().chunks(2).map(|pair| (key(&pair[0]), pair[1].clone())).collect()
            }
            _ => continue,
        };
        open.last_mut().unwrap().push(value);
    }
    open.concat().pop().unwrap_or_default()
}

fn validate(kind: FileKind, yaml: &str) -> Result<(), String> {
    const URL: &str = "urn:greenroom:schema";

    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource(URL, serde_json::from_str(&kind.schema()).unwrap()).unwrap();
    let schema = compiler.compile(URL, &mut schemas).unwrap();
    schemas.validate(&to_json(yaml), schema).map_err(|error| format!("{error:#}"))
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

#[test]
fn every_example_is_valid() {
    let folders = ["template", "../../examples", "../greenroom/tests/examples"];
    let mut unseen = FileKind::ALL.to_vec();
    for path in
        folders.iter().flat_map(|folder| files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)))
    {
        let Some(kind) = FileKind::of_path(&path) else { continue };
        validate(kind, &fs::read_to_string(&path).unwrap()).unwrap_or_else(|why| panic!("{path:?}: {why}"));
        unseen.retain(|&other| other != kind);
    }
    assert!(unseen.is_empty(), "no example of {unseen:?}");
}

#[test]
fn the_schema_and_the_loader_agree_on_keys_and_words() {
    // Each file is sound until the second text replaces the first.
    let cases = [
        ("chart", "states: { a: { enter: emit x } }", "enter", "entre"),
        ("chart", "pace: settle\nstates: { a: {} }", "settle", "fast"),
        ("chart", "states: { a: { on: { e: [{ to: a }] } } }", "to:", "goto:"),
        ("chart", "states: { a: {}, h: { history: deep } }", "deep", "wide"),
        ("chart", "vars: { x: { type: int } }\nstates: { a: {} }", "int", "integer"),
        ("brain", "states: { idle: {} }", "{}", "{ colour: red }"),
        (
            "animator",
            "vars: { x: { type: int } }\nlayers: [{ name: body, states: { idle: {} } }]",
            "int",
            "long",
        ),
        ("object", "state: shut\nsides: [{ actions: [{ duration: 1s }] }]", "duration", "length"),
        ("object", "state: shut\nsides: [{ actions: [{ duration: 1s }] }]", "1s", "1"),
        ("object", "hold: 0\nsides: [{ actions: [{ duration: 1s }] }]", "0", "0.5"),
        ("object", "cooldown: 0\nsides: [{ actions: [{ duration: 1s }] }]", "0", "0.5"),
        ("experience", "{}", "{}", "colour: red"),
        ("actor", "interactor: { angle: 45 }", "angle", "angel"),
        ("scenario", "rate: 10\nsteps: [tick]", "rate", "hertz"),
    ];
    for (kind, sound, right, wrong) in cases {
        let name = format!("x.{kind}.yaml");
        for (text, is_sound) in [(sound, true), (&sound.replace(right, wrong), false)] {
            let by_schema = validate(FileKind::of_path(Path::new(&name)).unwrap(), text);
            assert_eq!(by_schema.is_ok(), is_sound, "{text}: {by_schema:?}");
            Folder::with(&[(&name, text)]).run("check").exits(if is_sound { 0 } else { 1 });
        }
    }
}
