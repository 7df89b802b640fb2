//! What the linker is to do with each symbol.

use std::sync::Arc;

use super::{Entry, Level};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linkage {
    Local,
    Export,
    /// The linker may take another object's definition instead.
    Weak,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Visibility {
    #[default]
    Default,
    /// Only the objects of one executable or shared library see it.
    Hidden,
    /// Others see it, and cannot take its place.
    Protected,
}

/// What only the last stages need to know of an item. Few items have any.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Attributes {
    pub visibility: Visibility,
    /// Zeros, of the largest size that any object asks for.
    pub is_common: bool,
    pub comdat: Option<Comdat>,
    pub section: Option<Arc<str>>,
    /// That of a function. `Data` has its own.
    pub align: Option<u64>,
    pub keeping: Keeping,
    /// It is data that holds one address. The object has no such data, and gives its name to that address instead.
    pub is_alias: bool,
    /// It is an exported constant, and other objects may be given its address.
    pub is_handed_out: bool,
    /// It is part of the runtime, so its place is not in the source.
    pub is_runtime: bool,
    /// It is code of a kernel, which stays whole however large.
    pub is_kernel: bool,
    /// It is a kernel for the wide back end.
    pub level: Option<Level>,
    pub entry: Option<Entry>,
}

/// Who keeps an item that nothing refers to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Keeping {
    #[default]
    IfUsed,
    ByCompiler,
    /// By the compiler too.
    ByLinker,
}

/// An item's membership of a group that the linker keeps one copy of.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Comdat {
    pub name: Arc<str>,
    pub selection: Selection,
    /// Whether the item also gives way to a definition outside the group.
    pub is_weak: bool,
}

/// Which copy of a group is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    Any,
    ExactMatch,
    Largest,
    SameSize,
}

/// How the source declares a name that it does not define.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Import {
    /// Its address is zero if no object defines it.
    pub is_weak: bool,
    pub visibility: Visibility,
}
