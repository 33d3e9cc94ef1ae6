//! Damages the example projects at random. Checking never panics, and whatever loads can be run.

use std::fs;
use std::path::Path;

use greenroom::scenario::Scenario;
use greenroom::{Effects, Runtime, Sources, Time};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const PROJECTS: [&str; 5] = ["animators", "brains", "charts", "experiences", "interaction"];

const AWKWARD: [&str; 24] = [
    "",
    "0",
    "-1",
    "1e39",
    "0s",
    "0,5",
    "none",
    "~",
    "[]",
    "{}",
    "*",
    "&a",
    "!",
    "'",
    "\"",
    "“",
    "\t",
    "é",
    "(",
    ".",
    ": ",
    "- ",
    "true",
    "99999999999999999999",
];

/// A kind of damage, where it goes, and where its material comes from.
type Damage = (u8, Index, Index);

/// Each file's name and text.
fn read_project(name: &str) -> Vec<(String, String)> {
    let entries =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/examples").join(name)).unwrap();
    let mut files: Vec<_> = entries
        .map(Result::unwrap)
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap()))
        .collect();
    files.sort();
    files
}

/// Words, and the single characters between them.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let cut = |piece| str::split_at(piece, str::trim_end_matches(piece, |c| !is_word(c)).len());
    let pairs = text.split_inclusive(|c| !is_word(c)).map(cut);
    pairs.flat_map(<[&str; 2]>::from).filter(|token| !token.is_empty()).collect()
}

fn damaged(text: &str, &(kind, at, from): &Damage) -> String {
    let mut pieces = if kind < 4 { tokens(text) } else { text.split_inclusive('\n').collect() };
    if pieces.is_empty() {
        return String::new();
    }
    let (target, source) = (at.index(pieces.len()), from.index(pieces.len()));
    match kind {
        0 => pieces[target] = *from.get(&AWKWARD),
        1 => pieces.insert(target, *from.get(&AWKWARD)),
        2 | 4 => pieces.insert(target, pieces[source]),
        3 | 5 => pieces.swap(target, source),
        6 => _ = pieces.remove(target),
        _ => {
            let mut bytes = text.as_bytes().to_vec();
            *at.get_mut(&mut bytes) = from.index(256) as u8;
            return String::from_utf8_lossy(&bytes).into_owned();
        }
    }
    pieces.concat()
}

fn exercise(files: &[(String, String)]) -> Result<(), TestCaseError> {
    let sources = files.iter().fold(Sources::new(), |sources, (path, text)| sources.file(path, text));
    for problem in &sources.check() {
        let rendered = problem.render(false);
        prop_assert!(problem.help().is_some(), "no hint:\n{}", rendered);
    }
    let Ok(library) = sources.load() else { return Ok(()) };

    let mut runtime = Runtime::new(library.clone());
    for (path, text) in files {
        let (name, kind) = path.trim_end_matches(".yaml").rsplit_once('.').unwrap();
        match kind {
            "scenario" => {
                _ = Scenario::parse(path, text, &library).map(|scenario| scenario.run().to_string())
            }
            "experience" => {}
            _ => prop_assert!(runtime.spawn(name).is_ok(), "`{}` does not spawn", name),
        }
    }
    let mut effects = Effects::new();
    (0..10).for_each(|_| runtime.tick(Time::from_millis(300), &(), &mut effects));
    runtime.shutdown(&mut effects);
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_project_is_reported_with_hints_or_runs(
        project in prop::sample::select(&PROJECTS[..]),
        file: Index,
        damages in prop::collection::vec((0..8u8, any::<Index>(), any::<Index>()), 1..3),
    ) {
        let mut files = read_project(project);
        let (_, text) = file.get_mut(&mut files);
        *text = damages.iter().fold(text.clone(), |text, damage| damaged(&text, damage));
        exercise(&files)?;
    }
}
