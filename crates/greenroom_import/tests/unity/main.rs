//! Unity import, on small controllers of our own.

mod damage;
mod files;
mod machines;
mod motions;
mod names;
mod project;

use files::Asset;
use greenroom::{ActorId, Effects, Library, Runtime, Time};
use greenroom_import::{Imported, unity};

const GO: &str = "{m_Name: go, m_Type: 9}";
const X: &str = "{m_Name: x, m_Type: 1}";
const IF_GO: &str = "{m_ConditionMode: 1, m_ConditionEvent: go}";

#[track_caller]
fn import(asset: &Asset) -> Imported {
    unity("test.controller", &asset.0).unwrap()
}

#[track_caller]
fn assert_writes(imported: &Imported, parts: &[&str]) {
    for part in parts {
        assert!(imported.yaml.contains(part), "expected {part} in:\n{}", imported.yaml);
    }
}

/// Each note in turn has these words, and there are no others.
#[track_caller]
fn assert_notes(imported: &Imported, expected: &[&str]) {
    let notes = &imported.notes;
    let matches = notes.iter().zip(expected).all(|(note, words)| note.message.contains(words));
    assert!(matches && notes.len() == expected.len(), "expected {expected:?}, found {notes:#?}");
}

struct Player {
    runtime: Runtime,
    actor: ActorId,
}

impl Player {
    fn start(imported: &Imported) -> Self {
        let mut runtime =
            Runtime::new(Library::from_files([(&*imported.file_name, &*imported.yaml)]).unwrap());
        Self { actor: runtime.spawn("test").unwrap(), runtime }
    }

    /// Sets `go`, and gives the state that the first layer comes to rest in.
    fn go(&mut self) -> &'static str {
        self.runtime.trigger(self.actor, "go").unwrap();
        (0..3).for_each(|_| self.runtime.tick(Time::per_second(60), &(), &mut Effects::new()));
        self.runtime.animator(self.actor).unwrap().first_layer().current().as_str()
    }
}
