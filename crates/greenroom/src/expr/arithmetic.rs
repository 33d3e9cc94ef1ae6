//! Sums that cannot fail. Division by zero gives 0, and overflow gives the nearest number there is.

use super::term::Operator;
use crate::base::{Assignment, Value, Vec3};

/// What went wrong in a sum, in words that follow "the expression".
pub(super) type Fault = Option<&'static str>;

const DIVIDES_BY_ZERO: Fault = Some("divides by zero, which gives 0");
const OVERFLOWS: Fault = Some("overflows, which gives the nearest number there is");

/// The operands are of types that the operator takes.
#[inline]
pub(super) fn calculate(operator: Operator, left: Value, right: Value, fault: &mut Fault) -> Value {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => Value::Int(ints(operator, a, b, fault)),
        (Value::Float(a), Value::Float(b)) => Value::Float(floats(operator, a, b, fault)),
        _ => {
            let (a, b) = (axes(left), axes(right));
            Value::Vec3([0, 1, 2].map(|axis| floats(operator, a[axis], b[axis], fault)).into())
        }
    }
}

/// What a variable holds after an assignment, and what went wrong. Both values have the variable's type.
#[inline]
pub(crate) fn assigned(old: Value, how: Assignment, value: Value) -> (Value, Option<&'static str>) {
    let mut fault = None;
    let new = match (how, old) {
        (Assignment::Set, _) | (_, Value::Bool(_) | Value::Name(_) | Value::Actor(_)) => value,
        (Assignment::Add, _) => calculate(Operator::Add, old, value, &mut fault),
        (Assignment::Subtract, _) => calculate(Operator::Subtract, old, value, &mut fault),
    };
    (new, fault)
}

fn axes(value: Value) -> [f32; 3] {
    value.get::<Vec3>().map_or([value.get().unwrap_or(0.0); 3], Into::into)
}

#[inline(always)]
pub(super) fn ints(operator: Operator, a: i64, b: i64, fault: &mut Fault) -> i64 {
    let (exact, nearest): (_, fn(i64, i64) -> i64) = match operator {
        Operator::Add => (a.checked_add(b), i64::saturating_add),
        Operator::Subtract => (a.checked_sub(b), i64::saturating_sub),
        Operator::Multiply => (a.checked_mul(b), i64::saturating_mul),
        Operator::Divide | Operator::Remainder if b == 0 => {
            *fault = DIVIDES_BY_ZERO;
            return 0;
        }
        Operator::Divide => (a.checked_div(b), i64::saturating_div),
        Operator::Remainder => return a.wrapping_rem(b),
    };
    exact.unwrap_or_else(|| {
        *fault = OVERFLOWS;
        nearest(a, b)
    })
}

#[inline(always)]
pub(super) fn floats(operator: Operator, a: f32, b: f32, fault: &mut Fault) -> f32 {
    let result = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide | Operator::Remainder if b == 0.0 => {
            *fault = DIVIDES_BY_ZERO;
            0.0
        }
        Operator::Divide => a / b,
        Operator::Remainder => libm::fmodf(a, b),
    };
    finite(result, fault)
}

#[inline]
pub(super) fn finite(number: f32, fault: &mut Fault) -> f32 {
    if number.is_finite() {
        return number;
    }
    *fault = OVERFLOWS;
    f32::MAX.copysign(number)
}
