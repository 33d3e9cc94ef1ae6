//! The models of one project. Each file is read once, and each clip is compiled once for each skeleton.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::model::{Budget, Document};
use super::{Clip, ModelError};

type ReadFile = dyn Fn(&Path) -> io::Result<Vec<u8>>;

pub(crate) struct Shelf {
    read: Box<ReadFile>,
    files: BTreeMap<PathBuf, Result<ModelFile, ModelError>>,
    /// By the skeleton's file, the animation's file and its index there.
    clips: BTreeMap<(PathBuf, PathBuf, usize), Clip>,
    budgets: BTreeMap<PathBuf, Budget>,
    /// By the same two files, the joints that `missing_joints` has given.
    missed: BTreeMap<(PathBuf, PathBuf), BTreeSet<usize>>,
}

#[derive(Clone, Debug)]
pub(crate) struct ModelFile {
    pub(crate) path: PathBuf,
    pub(crate) document: Arc<Document>,
}

impl Shelf {
    pub(crate) fn new(read: Box<ReadFile>) -> Self {
        Self {
            read,
            files: BTreeMap::new(),
            clips: BTreeMap::new(),
            budgets: BTreeMap::new(),
            missed: BTreeMap::new(),
        }
    }

    /// The model that the file at `from` calls `relative`.
    pub(crate) fn open(&mut self, from: &Path, relative: &str) -> Result<ModelFile, ModelError> {
        if relative.starts_with(['/', '\\']) || relative.contains(':') {
            return Err(ModelError("it is not a relative path".into()));
        }
        let (read, path) = (&self.read, beside(from, relative));
        let load = |path: &PathBuf| {
            let bytes = read(path).map_err(|error| ModelError(error.to_string()))?;
            let document = Document::read(&bytes, &|sibling| read(&beside(path, sibling)))?;
            Ok(ModelFile { path: path.clone(), document: Arc::new(document) })
        };
        self.files.entry(path).or_insert_with_key(load).clone()
    }

    /// One of `source`'s animations, for the joints of `model` that have the same names.
    pub(crate) fn clip(
        &mut self,
        model: &ModelFile,
        source: &ModelFile,
        index: usize,
    ) -> Result<Clip, ModelError> {
        let key = (model.path.clone(), source.path.clone(), index);
        if let Some(clip) = self.clips.get(&key) {
            return Ok(clip.clone());
        }
        let (skeleton, animation) = (&model.document.skeleton, &source.document.animations[index]);
        let budget = self
            .budgets
            .entry(source.path.clone())
            .or_insert_with(|| Budget::new("its file's compiled clips"));
        let clip = Clip::compile(animation, &source.document.skeleton, skeleton, budget)?;
        Ok(self.clips.entry(key).or_insert(clip).clone())
    }

    /// The joints that one of `source`'s animations moves and `model` lacks. A file may hold many animations of the
    /// same joints, so each is given only once.
    pub(crate) fn missing_joints<'a>(
        &mut self,
        model: &ModelFile,
        source: &'a ModelFile,
        index: usize,
    ) -> Vec<&'a str> {
        let missed = self.missed.entry((model.path.clone(), source.path.clone())).or_default();
        let Document { skeleton, animations, .. } = &*source.document;
        let moving = animations[index].channels.iter().filter(|channel| !channel.is_constant());
        moving
            .map(|channel| (channel.joint, skeleton.name(channel.joint)))
            .filter(|&(joint, name)| model.document.skeleton.index_of(name).is_none() && missed.insert(joint))
            .map(|(_, name)| name)
            .collect()
    }
}

fn beside(file: &Path, relative: &str) -> PathBuf {
    tidied(&file.with_file_name("").join(relative.replace('\\', "/")))
}

/// Without `.`, and with `..` only at the start. It does not look at the disk.
pub(crate) fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}
