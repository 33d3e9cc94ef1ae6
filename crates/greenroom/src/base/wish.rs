//! What a character is asked to use.

use super::{ActorId, Name, World};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wish {
    pub(crate) target: Target,
    /// With none, the first that the object offers.
    pub(crate) verb: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// The best of all that it tracks.
    Focus,
    Object(ActorId),
    /// The nearest of those that it tracks with this tag.
    Tagged(Name),
}

impl Target {
    pub(crate) fn includes(self, world: &World, object: ActorId) -> bool {
        match self {
            Self::Focus => true,
            Self::Object(named) => named == object,
            Self::Tagged(tag) => world.has_tag(object, tag),
        }
    }
}
