//! Generating code from a build script.

use std::path::Path;
use std::{env, fs};

use super::generate;
use crate::library::Library;
use crate::source::{Severity, printable};

/// Writes the names of the project in `folder` to `greenroom.rs` in `OUT_DIR`. Call it from `build.rs`, and then
/// write `mod names { include!(concat!(env!("OUT_DIR"), "/greenroom.rs")); }`.
///
/// Cargo is told to run the script again when anything in the folder changes. It shows the project's warnings,
/// and an error in a file fails the build.
pub fn build(folder: impl AsRef<Path>) {
    let folder = folder.as_ref();
    tell_cargo("rerun-if-changed", &folder.to_string_lossy());
    let loaded = Library::load(folder);
    for diagnostic in loaded.as_ref().map_or_else(|errors| errors, Library::warnings).iter() {
        let is_error = diagnostic.severity() == Severity::Error;
        tell_cargo(if is_error { "error" } else { "warning" }, &diagnostic.render(false));
    }
    let Ok(library) = loaded else { return };
    let Some(out) = env::var_os("OUT_DIR") else {
        return tell_cargo(
            "error",
            "`OUT_DIR` is not set; call `greenroom::codegen::build` from a build script",
        );
    };
    let file = Path::new(&out).join("greenroom.rs");
    if let Err(error) = fs::write(&file, generate(&library)) {
        tell_cargo("error", &format!("cannot write `{}`: {error}", file.display()));
    }
}

/// Every line gets the prefix, so that no text from a file can be taken for an instruction.
fn tell_cargo(instruction: &str, text: &str) {
    text.lines().for_each(|line| println!("cargo::{instruction}={}", printable(line)));
}
