//! The values of variables, payloads and expressions.

use std::fmt;

use super::{ActorId, Name, Vec3, words};

words! {
    /// The type of a [`Value`].
    #[non_exhaustive]
    pub enum Type {
        /// True or false.
        Bool = "bool",
        /// A whole number.
        Int = "int",
        /// A finite number.
        Float = "float",
        /// A name, or none.
        Name = "name",
        /// A point or an offset.
        Vec3 = "vec3",
        /// An actor, or none.
        Actor = "actor",
    }
}

impl Type {
    /// False, zero or none.
    pub(crate) fn default_value(self) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Int => Value::Int(0),
            Self::Float => Value::Float(0.0),
            Self::Name => Value::Name(None),
            Self::Vec3 => Value::Vec3(Vec3::ZERO),
            Self::Actor => Value::Actor(None),
        }
    }

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    /// The type as a noun in a sentence.
    pub(crate) fn described(self) -> String {
        let article = if matches!(self, Self::Int | Self::Actor) { "an" } else { "a" };
        format!("{article} {self}")
    }
}

/// The value of a variable or a field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A finite number.
    Float(f32),
    /// A name, or none.
    Name(Option<Name>),
    /// A point or an offset.
    Vec3(Vec3),
    /// An actor, or none. A variable becomes none when its actor despawns.
    Actor(Option<ActorId>),
}

impl Value {
    /// The value's type.
    pub fn ty(self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Name(_) => Type::Name,
            Self::Vec3(_) => Type::Vec3,
            Self::Actor(_) => Type::Actor,
        }
    }

    /// The value as a Rust type, if it is one.
    pub fn get<T: VarType>(self) -> Option<T> {
        T::from_value(self)
    }

    /// The same value as type `ty`. An int becomes a float, and `none` suits a name or an actor.
    pub(crate) fn coerce(self, ty: Type) -> Option<Value> {
        match (self, ty) {
            (Self::Int(int), Type::Float) => Some(Self::Float(int as f32)),
            (Self::Name(None) | Self::Actor(None), Type::Name | Type::Actor) => Some(ty.default_value()),
            _ => (self.ty() == ty).then_some(self),
        }
    }

    pub(crate) fn is_finite(self) -> bool {
        match self {
            Self::Float(float) => float.is_finite(),
            Self::Vec3(vector) => vector.is_finite(),
            _ => true,
        }
    }
}

/// The value as an expression would spell it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Name(Some(name)) => write!(f, "\"{name}\""),
            Self::Vec3(value) => value.fmt(f),
            Self::Actor(Some(actor)) => actor.fmt(f),
            Self::Name(None) | Self::Actor(None) => f.write_str("none"),
        }
    }
}

/// A Rust type that a variable can hold: `bool`, `i64`, `f32`, `Option<Name>`, [`Vec3`] or `Option<ActorId>`.
pub trait VarType: Into<Value> + Copy + sealed::Sealed {
    /// The type's name in files.
    const TYPE: Type;

    /// The value as this type, if it is one.
    fn from_value(value: Value) -> Option<Self>;
}

/// A bool, an int or a float.
pub(crate) trait Scalar: VarType + Copy + PartialEq + Into<Value> {}

impl Scalar for bool {}
impl Scalar for i64 {}
impl Scalar for f32 {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! var_types {
    ($($variant:ident($rust:ty)),+) => {$(
        impl sealed::Sealed for $rust {}

        impl VarType for $rust {
            const TYPE: Type = Type::$variant;

            #[inline]
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(inner) } else { None }
            }
        }

        impl From<$rust> for Value {
            #[inline]
            fn from(inner: $rust) -> Self {
                Self::$variant(inner)
            }
        }
    )+};
}
var_types!(Bool(bool), Int(i64), Float(f32), Name(Option<Name>), Vec3(Vec3), Actor(Option<ActorId>));

impl From<i32> for Value {
    fn from(int: i32) -> Self {
        Self::Int(int.into())
    }
}

impl From<f64> for Value {
    fn from(float: f64) -> Self {
        Self::Float(float as f32)
    }
}

impl From<Name> for Value {
    fn from(name: Name) -> Self {
        Self::Name(Some(name))
    }
}

/// Empty text and `"none"` are `none`.
impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Name((!matches!(text, "" | "none")).then(|| Name::new(text)))
    }
}

impl From<[f32; 3]> for Value {
    fn from(parts: [f32; 3]) -> Self {
        Self::Vec3(parts.into())
    }
}

impl From<ActorId> for Value {
    fn from(actor: ActorId) -> Self {
        Self::Actor(Some(actor))
    }
}
