//! Other people's files, which live outside the repository.

mod scxml;
#[path = "../support/mod.rs"]
mod support;
mod unity;

use std::path::PathBuf;

fn folder(name: &str) -> PathBuf {
    let root = std::env::var_os("GREENROOM_CORPUS");
    PathBuf::from(root.unwrap_or_else(|| panic!("set GREENROOM_CORPUS to the folder that holds `{name}/`")))
        .join(name)
}
