//! The `use` action.

use super::action::{Addressee, Verb};
use super::context::Line;
use super::{Cursor, Frame, Mistake};
use crate::base::{Location, Name, Target, Wish, World};

#[derive(Clone, Debug)]
pub(super) struct Errand {
    object: Addressee,
    verb: Option<Name>,
}

impl Line<'_> {
    /// `use [ACTOR] OBJECT [verb=NAME]`
    pub(super) fn errand(
        &mut self,
        cursor: &mut Cursor<'_>,
        to: &mut Addressee,
        location: Location,
    ) -> Result<Verb, Mistake> {
        let object = self.aimed(cursor, to, "an object")?;
        let mut errand = Errand { object: self.addressee(&object, location)?, verb: None };
        if let Some(key) = cursor.option() {
            if key.text != "verb" {
                return Err(Mistake::unknown("option", key.text, key.range, ["verb"])
                    .hint("write `use [ACTOR] OBJECT verb=NAME`"));
            }
            let word = cursor.word("a verb")?;
            errand.verb = Some(word.name());
            let mention = self.mention(word.text, word.range);
            self.context.uses.verbs.push(mention);
        }
        Ok(Verb::Use(errand))
    }
}

impl Errand {
    pub(super) fn wish(&self, world: &mut World, frame: &Frame<'_>, location: Location) -> Option<Wish> {
        let target = match self.object {
            Addressee::Named(tag) if world.named(tag).is_none() && world.is_tag(tag) => Target::Tagged(tag),
            ref object => Target::Object(object.find(world, frame, location)?),
        };
        Some(Wish { target, verb: self.verb })
    }
}
