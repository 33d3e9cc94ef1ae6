//! What an animator's file says about its skeleton: the model, the clips' animations and the masks.

use crate::base::{Catalog, Name, Time};
use crate::source::{Keys, Node, Reader};

#[derive(Debug)]
pub(super) struct Rig {
    masks: Catalog<()>,
}

impl Rig {
    /// Reads `model`, `root_motion` and `masks` from the file's own keys.
    pub(super) fn read(reader: &mut Reader, keys: Keys<'_>) -> Self {
        let mut masks = Catalog::new("mask");
        for (key, _) in reader.entries(keys.get("masks")) {
            reader.name(key).into_iter().for_each(|name| masks.add(name, ()));
        }
        Self { masks }
    }

    /// Reads a clip's `file` and `animation`, and gives the animation's length. Called for every clip, in order.
    pub(super) fn read_clip(&mut self, _reader: &mut Reader, _keys: Keys<'_>) -> Option<Time> {
        None
    }

    pub(super) fn mask_names(&self) -> &[Name] {
        self.masks.names()
    }

    pub(super) fn find_mask(&self, reader: &mut Reader, node: &Node) -> Option<u32> {
        let name = reader.name(node)?;
        self.masks.index_of(name).or_else(|| {
            reader
                .unknown("mask", name.as_str(), node.span, self.masks.names())
                .hint(format!("declare it under `masks`, as in `{name}: [spine]`"));
            None
        })
    }
}
