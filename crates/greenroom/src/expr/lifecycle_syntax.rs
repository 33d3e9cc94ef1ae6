//! The grammar of the actions that spawn and pause actors.

use super::across::unless_damaged;
use super::action::{Addressee, Verb};
use super::action_syntax::Values;
use super::context::Line;
use super::{Cursor, Length, Mistake};
use crate::base::{Location, Type};
use crate::source::{Code, Group};

impl Line<'_> {
    /// `spawn FILE [at=EXPR] [heading=EXPR] [VAR=EXPR…]`
    pub(super) fn spawn(&mut self, cursor: &mut Cursor<'_>, values: &mut Values) -> Result<Verb, Mistake> {
        let file = match cursor.quoted()? {
            Some(quoted) => quoted,
            None if cursor.has_word() => cursor.take_while(|c| !c.is_whitespace()),
            None => return Err(cursor.expected("an actor's file").hint("write `spawn FILE`")),
        };
        let name = self.reader.kind_of_actor(file.name(), self.reader.locate(self.node.span).file);
        let (directory, group) = (self.directory(&file.range)?, Group::File(name));
        if !directory.has(group) {
            let mistake =
                Mistake::unknown("actor or definition", file.text, file.range, directory.files.iter())
                    .hint(format!("add `{}.actor.yaml` to the project", file.text));
            return Err(unless_damaged(directory, mistake));
        }
        while let Some(key) = cursor.option() {
            let (ty, choices) = match key.text {
                "at" => (None, None),
                "heading" => (Some(Type::Float), None),
                var => self.listing(group, var, &key.range).map(|it| (Some(it.ty), it.choices))?,
            };
            let start = cursor.start();
            self.value(&key, cursor, ty, values)?;
            if let Some((choices, word)) =
                choices.zip(values.arguments.0.last().and_then(|(_, it)| it.word()))
            {
                Mistake::check_word(&choices, key.name(), word, cursor.since(start))?;
            }
            if ty.is_none() && !matches!(values.types.last(), Some((_, Type::Vec3 | Type::Actor))) {
                return Err(Mistake::new(
                    Code::WrongType,
                    cursor.since(start),
                    "expected a point or an actor",
                )
                .hint("write `at=[0, 0, 0]`, or name an actor, as in `at=self`"));
            }
        }
        Ok(Verb::Spawn(name))
    }

    /// `pause [ACTOR] for=TIME`, where `for=` may be left out.
    pub(super) fn pause(
        &mut self,
        cursor: &mut Cursor<'_>,
        to: &mut Addressee,
        location: Location,
    ) -> Result<Verb, Mistake> {
        let mut ahead = cursor.clone();
        if !ahead.at_plain_number() && ahead.has_word() {
            let actor = ahead.word("an actor")?;
            if !ahead.rest().is_empty() {
                *to = self.addressee(&actor, location)?;
                *cursor = ahead;
            } else if !self.context.has_var(actor.name()) {
                return Err(ahead.expected("a time").hint(format!("write `pause {} for=0.1s`", actor.text)));
            }
        }
        if let Some(key) = cursor.option().filter(|key| key.text != "for") {
            return Err(Mistake::unknown("option", key.text, key.range, ["for"]).hint("write `for=0.1s`"));
        }
        if cursor.rest().is_empty() {
            return Err(cursor.expected("a time").hint("write `pause for=0.1s`"));
        }
        Ok(Verb::Pause(if cursor.at_plain_number() {
            Length::Fixed(cursor.duration()?)
        } else {
            Length::Seconds(self.expression(cursor, Some(Type::Float))?.into())
        }))
    }
}
