//! Python's values while a file is traced. A number is a node of the graph with its type, and most
//! other values are indices into the heap.

use crate::graph::Id;

macro_rules! places {
    ($($(#[$meta:meta])* $name:ident),*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);
    )*};
}

places!(
    /// A mutable location: a variable, an attribute, an array's element or a list's contents.
    Slot,
    Text,
    Sequence,
    List,
    /// A map from keys to slots: a scope, a module, a class, an object or a dictionary.
    Table,
    Array,
    Data,
    Buffer,
    Function,
    Pair,
    Union,
    /// A node in the tree of conditions under which code is reached.
    Predicate
);

/// A number's type, or an array's `dtype`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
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
    /// This is the `dtype` of an array of objects.
    Other,
}

/// Whose number this is. NumPy's differ from Python's in `~`, `is`, the sum of two booleans and
/// division by zero. A number that is Python's in some lanes and NumPy's in others is `Unsure`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Python,
    Unsure,
    NumPy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Num {
    pub id: Id,
    pub kind: Kind,
    pub origin: Origin,
}

/// Stands for a value that could not be compiled, and for all that is computed from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Poison {
    pub id: Id,
    /// Whether using it is taken neither to change any argument nor to raise, as with drawing or logging.
    pub is_read_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    None,
    Ellipsis,
    /// A slot holds this before it is assigned and after it is deleted.
    Unbound,
    Num(Num),
    Text(Text),
    Tuple(Sequence),
    Slice(Sequence),
    /// Sets and deques are lists too, with other classes.
    List(List),
    Dict(Table),
    Array(Array),
    /// To Python, this is an array too. Only its own slot ever holds its buffer.
    Data(Data),
    Buffer(Buffer),
    Object(Table),
    Class(Table),
    Module(Table),
    Function(Function),
    /// A bound method is a function and its first argument.
    Method(Pair),
    /// `super()` gives a class and an instance.
    Super(Pair),
    Intrinsic(u16),
    /// A dotted name from a module that the library lacks. Using it gives poison.
    Foreign(Text),
    /// One of several values, each under a dynamic guard. Objects keep their identity in a union,
    /// so a later write through it reaches the right one.
    Union(Union),
    Poison(Poison),
}

const INT32: Kind = Kind::Narrow { bits: 32, is_signed: true };

pub const KINDS: [(&str, Kind); 12] = [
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
    pub fn name(self) -> &'static str {
        KINDS.iter().find(|it| it.1 == self).map_or("object", |it| it.0)
    }

    pub fn is_real(self) -> bool {
        matches!(self, Self::Single | Self::Float)
    }

    pub fn is_integer(self) -> bool {
        !self.is_real() && self != Self::Other
    }

    /// Whether a select between numbers of these kinds can be treated as the wider kind.
    pub fn blends_with(self, other: Self) -> bool {
        self == other
            || self.is_real() && other.is_real()
            || matches!((self, other), (Self::Int, INT32) | (INT32, Self::Int))
    }

    /// Gives the smallest kind that holds both.
    pub fn with(self, other: Self) -> Self {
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
    /// Gives the origin of an operator's result: one operand of NumPy's makes it NumPy's.
    pub fn with(self, other: Self) -> Self {
        if self as u8 > other as u8 { self } else { other }
    }
}

impl Num {
    pub fn python(id: Id, kind: Kind) -> Value {
        Value::Num(Self { id, kind, origin: Origin::Python })
    }

    /// Widens this number's type so that it covers the other's too, as a select needs.
    pub fn or_like(self, other: Self) -> Self {
        let is_same = self.origin == other.origin && self.kind.blends_with(other.kind);
        let origin = if is_same { self.origin } else { Origin::Unsure };
        Self { id: self.id, kind: self.kind.with(other.kind), origin }
    }
}

pub fn boolean(truth: Id) -> Value {
    Num::python(truth, Kind::Bool)
}

impl Value {
    pub fn is_mutable(self) -> bool {
        matches!(self, Self::List(_) | Self::Dict(_) | Self::Object(_)) || self.is_array()
    }

    pub fn is_array(self) -> bool {
        matches!(self, Self::Array(_) | Self::Data(_))
    }

    pub fn as_data(self) -> Option<Data> {
        if let Self::Data(data) = self { Some(data) } else { None }
    }

    pub fn as_num(self) -> Option<Num> {
        if let Self::Num(num) = self { Some(num) } else { None }
    }

    pub fn as_tuple(self) -> Option<Sequence> {
        if let Self::Tuple(items) = self { Some(items) } else { None }
    }

    pub fn as_list(self) -> Option<List> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    pub fn as_array(self) -> Option<Array> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }
}
