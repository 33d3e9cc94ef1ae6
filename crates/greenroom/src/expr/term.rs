//! A compiled expression.

use crate::base::{Location, Name, Type, Value, words};

/// Whose variable a term reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Own,
    /// The character that is using an object, or looking at it.
    User,
}

words! {
    /// Longer spellings come first, because the parser takes the first that fits.
    pub(crate) enum Comparison {
        Equal = "==",
        Unequal = "!=",
        AtMost = "<=",
        AtLeast = ">=",
        Less = "<",
        Greater = ">",
    }
}

impl Comparison {
    #[inline]
    pub(super) fn holds(self, left: Value, right: Value) -> bool {
        match (left, right) {
            (Value::Int(left), Value::Int(right)) => self.orders(left, right),
            (Value::Float(left), Value::Float(right)) => self.orders(left, right),
            _ if left == right => self.orders((), ()),
            _ => self == Self::Unequal,
        }
    }

    #[inline(always)]
    pub(super) fn orders<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::AtMost => left <= right,
            Self::AtLeast => left >= right,
            Self::Less => left < right,
            Self::Greater => left > right,
        }
    }
}

words! {
    pub(crate) enum Operator {
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        Remainder = "%",
    }
}

words! {
    pub(crate) enum Function {
        Min = "min",
        Max = "max",
        Abs = "abs",
        Clamp = "clamp",
        Distance = "distance",
        Random = "random",
        Vec3 = "vec3",
    }
}

words! {
    pub(crate) enum Quantifier {
        Count = "count",
        Any = "any",
        All = "all",
    }
}

impl Quantifier {
    /// The answer, given whether the condition holds of each actor.
    pub(crate) fn of(self, mut verdicts: impl Iterator<Item = bool>) -> Value {
        match self {
            Self::Count => Value::Int(verdicts.map(i64::from).sum()),
            Self::Any => Value::Bool(verdicts.any(|holds| holds)),
            Self::All => Value::Bool(verdicts.all(|holds| holds)),
        }
    }

    pub(crate) fn ty(self) -> Type {
        if self == Self::Count { Type::Int } else { Type::Bool }
    }
}

/// A node of an expression. Types are checked and conversions spelt out, so both sides of an operator agree.
#[derive(Clone, Debug)]
pub(crate) enum Term {
    Constant(Value),
    /// `ty` gives the default for an actor that lacks the variable.
    Var {
        of: Subject,
        name: Name,
        ty: Type,
    },
    /// True while a hidden counter is above zero.
    InState {
        of: Subject,
        counter: Name,
    },
    Actor(Subject),
    World,
    /// The actor that a quantifier is asking about.
    It,
    /// Another actor's variable, as it was when the phase began.
    Across {
        actor: Box<Term>,
        name: Name,
        ty: Type,
    },
    Quantify {
        how: Quantifier,
        tag: Name,
        condition: Option<Box<Term>>,
    },
    TimeInState,
    EventAge,
    Field {
        name: Name,
        ty: Type,
    },
    Not(Box<Term>),
    ToFloat(Box<Term>),
    Axis(Box<Term>, usize),
    And(Box<[Term; 2]>),
    Or(Box<[Term; 2]>),
    Compare(Comparison, Box<[Term; 2]>),
    Calculate(Operator, Box<[Term; 2]>),
    Call(Function, Box<[Term]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(super) root: Term,
    pub(crate) ty: Type,
    pub(crate) text: Box<str>,
    /// Each thing that it reads, as written, to explain its value.
    pub(super) parts: Box<[(Box<str>, Term)]>,
    pub(crate) location: Location,
    /// Whether its value can change while no variable does: it reads the time, or where an actor is.
    pub(crate) is_restless: bool,
}

impl Expr {
    pub(crate) fn constant(value: Value, location: Location) -> Self {
        Self::of_term(Term::Constant(value), value.ty(), &value.to_string(), location)
    }

    pub(crate) fn of_term(root: Term, ty: Type, text: &str, location: Location) -> Self {
        Self { root, ty, text: text.into(), parts: Box::default(), location, is_restless: false }
    }

    /// The word that it is, if it is nothing more.
    pub(crate) fn word(&self) -> Option<Name> {
        if let Term::Constant(Value::Name(word)) = self.root { word } else { None }
    }

    /// The actor's own variables that it reads, triggers included.
    pub(crate) fn vars(&self) -> impl Iterator<Item = Name> {
        self.reads(Subject::Own)
    }

    pub(super) fn reads(&self, subject: Subject) -> impl Iterator<Item = Name> {
        self.parts.iter().filter_map(move |(_, term)| match *term {
            Term::Var { of, name, .. } | Term::InState { of, counter: name } if of == subject => Some(name),
            _ => None,
        })
    }
}
