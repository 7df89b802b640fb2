//! What a kernel knows of the memory that its captured pointers lead to.

use crate::lir::Value;
use crate::opt::nest::Aliasing;

/// A root that is not listed is a panel or a packed constant, which nothing else overlaps.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Buffers(pub Vec<Buffer>);

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Buffer {
    pub root: Value,
    /// The roots that may lead to the same memory.
    pub may_overlap: Vec<Value>,
    pub is_private: bool,
    /// Whether it is private, and nothing outside the kernel reads it.
    pub is_temporary: bool,
    pub constant_bytes: Option<u64>,
    /// Whether it is a large constant that its function reads elsewhere too.
    pub is_shared_weight: bool,
}

impl Buffers {
    pub fn get(&self, root: Value) -> Option<&Buffer> {
        self.0.iter().find(|buffer| buffer.root == root)
    }

    pub fn is_temporary(&self, root: Value) -> bool {
        self.get(root).is_some_and(|buffer| buffer.is_temporary)
    }
}

impl Aliasing for Buffers {
    fn are_apart(&self, a: Value, b: Value) -> bool {
        self.get(a).is_none_or(|buffer| !buffer.may_overlap.contains(&b))
    }

    fn is_private(&self, root: Value) -> bool {
        self.get(root).is_some_and(|buffer| buffer.is_private)
    }

    fn constant_bytes(&self, root: Value) -> Option<u64> {
        self.get(root)?.constant_bytes
    }
}
