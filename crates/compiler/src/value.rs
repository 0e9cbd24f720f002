//! Python's values while a file is traced. All but numbers are places in the heap's lists.

use super::graph::Id;

macro_rules! places {
    ($($(#[$meta:meta])* $name:ident),*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(super) struct $name(pub u32);
    )*};
}

places!(
    /// Holds one value that can change: a variable, an attribute, an element, a list's contents.
    Slot,
    Text,
    Sequence,
    List,
    /// Slots by key: a scope, a module, a class, an object or a dictionary.
    Table,
    Array,
    Function,
    Pair,
    Either,
    /// The conditions under which some code is reached.
    Path
);

/// A number's type, or an array's `dtype`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Bool,
    /// NumPy's integers other than `int64`.
    Narrow {
        bits: u8,
        is_signed: bool,
    },
    Int,
    /// NumPy's `float32`.
    Single,
    Float,
    /// For an array of anything else.
    Other,
}

/// NumPy's scalars differ from Python's in `~`, `is`, the sum of two truths, and dividing by zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Python,
    Unsure,
    NumPy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Num {
    pub id: Id,
    pub kind: Kind,
    pub origin: Origin,
}

/// What could not be compiled, and all that is made from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Unknown {
    pub id: Id,
    /// Whether it belongs to drawing or logging, and so changes nothing that it is given.
    pub is_quiet: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    None,
    Ellipsis,
    /// In a slot that has no value.
    Unbound,
    Num(Num),
    Text(Text),
    Tuple(Sequence),
    Slice(Sequence),
    /// Also a set or a deque.
    List(List),
    Dict(Table),
    Array(Array),
    Object(Table),
    Class(Table),
    Module(Table),
    Function(Function),
    /// A function and its first argument.
    Method(Pair),
    /// A class and an instance.
    Super(Pair),
    Intrinsic(u16),
    /// A dotted name from a module that the library lacks.
    Foreign(Text),
    /// One of several, as the episode decides. Each keeps its identity, so aliases hold.
    Either(Either),
    Unknown(Unknown),
}

const INT32: Kind = Kind::Narrow { bits: 32, is_signed: true };

/// By their names in NumPy.
pub(super) const KINDS: [(&str, Kind); 12] = [
    ("bool", Kind::Bool),
    ("int64", Kind::Int),
    ("float64", Kind::Float),
    ("float32", Kind::Single),
    ("int32", INT32),
    ("int8", Kind::Narrow { bits: 8, is_signed: true }),
    ("uint8", Kind::Narrow { bits: 8, is_signed: false }),
    ("int16", Kind::Narrow { bits: 16, is_signed: true }),
    ("uint16", Kind::Narrow { bits: 16, is_signed: false }),
    ("uint32", Kind::Narrow { bits: 32, is_signed: false }),
    ("uint64", Kind::Narrow { bits: 64, is_signed: false }),
    ("object", Kind::Other),
];

impl Kind {
    pub(super) fn name(self) -> &'static str {
        KINDS.iter().find(|it| it.1 == self).map_or("object", |it| it.0)
    }

    pub(super) fn is_real(self) -> bool {
        matches!(self, Self::Single | Self::Float)
    }

    pub(super) fn is_whole(self) -> bool {
        !self.is_real() && self != Self::Other
    }

    /// Whether a value that has either, as the episode decides, is taken to have the wider one.
    pub(super) fn blends_with(self, other: Self) -> bool {
        self == other
            || self.is_real() && other.is_real()
            || matches!((self, other), (Self::Int, INT32) | (INT32, Self::Int))
    }

    /// One that holds both.
    pub(super) fn with(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Other, _) | (_, Self::Other) => Self::Other,
            (Self::Bool, kind) | (kind, Self::Bool) => kind,
            (Self::Single, Self::Narrow { bits: ..=16, .. })
            | (Self::Narrow { bits: ..=16, .. }, Self::Single) => Self::Single,
            _ if self.is_real() || other.is_real() => Self::Float,
            (Self::Narrow { bits: a, is_signed: p }, Self::Narrow { bits: b, is_signed: q }) => {
                let is_signed = p || q;
                let needed = |bits: u8, own: bool| if own == is_signed { bits } else { 2 * bits };
                match needed(a, p).max(needed(b, q)) {
                    64.. if is_signed => Self::Int,
                    bits => Self::Narrow { bits, is_signed },
                }
            }
            _ => Self::Int,
        }
    }
}

impl Origin {
    /// Of what an operator makes from both.
    pub(super) fn with(self, other: Self) -> Self {
        if self as u8 > other as u8 { self } else { other }
    }
}

impl Num {
    pub(super) fn python(id: Id, kind: Kind) -> Value {
        Value::Num(Self { id, kind, origin: Origin::Python })
    }

    /// With a type that stands for its own or the other's.
    pub(super) fn or_like(self, other: Self) -> Self {
        let is_same = self.origin == other.origin && self.kind.blends_with(other.kind);
        let origin = if is_same { self.origin } else { Origin::Unsure };
        Self { id: self.id, kind: self.kind.with(other.kind), origin }
    }
}

pub(super) fn boolean(truth: Id) -> Value {
    Num::python(truth, Kind::Bool)
}
