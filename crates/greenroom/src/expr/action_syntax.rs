//! The grammar of actions.

use super::action::{Action, Addressee, Message, Verb};
use super::context::{BRANCH, Line};
use super::term::Subject;
use super::{
    Actions, Arguments, Context, Cursor, Given, Length, Lookup, Mistake, Requested, Scope, Sent, Term, Word,
    read_event_option, read_request_option, stimulus_option,
};
use crate::base::{Assignment, Event, Location, Request, System, Type, Words, hidden};
use crate::source::{Code, Mention, Node, Reader};

const VERBS: [&str; 13] = [
    "emit",
    "raise",
    "send",
    "cancel",
    "trigger",
    "request",
    "use",
    "experience",
    "spawn",
    "despawn",
    "pause",
    "noise",
    "damage",
];

impl Context {
    /// One action or a list. Those that are wrong are reported and left out.
    pub(crate) fn actions(&mut self, reader: &mut Reader, node: Option<&Node>) -> Actions {
        let nodes = node.map_or(&[][..], Node::one_or_many);
        nodes.iter().filter_map(|node| self.action(reader, node)).collect()
    }

    fn action(&mut self, reader: &mut Reader, node: &Node) -> Option<Action> {
        // `emit: creak` is a map to YAML, but it is a slip in a plain action.
        let is_slip = matches!(node.peek_entries(), [(key, _)] if BRANCH.keys.iter().all(|known| key.scalar() != Some(known.name)));
        if !node.is_map() || is_slip {
            let location = reader.locate(node.span);
            return self
                .compile(reader, node, "an action", true, |line, cursor| line.action(cursor, location));
        }
        let keys = reader.keys(node, &BRANCH);
        let condition = reader.required(keys, "if").and_then(|node| {
            self.compile(reader, node, "a condition", true, |line, cursor| {
                line.expression(cursor, Some(Type::Bool))
            })
        });
        let (then, otherwise) =
            (self.actions(reader, keys.get("do")), self.actions(reader, keys.get("else")));
        Some(Action::Branch(Box::new((condition?, then, otherwise))))
    }
}

/// The `field=EXPR` values of an action, and what the library checks them by.
#[derive(Default)]
pub(super) struct Values {
    pub(super) arguments: Arguments,
    pub(super) types: Vec<(Mention, Type)>,
}

impl Line<'_> {
    fn action(&mut self, cursor: &mut Cursor<'_>, location: Location) -> Result<Action, Mistake> {
        let (path, range) = cursor.path("an action")?;
        let mut message =
            Message { verb: Verb::Despawn, to: Addressee::Own, arguments: Arguments::default(), location };
        if cursor.rest().starts_with("==") {
            return Err(
                Mistake::syntax(range, "this is a comparison, not an action").hint("to assign, write `=`")
            );
        }
        if let Some(&how) = Assignment::VARIANTS.iter().find(|how| cursor.eat(how.as_str())) {
            return self.assignment(&Lookup { path: &path, argument: None, range }, how, cursor, message);
        }
        let mut values = Values::default();
        message.verb = match path[..] {
            ["emit"] => self.emit(cursor, &mut values)?,
            ["raise"] if self.context.system != Some(System::Chart) => {
                return Err(Mistake::syntax(range, "only a chart can `raise`").hint("write `send`"));
            }
            ["raise"] => self.raise(cursor, &mut values)?,
            ["send"] => self.send(cursor, &mut message.to, &mut values)?,
            ["cancel"] => Verb::Cancel(cursor.word("the `id` of a delayed `send`")?.name()),
            ["noise"] => self.stimulus("noise", cursor, &mut values).map(|()| Verb::Noise)?,
            ["damage"] => {
                if cursor.has_word() {
                    message.to = self.addressee(&cursor.word("an actor")?, location)?;
                }
                self.stimulus("damage", cursor, &mut values).map(|()| Verb::Damage)?
            }
            ["trigger"] => self.trigger(cursor, &mut message.to, &mut values)?,
            ["request"] => self.request(cursor, &mut message.to, &mut values)?,
            ["use"] => self.errand(cursor, &mut message.to, location)?,
            ["experience"] => self.experience(cursor, &mut values)?,
            ["spawn"] => self.spawn(cursor, &mut values)?,
            ["pause"] => self.pause(cursor, &mut message.to, location)?,
            ["despawn"] => {
                if cursor.has_word() {
                    message.to = self.addressee(&cursor.word("an actor")?, location)?;
                }
                Verb::Despawn
            }
            _ if self.context.has_var(path[0].into()) => {
                return Err(cursor.expected("`=`, `+=` or `-=`").hint(format!("write `{} = …`", path[0])));
            }
            _ => {
                return Err(Mistake::unknown("action", &path.join("."), range, VERBS).hint(format!(
                    "an action is `x = …`, `x += …`, `x -= …` or one of {}",
                    VERBS.join(", ")
                )));
            }
        };
        Ok(Action::Message(Box::new(Message { arguments: values.arguments, ..message })))
    }

    fn assignment(
        &mut self,
        target: &Lookup<'_>,
        how: Assignment,
        cursor: &mut Cursor<'_>,
        message: Message,
    ) -> Result<Action, Mistake> {
        let (written, range) = (target.path.join("."), target.range.clone());
        let (term, ty) = self.resolve(target)?;
        let (owner, var, ty) = match (term.clone(), ty) {
            (Term::Var { of, name, .. }, ty) if !hidden::is_read_only(name) => (Term::Actor(of), name, ty),
            (Term::Across { actor, name, .. }, ty) if !hidden::is_read_only(name) => (*actor, name, ty),
            _ => {
                return Err(Mistake::new(
                    Code::BadValue,
                    range,
                    format!("`{written}` can be read but not set"),
                )
                .hint("a brain's state changes by `request`, and a trigger is set by `trigger`"));
            }
        };
        if how != Assignment::Set && !ty.is_number() && ty != Type::Vec3 {
            let problem = format!("`{written}` is {}, so `{how}` does not apply", ty.described());
            return Err(Mistake::new(Code::WrongType, range, problem).hint("write `=`"));
        }
        let start = cursor.start();
        let value = self.expression(cursor, Some(ty))?;
        value.word().map_or(Ok(()), |word| self.meet_word(&term, word, cursor.since(start), true))?;
        Ok(match owner {
            Term::Actor(Subject::Own) => {
                self.context.uses.assigned.push(var);
                Action::Assign { var, how, value }
            }
            Term::Actor(Subject::User) => {
                Action::Message(Box::new(Message { verb: Verb::AssignUser { var, how, value }, ..message }))
            }
            other => {
                let whose = written.strip_suffix(var.as_str()).unwrap_or(&written).trim_end_matches('.');
                let to = Addressee::Value(super::Expr::of_term(other, Type::Actor, whose, message.location));
                Action::Message(Box::new(Message {
                    verb: Verb::AssignAcross { var, how, value },
                    to,
                    ..message
                }))
            }
        })
    }

    /// A variable, `self`, `user` or a field of the event. Any other word is the name of an actor, or a tag.
    pub(super) fn addressee(&mut self, word: &Word<'_>, location: Location) -> Result<Addressee, Mistake> {
        let head = word.text.split('.').next().unwrap_or_default();
        let is_path =
            head != word.text && (["world", "self"].contains(&head) || self.context.has_var(head.into()));
        let is_value = is_path || ["user", "event"].contains(&head);
        if word.text == "self" {
            return Ok(Addressee::Own);
        } else if !is_value && !self.context.has_var(word.name()) {
            return Ok(Addressee::Named(word.name()));
        }
        let path: Vec<&str> = word.text.split('.').collect();
        match self.resolve(&Lookup { path: &path, argument: None, range: word.range.clone() })? {
            (term, Type::Actor) => {
                Ok(Addressee::Value(super::Expr::of_term(term, Type::Actor, word.text, location)))
            }
            (_, ty) => {
                let problem = format!("expected an actor, but `{}` is {}", word.text, ty.described());
                Err(Mistake::new(Code::WrongType, word.range.clone(), problem)
                    .hint("declare it as `{ type: actor }`, or quote a name that holds spaces"))
            }
        }
    }

    /// `NAME` or `ACTOR NAME`.
    pub(super) fn aimed<'t>(
        &mut self,
        cursor: &mut Cursor<'t>,
        to: &mut Addressee,
        wanted: &str,
    ) -> Result<Word<'t>, Mistake> {
        let first = cursor.word(wanted)?;
        if !cursor.has_word() {
            return Ok(first);
        }
        *to = self.addressee(&first, self.mention(first.text, first.range.clone()).site.location())?;
        cursor.word(wanted)
    }

    pub(super) fn value(
        &mut self,
        key: &Word<'_>,
        cursor: &mut Cursor<'_>,
        ty: Option<Type>,
        values: &mut Values,
    ) -> Result<(), Mistake> {
        if values.types.iter().any(|(field, _)| field.name == key.text) {
            return Err(Mistake::new(
                Code::Duplicate,
                key.range.clone(),
                format!("`{}` is given twice", key.text),
            )
            .hint("remove one"));
        }
        let expr = self.expression(cursor, ty)?;
        values.types.push((self.mention(key.text, key.range.clone()), expr.ty));
        values.arguments.0.push((key.name(), expr));
        Ok(())
    }

    fn fields(&mut self, cursor: &mut Cursor<'_>, values: &mut Values) -> Result<(), Mistake> {
        while let Some(key) = cursor.option() {
            self.value(&key, cursor, None, values)?;
        }
        Ok(())
    }

    fn stimulus(&mut self, verb: &str, cursor: &mut Cursor<'_>, values: &mut Values) -> Result<(), Mistake> {
        while let Some(key) = cursor.option() {
            self.value(&key, cursor, Some(stimulus_option(verb, &key)?), values)?;
        }
        Ok(())
    }

    fn emit(&mut self, cursor: &mut Cursor<'_>, values: &mut Values) -> Result<Verb, Mistake> {
        let name = cursor.word("a name to emit")?.name();
        self.fields(cursor, values)?;
        let fields = values.types.iter().map(|(field, ty)| (field.name, *ty)).collect();
        self.context.uses.emits.push((name, fields));
        Ok(Verb::Emit(name))
    }

    fn raise(&mut self, cursor: &mut Cursor<'_>, values: &mut Values) -> Result<Verb, Mistake> {
        let name = cursor.word("an event")?;
        self.fields(cursor, values)?;
        self.note_event(&name, values, true);
        Ok(Verb::Raise(Event::new(name.text)))
    }

    fn note_event(&mut self, name: &Word<'_>, values: &Values, is_raised: bool) {
        let event = self.mention(name.text, name.range.clone());
        let nones = values
            .arguments
            .0
            .iter()
            .filter(|(_, expr)| &*expr.text == "none")
            .map(|&(field, _)| field)
            .collect();
        self.context.uses.events.push(Sent { event, fields: values.types.clone(), nones, is_raised });
    }

    fn send(
        &mut self,
        cursor: &mut Cursor<'_>,
        to: &mut Addressee,
        values: &mut Values,
    ) -> Result<Verb, Mistake> {
        let mut ahead = cursor.clone();
        let first = ahead.word("an event")?;
        let (name, state) = if ahead.eat("/") {
            *cursor = ahead;
            *to = self.addressee(&first, self.mention(first.text, first.range.clone()).site.location())?;
            let state = cursor.word("a state")?;
            let mention = self.mention(state.text, state.range.clone());
            self.context.uses.foreign_states.push(mention);
            (cursor.word("an event")?, Some(state.name()))
        } else {
            (self.aimed(cursor, to, "an event")?, None)
        };
        let (mut event, mut delay, mut id) = (Event { state, ..Event::new(name.text) }, None, None);
        while let Some(key) = cursor.option() {
            match key.text {
                "delay" if cursor.at_plain_number() => delay = Some(Length::Fixed(cursor.duration()?)),
                "delay" => delay = Some(Length::Seconds(self.expression(cursor, Some(Type::Float))?.into())),
                // Without a delay there is nothing to cancel, so `id` is an ordinary field.
                "id" if delay.is_some() || cursor.rest().contains("delay=") => {
                    id = Some(cursor.word("an id")?.name())
                }
                _ if read_event_option(&mut event, &key, cursor)? => {}
                _ => self.value(&key, cursor, None, values)?,
            }
        }
        self.note_event(&name, values, false);
        Ok(Verb::Send { event, delay, id })
    }

    fn trigger(
        &mut self,
        cursor: &mut Cursor<'_>,
        to: &mut Addressee,
        values: &mut Values,
    ) -> Result<Verb, Mistake> {
        let word = self.aimed(cursor, to, "a trigger")?;
        let mention = self.mention(word.text, word.range.clone());
        self.context.uses.triggers.push(mention);
        self.fields(cursor, values)?;
        Ok(Verb::Trigger { trigger: word.name(), var: hidden::trigger(word.name()) })
    }

    fn request(
        &mut self,
        cursor: &mut Cursor<'_>,
        to: &mut Addressee,
        values: &mut Values,
    ) -> Result<Verb, Mistake> {
        let word = self.aimed(cursor, to, "a brain's state")?;
        let mention = self.mention(word.text, word.range.clone());
        self.context.uses.requests.push(mention);
        let mut request = Request::new(word.text);
        while let Some(key) = cursor.option() {
            if let Some(ty) = read_request_option(&mut request, &key, cursor)? {
                self.value(&key, cursor, Some(ty), values)?;
            }
        }
        let is_inward = matches!(to, Addressee::Own) && self.context.system == Some(System::Brain);
        Ok(Verb::Request { request, is_inward })
    }

    fn experience(&mut self, cursor: &mut Cursor<'_>, values: &mut Values) -> Result<Verb, Mistake> {
        let word = cursor.word("an experience's tag, or `clear`")?;
        if word.text == "clear" {
            return Ok(Verb::Experience(None));
        }
        while let Some(key) = cursor.option() {
            self.value(&key, cursor, (key.text == "undo_first").then_some(Type::Bool), values)?;
        }
        let given = values.types.iter().zip(&values.arguments.0).map(|((key, ty), (_, expr))| Given {
            key: key.clone(),
            ty: *ty,
            constant: if let Term::Constant(value) = expr.root { Some(value) } else { None },
        });
        let tag = self.mention(word.text, word.range.clone());
        self.context.uses.experiences.push(Requested { tag, values: given.collect() });
        Ok(Verb::Experience(Some(word.name())))
    }
}
