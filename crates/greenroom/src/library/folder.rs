//! Finding and reading a project's files. This is the library's only I/O.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::kind::split_file_name;
use crate::source::{Code, Diagnostic, Diagnostics, MAX_FILE_BYTES, Site, SourceFile};

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let path = path.to_string_lossy();
    let mut diagnostic =
        Diagnostic::new(Code::Unreadable, Site::whole(&path), format!("cannot read `{path}`: {error}"));
    diagnostic.hint("check the path, and that you may read it");
    diagnostic
}

/// The files named `NAME.KIND.yaml` under `root`, sorted. Hidden entries and build folders are passed over.
pub(super) fn find_files(root: &Path, diagnostics: &mut Diagnostics) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![root.to_path_buf()]);
    // Links are followed, but not in circles.
    let mut visited = FxHashSet::default();
    while let Some(folder) = folders.pop() {
        let on_disk = if folder.as_os_str().is_empty() { Path::new(".") } else { &folder };
        if on_disk.canonicalize().is_ok_and(|real| !visited.insert(real)) {
            continue;
        }
        let listing =
            fs::read_dir(on_disk).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<_> =
            listing.map_err(|error| diagnostics.add(unreadable(on_disk, &error))).unwrap_or_default();
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort_unstable_by(|a, b| b.cmp(a));
        for path in names.into_iter().map(|name| folder.join(name)) {
            if !path.is_dir() {
                files.extend(split_file_name(&path).is_some().then_some(path));
            } else if !path.join("CACHEDIR.TAG").exists() {
                folders.push(path);
            }
        }
    }
    files.sort_unstable();
    files
}

pub(crate) fn read_file(path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
    let bytes = read_bytes(path, MAX_FILE_BYTES).map_err(|error| unreadable(path, &error))?;
    match SourceFile::decode(&path.to_string_lossy(), &bytes) {
        (file, None) => Ok(file),
        (file, Some(span)) => {
            let mut diagnostic = Diagnostic::new(
                Code::Unreadable,
                Site { file, span },
                "this file is neither UTF-8 nor UTF-16",
            );
            diagnostic.hint("save it as UTF-8");
            Err(diagnostic)
        }
    }
}

pub(super) fn read_bytes(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(most as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > most {
        return Err(io::Error::other(format!("it is larger than {} MiB", most >> 20)));
    }
    Ok(bytes)
}
