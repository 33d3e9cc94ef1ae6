//! Works out the value of an expression.

use super::arithmetic::{Fault, calculate, finite};
use super::term::{Comparison, Expr, Function, Operator, Subject, Term};
use crate::base::{ActorId, Fields, Rng, Time, Type, Value, Vec3, World};

/// Where an expression or an action runs.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'e> {
    pub(crate) actor: ActorId,
    pub(crate) user: Option<ActorId>,
    /// What `time_in_state` counts from, on the actor's clock.
    pub(crate) entered_at: Time,
    /// The event's payload, and when it was sent.
    pub(crate) event: Option<(&'e Fields, Time)>,
}

impl<'e> Frame<'e> {
    /// For an expression whose scope offers nothing of an actor's.
    pub(crate) const DETACHED: Self = Self::new(ActorId::NOBODY, Time::ZERO);

    /// The same, for one that reads the fields of an event.
    pub(crate) fn detached_with(fields: &'e Fields) -> Self {
        Self { event: Some((fields, Time::ZERO)), ..Self::DETACHED }
    }

    pub(crate) const fn new(actor: ActorId, entered_at: Time) -> Self {
        Self { actor, user: None, entered_at, event: None }
    }

    #[inline]
    pub(super) fn subject(&self, subject: Subject) -> Option<ActorId> {
        match subject {
            Subject::Own => Some(self.actor),
            Subject::User => self.user,
        }
    }
}

impl Expr {
    /// The value. A fault in a sum is reported as a warning.
    #[inline]
    pub(crate) fn value(&self, world: &mut World, frame: &Frame<'_>) -> Value {
        match self.root {
            Term::Constant(value) => value,
            _ => self.evaluate(world, frame),
        }
    }

    #[inline]
    pub(crate) fn holds(&self, world: &mut World, frame: &Frame<'_>) -> bool {
        let quick = world.vars_of(frame.actor).and_then(|vars| self.at_a_glance(vars));
        quick.unwrap_or_else(|| matches!(self.value(world, frame), Value::Bool(true)))
    }

    /// The value, with nothing reported and nothing changed.
    pub(crate) fn peek(&self, world: &World, frame: &Frame<'_>) -> Value {
        Evaluator::new(world, frame).value(&self.root)
    }

    /// Each thing that the expression reads, as in "hp is 3".
    pub(crate) fn parts(&self, world: &World, frame: &Frame<'_>) -> Vec<String> {
        let mut evaluator = Evaluator::new(world, frame);
        let tell = |(text, term): &(Box<str>, Term)| match (term, evaluator.value(term)) {
            (Term::Call(Function::Distance, _), Value::Float(f32::MAX)) => {
                format!("{text} is endless (one of them has no place)")
            }
            (_, value) => format!("{text} is {}", world.show(value)),
        };
        self.parts.iter().map(tell).collect()
    }

    /// Why a condition does not hold.
    pub(crate) fn why_not(&self, world: &World, frame: &Frame<'_>) -> String {
        self.account(false, world, frame)
    }

    /// Why it does.
    pub(crate) fn why(&self, world: &World, frame: &Frame<'_>) -> String {
        self.account(true, world, frame)
    }

    /// Whether its value depends on the event that it is asked about.
    pub(crate) fn reads_event(&self) -> bool {
        self.parts.iter().any(|(text, _)| text.contains("event."))
    }

    fn account(&self, value: bool, world: &World, frame: &Frame<'_>) -> String {
        match &self.parts[..] {
            [] => format!("`{}` is {value}", self.text),
            [(only, _)] if *only == self.text => format!("`{only}` is {value}"),
            _ => format!("`{}` is {value}, as {}", self.text, self.parts(world, frame).join(" and ")),
        }
    }

    #[inline(never)]
    fn evaluate(&self, world: &mut World, frame: &Frame<'_>) -> Value {
        let mut evaluator = Evaluator::new(world, frame);
        let value = evaluator.value(&self.root);
        let Evaluator { rng, fault, .. } = evaluator;
        if let Some(rng) = rng {
            world.actor_mut(frame.actor).rng = rng;
        }
        if let Some(fault) = fault {
            let actor = world.is_alive(frame.actor).then_some(frame.actor);
            world.warn(actor, self.location, format!("`{}` {fault}", self.text));
        }
        value
    }
}

struct Evaluator<'a> {
    world: &'a World,
    frame: &'a Frame<'a>,
    /// The actor's generator, once it has been drawn from.
    rng: Option<Rng>,
    fault: Fault,
    it: Option<ActorId>,
}

impl<'a> Evaluator<'a> {
    fn new(world: &'a World, frame: &'a Frame<'a>) -> Self {
        Self { world, frame, rng: None, fault: None, it: None }
    }

    /// Most terms are constants and the actor's own variables, which need no call.
    #[inline(always)]
    fn operand(&mut self, term: &Term) -> Value {
        match *term {
            Term::Constant(value) => value,
            Term::Var { of: Subject::Own, name, ty }
                if let Some(value) = self.world.get(self.frame.actor, name)
                    && value.ty() == ty =>
            {
                value
            }
            _ => self.value(term),
        }
    }

    fn value(&mut self, term: &Term) -> Value {
        let (world, frame) = (self.world, self.frame);
        let or_default =
            |value: Option<Value>, ty: Type| value.and_then(|v| v.coerce(ty)).unwrap_or(ty.default_value());
        let since = |then: Time| Value::Float((world.now(frame.actor) - then).as_secs_f32());
        match *term {
            Term::Constant(value) => value,
            Term::Var { of, name, ty } => {
                or_default(frame.subject(of).and_then(|id| world.get(id, name)), ty)
            }
            Term::InState { of, counter } => {
                Value::Bool(frame.subject(of).and_then(|id| world.get_as::<i64>(id, counter)) > Some(0))
            }
            Term::Actor(subject) => Value::Actor(frame.subject(subject)),
            Term::World => Value::Actor(world.world_actor()),
            Term::It => Value::Actor(self.it),
            Term::Across { ref actor, name, ty } => {
                let actor: Option<ActorId> = self.value(actor).get().flatten();
                or_default(actor.and_then(|id| world.get_across(id, name)), ty)
            }
            Term::Quantify { how, tag, ref condition } => how.of(world.tagged(tag).map(|id| {
                condition.as_ref().is_none_or(|condition| {
                    self.it = Some(id);
                    self.holds(condition)
                })
            })),
            Term::TimeInState => since(frame.entered_at),
            Term::EventAge => frame.event.map_or(Value::Float(0.0), |(_, sent_at)| since(sent_at)),
            Term::Field { name, ty } => {
                match or_default(frame.event.and_then(|(fields, _)| fields.value(name)), ty) {
                    Value::Actor(id) => Value::Actor(id.filter(|&id| world.is_alive(id))),
                    other => other,
                }
            }
            Term::Not(ref inner) => Value::Bool(!self.holds(inner)),
            Term::ToFloat(ref inner) => or_default(Some(self.value(inner)), Type::Float),
            Term::Axis(ref inner, axis) => {
                Value::Float(<[f32; 3]>::from(self.point(inner).unwrap_or(Vec3::ZERO))[axis])
            }
            Term::And(ref pair) => Value::Bool(self.holds(&pair[0]) && self.holds(&pair[1])),
            Term::Or(ref pair) => Value::Bool(self.holds(&pair[0]) || self.holds(&pair[1])),
            Term::Compare(how, ref pair) => {
                Value::Bool(how.holds(self.operand(&pair[0]), self.operand(&pair[1])))
            }
            Term::Calculate(operator, ref pair) => {
                calculate(operator, self.operand(&pair[0]), self.operand(&pair[1]), &mut self.fault)
            }
            Term::Call(function, ref arguments) => self.call(function, arguments),
        }
    }

    fn holds(&mut self, term: &Term) -> bool {
        matches!(self.value(term), Value::Bool(true))
    }

    fn point(&mut self, term: &Term) -> Option<Vec3> {
        match self.value(term) {
            Value::Actor(id) => Some(self.world.actor(id?).place?.at),
            other => other.get(),
        }
    }

    fn call(&mut self, function: Function, arguments: &[Term]) -> Value {
        let lesser = |a, b| if Comparison::Less.holds(b, a) { b } else { a };
        let greater = |a, b| if Comparison::Greater.holds(b, a) { b } else { a };
        let mut values = arguments.iter().map(|argument| self.value(argument));
        let mut next = || values.next().unwrap_or(Value::Int(0));
        match function {
            Function::Min => (1..arguments.len()).fold(next(), |least, _| lesser(least, next())),
            Function::Max => (1..arguments.len()).fold(next(), |most, _| greater(most, next())),
            Function::Clamp => lesser(greater(next(), next()), next()),
            Function::Vec3 => Value::Vec3([(); 3].map(|()| next().get().unwrap_or(0.0)).into()),
            Function::Abs => match next() {
                Value::Float(float) => Value::Float(float.abs()),
                int => calculate(
                    Operator::Multiply,
                    int,
                    int.get().map_or(0, i64::signum).into(),
                    &mut self.fault,
                ),
            },
            Function::Random => {
                let bounds = (!arguments.is_empty()).then(|| (next(), next()));
                self.random(bounds)
            }
            // Nobody, or an actor with no place, is farther away than anything.
            Function::Distance => {
                Value::Float(match (self.point(&arguments[0]), self.point(&arguments[1])) {
                    (Some(a), Some(b)) => finite((a - b).length(), &mut self.fault),
                    _ => f32::MAX,
                })
            }
        }
    }

    fn random(&mut self, bounds: Option<(Value, Value)>) -> Value {
        let rng = self.rng.get_or_insert(self.world.actor(self.frame.actor).rng);
        match bounds {
            Some((Value::Int(low), Value::Int(high))) => Value::Int(rng.between(low, high)),
            Some((Value::Float(low), Value::Float(high))) => {
                let (low, high) = (f64::from(low), f64::from(high));
                (low + (high - low) * f64::from(rng.unit())).into()
            }
            _ => Value::Float(rng.unit()),
        }
    }
}
