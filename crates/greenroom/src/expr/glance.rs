//! The quick way through the commonest expressions: tests and sums of constants and the actor's own variables.
//!
//! Each type has its own walk, so numbers stay in registers. It gives up on any other term, and on a sum with a
//! fault. The evaluator then starts again, as nothing has changed.

use super::arithmetic::{Fault, floats, ints};
use super::term::{Comparison, Expr, Operator, Subject, Term};
use crate::base::{ActorId, Assignment, Name, Scalar, Type, Value, Vars, World};

pub(crate) trait Glance: Scalar {
    /// The value of a term that is neither a constant nor a variable.
    fn of_compound(term: &Term, vars: &Vars) -> Option<Self>;
}

trait Number: Glance + PartialOrd {
    fn calculate(operator: Operator, left: Self, right: Self, fault: &mut Fault) -> Self;
}

impl Expr {
    /// The value, if it is a `T` that can be told so.
    #[inline(always)]
    pub(crate) fn at_a_glance<T: Glance>(&self, vars: &Vars) -> Option<T> {
        if is_leaf(&self.root) { leaf(&self.root, vars) } else { T::of_compound(&self.root, vars) }
    }

    /// Assigns it to the actor's own variable. `None` if that is still to do.
    #[inline(always)]
    pub(super) fn assign_at_a_glance(
        &self,
        world: &mut World,
        actor: ActorId,
        var: Name,
        how: Assignment,
    ) -> Option<()> {
        match (self.ty, how) {
            (Type::Int, _) => self.assign_number::<i64>(world, actor, var, how),
            (Type::Float, _) => self.assign_number::<f32>(world, actor, var, how),
            (Type::Bool, Assignment::Set) => {
                let new = operand::<bool>(&self.root, &world.actor(actor).vars)?;
                world.update(actor, var, |_| Some(new))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn assign_number<T: Number>(
        &self,
        world: &mut World,
        actor: ActorId,
        var: Name,
        how: Assignment,
    ) -> Option<()> {
        let number = self.at_a_glance::<T>(&world.actor(actor).vars)?;
        world.update(actor, var, |old| match how {
            Assignment::Set => Some(number),
            Assignment::Add => faultless(Operator::Add, old, number),
            Assignment::Subtract => faultless(Operator::Subtract, old, number),
        })
    }
}

#[inline(always)]
fn is_leaf(term: &Term) -> bool {
    matches!(term, Term::Constant(_) | Term::Var { .. })
}

#[inline(always)]
fn leaf<T: Glance>(term: &Term, vars: &Vars) -> Option<T> {
    match *term {
        Term::Constant(value) => T::from_value(value),
        Term::Var { of: Subject::Own, name, ty } if ty == T::TYPE => vars.scalar(name),
        _ => None,
    }
}

/// The recursion is kept out of line, so that the top of an expression can be inlined.
#[inline(always)]
fn operand<T: Glance>(term: &Term, vars: &Vars) -> Option<T> {
    #[inline(never)]
    fn nested<T: Glance>(term: &Term, vars: &Vars) -> Option<T> {
        T::of_compound(term, vars)
    }
    if is_leaf(term) { leaf(term, vars) } else { nested(term, vars) }
}

#[inline(always)]
fn faultless<T: Number>(operator: Operator, left: T, right: T) -> Option<T> {
    let mut fault = None;
    let result = T::calculate(operator, left, right, &mut fault);
    fault.is_none().then_some(result)
}

#[inline(always)]
fn sum<T: Number>(term: &Term, vars: &Vars) -> Option<T> {
    let Term::Calculate(operator, ref pair) = *term else { return None };
    faultless(operator, operand(&pair[0], vars)?, operand(&pair[1], vars)?)
}

#[inline(always)]
fn compare<T: Number>(how: Comparison, left: &Term, right: T, vars: &Vars) -> Option<bool> {
    Some(how.orders(operand(left, vars)?, right))
}

impl Glance for i64 {
    #[inline(always)]
    fn of_compound(term: &Term, vars: &Vars) -> Option<Self> {
        sum(term, vars)
    }
}

impl Glance for f32 {
    #[inline(always)]
    fn of_compound(term: &Term, vars: &Vars) -> Option<Self> {
        sum(term, vars)
    }
}

impl Glance for bool {
    #[inline(always)]
    fn of_compound(term: &Term, vars: &Vars) -> Option<Self> {
        let Term::Compare(how, ref pair) = *term else { return logic(term, vars) };
        match pair[1] {
            Term::Constant(Value::Int(right)) => compare(how, &pair[0], right, vars),
            Term::Constant(Value::Float(right)) => compare(how, &pair[0], right, vars),
            _ => other_comparison(how, pair, vars),
        }
    }
}

#[inline(never)]
fn logic(term: &Term, vars: &Vars) -> Option<bool> {
    match term {
        Term::Not(inner) => Some(!operand(inner, vars)?),
        Term::And(pair) => Some(operand(&pair[0], vars)? && operand(&pair[1], vars)?),
        Term::Or(pair) => Some(operand(&pair[0], vars)? || operand(&pair[1], vars)?),
        _ => None,
    }
}

#[inline(never)]
fn other_comparison(how: Comparison, pair: &[Term; 2], vars: &Vars) -> Option<bool> {
    match *pair {
        [ref left, Term::Var { ty: Type::Int, .. }] => {
            compare::<i64>(how, left, operand(&pair[1], vars)?, vars)
        }
        [ref left, Term::Var { ty: Type::Float, .. }] => {
            compare::<f32>(how, left, operand(&pair[1], vars)?, vars)
        }
        [Term::Var { of: Subject::Own, name, ty }, Term::Constant(constant)] => {
            Some(how.holds(vars.get(name).filter(|value| value.ty() == ty)?, constant))
        }
        _ => None,
    }
}

impl Number for i64 {
    #[inline(always)]
    fn calculate(operator: Operator, left: Self, right: Self, fault: &mut Fault) -> Self {
        ints(operator, left, right, fault)
    }
}

impl Number for f32 {
    #[inline(always)]
    fn calculate(operator: Operator, left: Self, right: Self, fault: &mut Fault) -> Self {
        floats(operator, left, right, fault)
    }
}
