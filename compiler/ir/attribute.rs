//! MLIR's attributes.

use std::sync::Arc;

use super::{AffineMap, Elements, IntegerSet, Name, Strides, Type};

/// What stands for `?` in an array of static sizes, offsets or strides.
pub(crate) const DYNAMIC: i64 = i64::MIN;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Attr {
    Unit,
    /// Sign-extended from its type's width, unless that is unsigned or `i1`.
    Int(i128, Type),
    /// The bits, in the type's format.
    Float(u64, Type),
    String(Arc<[u8]>),
    Type(Type),
    /// `@outer::@inner`, outermost first.
    Symbol(Arc<[Arc<str>]>),
    Array(Arc<[Attr]>),
    /// `array<i64: ...>`, of any integer type.
    Ints(Arc<[i64]>),
    Dictionary(Arc<Attrs>),
    Elements(Arc<Elements>),
    Map(Arc<AffineMap>),
    Set(Arc<IntegerSet>),
    Strided(Arc<Strides>),
    Dialect(Arc<DialectAttr>),
    /// Valid, and of no use to any op that we know: a location, for one.
    Ignored,
}

/// `#name<body> : ty`. The older spelling `#dialect<name body>` gives the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DialectAttr {
    pub name: String,
    pub body: String,
    pub ty: Option<Type>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Attrs(pub Vec<(Name, Attr)>);

impl Attrs {
    pub fn get(&self, name: &str) -> Option<&Attr> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, attr)| attr)
    }

    pub fn set(&mut self, name: impl Into<Name>, attr: Attr) {
        let name = name.into();
        match self.0.iter_mut().find(|(key, _)| *key == name) {
            Some((_, old)) => *old = attr,
            None => {
                // Most ops have one attribute at most, and a vector would make room for four.
                self.0.reserve_exact(usize::from(self.0.is_empty()));
                self.0.push((name, attr));
            }
        }
    }
}

impl Attr {
    pub fn i64(value: i64) -> Self {
        Self::Int(value.into(), Type::I64)
    }

    pub fn bool(value: bool) -> Self {
        Self::Int(value.into(), Type::I1)
    }

    pub fn string(text: &str) -> Self {
        Self::String(text.as_bytes().into())
    }

    pub fn ints(values: impl IntoIterator<Item = i64>) -> Self {
        Self::Ints(values.into_iter().collect())
    }

    pub fn map(map: AffineMap) -> Self {
        Self::Map(Arc::new(map))
    }

    pub fn dialect(name: &str, body: &str) -> Self {
        Self::Dialect(Arc::new(DialectAttr { name: name.into(), body: body.into(), ty: None }))
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(value, _) = self { i64::try_from(*value).ok() } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(bytes) = self { std::str::from_utf8(bytes).ok() } else { None }
    }

    pub fn as_type(&self) -> Option<&Type> {
        if let Self::Type(ty) = self { Some(ty) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Attr]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&AffineMap> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// A list of integers in any of its spellings: `array<i64: 1>`, `[1]` or `dense<1> : vector<1xi64>`.
    pub fn as_ints(&self) -> Option<Vec<i64>> {
        match self {
            Self::Ints(values) => Some(values.to_vec()),
            Self::Array(items) => items.iter().map(Self::as_int).collect(),
            Self::Elements(elements) => elements.as_ints(),
            _ => None,
        }
    }

    /// The case of an enumeration, spelled `#dialect.enum<case>` or, in older files, `"case"`.
    pub fn as_case(&self) -> Option<&str> {
        if let Self::Dialect(attr) = self { Some(attr.body.trim()) } else { self.as_str() }
    }

    /// The position in `cases` of an enumeration, which may be spelled by name or by that number.
    pub fn case_among(&self, cases: &[&str]) -> Option<usize> {
        match self.as_int() {
            Some(number) => usize::try_from(number).ok().filter(|&number| number < cases.len()),
            None => cases.iter().position(|&case| Some(case) == self.as_case()),
        }
    }

    /// Whether a set of flags, such as `#arith.fastmath<reassoc,contract>`, holds `flag`.
    pub fn has_flag(&self, flag: &str) -> bool {
        self.as_case().is_some_and(|flags| flags.split([',', '|']).any(|word| word.trim() == flag))
    }

    /// The type of the constant that this attribute spells.
    pub fn ty(&self) -> Option<&Type> {
        match self {
            Self::Int(_, ty) | Self::Float(_, ty) => Some(ty),
            Self::Elements(elements) => Some(&elements.ty),
            Self::Dialect(attr) => attr.ty.as_ref(),
            _ => None,
        }
    }
}
