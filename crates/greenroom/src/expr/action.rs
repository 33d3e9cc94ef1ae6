//! Actions, and running them.

use super::errand::Errand;
use super::stimuli::{damage, post_noise};
use super::term::Subject;
use super::{Expr, Frame, Length, Term, assigned, request_with};
use crate::base::{
    ActorId, Assignment, Birth, Command, Count, Cue, Delivery, EffectKind, Event, Fields, Location, Name,
    Request, Value, World, known,
};

/// Named expressions: an action's `field=EXPR` values, or a task's `with`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments(pub(super) Vec<(Name, Expr)>);

impl Arguments {
    pub(crate) fn values(&self, world: &mut World, frame: &Frame<'_>) -> Fields {
        self.0.iter().map(|(name, expr)| (*name, expr.value(world, frame))).collect()
    }
}

/// Whom an action is aimed at.
#[derive(Clone, Debug)]
pub(super) enum Addressee {
    Own,
    Value(Expr),
    /// The actor of this name, or else every actor with this tag.
    Named(Name),
}

/// The one action that stays within the actor is kept apart from the rest, because it is the hot one.
#[derive(Clone, Debug)]
pub(super) enum Action {
    Assign { var: Name, how: Assignment, value: Expr },
    Branch(Box<(Expr, Actions, Actions)>),
    Message(Box<Message>),
}

/// An action whose result goes elsewhere: to the game, another system or another actor.
#[derive(Clone, Debug)]
pub(super) struct Message {
    pub(super) verb: Verb,
    pub(super) to: Addressee,
    pub(super) arguments: Arguments,
    pub(super) location: Location,
}

#[derive(Clone, Debug)]
pub(super) enum Verb {
    AssignUser {
        var: Name,
        how: Assignment,
        value: Expr,
    },
    AssignAcross {
        var: Name,
        how: Assignment,
        value: Expr,
    },
    Emit(Name),
    Raise(Event),
    Send {
        event: Event,
        delay: Option<Length>,
        id: Option<Name>,
    },
    Cancel(Name),
    Noise,
    Damage,
    Trigger {
        trigger: Name,
        var: Name,
    },
    /// `is_inward` for a brain's request to itself.
    Request {
        request: Request,
        is_inward: bool,
    },
    Play(Cue),
    Use(Errand),
    Experience(Option<Name>),
    Spawn(Name),
    Despawn,
    Pause(Length),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Actions {
    pub(super) list: Box<[Action]>,
}

impl FromIterator<Action> for Actions {
    fn from_iter<I: IntoIterator<Item = Action>>(actions: I) -> Self {
        Self { list: actions.into_iter().collect() }
    }
}

impl Actions {
    pub(crate) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// These, and after them `others`.
    pub(crate) fn then(self, others: Self) -> Self {
        self.list.into_iter().chain(others.list).collect()
    }

    /// Whether some branch assigns the actor's own variable.
    pub(crate) fn may_assign(&self, name: Name) -> bool {
        self.any(&|action| matches!(action, Action::Assign { var, .. } if *var == name))
    }

    /// Whether some branch despawns the actor itself.
    pub(crate) fn may_despawn_self(&self) -> bool {
        self.any(&|action| {
            matches!(action, Action::Message(message)
                if matches!((&message.verb, &message.to), (Verb::Despawn, Addressee::Own)))
        })
    }

    fn any(&self, test: &dyn Fn(&Action) -> bool) -> bool {
        self.list.iter().any(|action| match action {
            Action::Branch(branch) => branch.1.any(test) || branch.2.any(test),
            plain => test(plain),
        })
    }

    /// Each action as a count, where that is all it does.
    pub(crate) fn counts(&self) -> impl Iterator<Item = Option<Count>> {
        self.list.iter().map(Action::as_count)
    }

    #[inline(never)]
    pub(crate) fn run(&self, world: &mut World, frame: &Frame<'_>) {
        for action in &self.list {
            action.run(world, frame);
        }
    }
}

impl Action {
    fn as_count(&self) -> Option<Count> {
        let Self::Assign { var, how, value: Expr { root: Term::Constant(Value::Int(by)), .. } } = *self
        else {
            return None;
        };
        match how {
            Assignment::Add => Some(Count { var, by }),
            Assignment::Subtract => by.checked_neg().map(|by| Count { var, by }),
            Assignment::Set => None,
        }
    }

    #[inline(always)]
    fn run(&self, world: &mut World, frame: &Frame<'_>) {
        match *self {
            Self::Assign { var, how, ref value }
                if value.assign_at_a_glance(world, frame.actor, var, how).is_some() => {}
            _ => self.run_in_full(world, frame),
        }
    }

    #[inline(never)]
    fn run_in_full(&self, world: &mut World, frame: &Frame<'_>) {
        match self {
            Self::Assign { var, how, value: expr } => {
                let value = expr.value(world, frame);
                let Some(old) = world.get(frame.actor, *var) else { return };
                if let Err(error) = world.actor(frame.actor).vars.layout().check_word(*var, value) {
                    return world.warn(frame.actor, expr.location, error.to_string());
                }
                let (new, fault) = assigned(old, *how, value);
                world.set(frame.actor, *var, new);
                if let Some(fault) = fault {
                    world.warn(frame.actor, expr.location, format!("`{var} {how} {}` {fault}", expr.text));
                }
            }
            Self::Branch(branch) => {
                let (condition, then, otherwise) = &**branch;
                if condition.holds(world, frame) { then } else { otherwise }.run(world, frame);
            }
            Self::Message(message) => message.post(world, frame),
        }
    }
}

impl Addressee {
    pub(super) fn find(&self, world: &mut World, frame: &Frame<'_>, location: Location) -> Option<ActorId> {
        let (found, written) = match self {
            Addressee::Own => return Some(frame.actor),
            Addressee::Value(expr) => (expr.value(world, frame).get().flatten(), &*expr.text),
            Addressee::Named(name) => (world.named(*name), name.as_str()),
        };
        if found.is_none() {
            world.warn(frame.actor, location, format!("`{written}` is nobody, so the action does nothing"));
        }
        found
    }
}

impl Message {
    #[inline(never)]
    fn post(&self, world: &mut World, frame: &Frame<'_>) {
        if let Addressee::Named(tag) = self.to
            && world.named(tag).is_none()
            && world.is_tag(tag)
        {
            let (fields, mut last) = (self.arguments.values(world, frame), None);
            while let Some(to) = world.next_tagged(tag, last) {
                self.post_to(to, fields.clone(), world, frame);
                last = Some(to);
            }
        } else if let Some(to) = self.to.find(world, frame, self.location) {
            self.post_to(to, self.arguments.values(world, frame), world, frame);
        }
    }

    fn post_to(&self, to: ActorId, mut fields: Fields, world: &mut World, frame: &Frame<'_>) {
        let (from, location) = (frame.actor, self.location);
        let command = match self.verb {
            Verb::Emit(name) => return world.report(from, EffectKind::Emitted { name, fields }),
            Verb::Raise(ref event) => {
                return world.inward.push(Command::Raise(Event { fields, ..event.clone() }));
            }
            Verb::AssignUser { var, how, ref value } => {
                let Some(to) = frame.subject(Subject::User) else { return };
                Command::Assign { to, var, how, value: value.value(world, frame), location }
            }
            Verb::AssignAcross { var, .. } if world.standing(to).is_copy() => {
                return world.warn(
                    from,
                    location,
                    format!("only the server can set another actor's `{var}`"),
                );
            }
            Verb::AssignAcross { var, how, ref value } => {
                Command::Assign { to, var, how, value: value.value(world, frame), location }
            }
            Verb::Spawn(file) => {
                // The actor that `at` names may be gone by the end of the phase.
                if let Some(Value::Actor(Some(other))) = fields.value(known!("at"))
                    && let Some(place) = world.actor(other).place
                {
                    fields.set(known!("at"), place.at.into());
                }
                let (parent_place, depth) = (world.actor(from).place, world.spawn_depth);
                Command::Spawn(Box::new(Birth {
                    parent: from,
                    parent_place,
                    file,
                    values: fields,
                    depth,
                    location,
                }))
            }
            Verb::Pause(ref length) => Command::Pause { to, length: length.value(world, frame) },
            Verb::Send { ref event, ref delay, id } => {
                let delivery = Delivery { to, event: Event { fields, ..event.clone() }, location };
                match delay.as_ref().map(|delay| delay.value(world, frame)) {
                    None => Command::Send(delivery),
                    Some(wait) => Command::SendLater { from, due: world.now(from) + wait, id, delivery },
                }
            }
            Verb::Noise => return post_noise(world, from, &fields, location),
            Verb::Damage => damage(from, to, &fields, location),
            Verb::Cancel(id) => Command::CancelSend { from, id },
            Verb::Trigger { trigger, var } => {
                let assign =
                    |(var, value)| Command::Assign { to, var, how: Assignment::Set, value, location };
                world.outbox.extend(fields.iter().map(assign));
                Command::Trigger { to, trigger, var, location, is_private: world.is_muted() }
            }
            Verb::Request { request, is_inward } => {
                let mut request = request_with(request, &fields);
                request.instigator = request.instigator.or((to != from).then_some(from));
                let command = Command::Request { to, request, location };
                if is_inward {
                    return world.inward.push(command);
                }
                command
            }
            Verb::Play(cue) => Command::Play { to, cue, location, is_private: world.is_muted() },
            Verb::Use(ref errand) => {
                let Some(wish) = errand.wish(world, frame, location) else { return };
                Command::Use { to, wish, location }
            }
            Verb::Experience(tag) => Command::Experience { tag, values: fields },
            Verb::Despawn => Command::Despawn(to),
        };
        world.outbox.push_back(command);
    }
}
