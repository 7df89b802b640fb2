//! Blocks, and the statements in them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Access, AtomicOp, Level, Signature, Symbol, Value, ValueTable, Values};
use crate::diagnostics::Place;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Block {
    pub params: Values,
    pub stmts: Vec<Stmt>,
    pub yields: Values,
}

#[derive(Clone)]
pub(crate) struct Stmt {
    pub kind: Kind,
    pub args: Values,
    pub results: Values,
    pub blocks: Vec<Block>,
    pub place: Place,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Computes the expression of its one result.
    Let,
    Load(Access),
    /// Args: the value.
    Store(Access),
    /// Args: an `i1` for each lane. Those that are off are not touched, and become zero.
    MaskedLoad(Access),
    /// Args: the value, and an `i1` for each lane.
    MaskedStore(Access),
    /// Asks for a cache line, which need not exist.
    Prefetch(Access),
    /// Args: the operand. Gives the old integer.
    Atomic(AtomicOp, Access),
    /// Args: the expected and the new integer. Gives the old one.
    CompareSwap(Access),
    /// Without a symbol, the last arg is the function's address.
    Call(Option<Symbol>, Arc<Signature>),
    /// A call of a kernel, which keeps none of its pointers and no memory.
    Kernel(Arc<KernelCall>),
    /// Args: the function's results. Only kernels and `entries` return early, from a failed check.
    Return,
    /// Args: bytes. Gives the pointer to free, and the aligned address.
    Alloc {
        align: u32,
        on_failure: OnFailure,
    },
    /// Args: the pointer to free.
    Free,
    /// Args: an address, and how many bytes become zero there.
    Clear,
    /// Args: where to, where from, and how many bytes. The two do not overlap.
    Copy,
    /// Stack memory, the same on each execution. Gives its address.
    Slot {
        bytes: u32,
        align: u32,
    },
    /// Args: a condition, then `i64`s for the `printf` format. Stops the program if it is false.
    /// Which of two failing checks fires is unspecified, so only calls keep their order with it.
    Check(Arc<str>),
    /// Args: lower, upper, a positive step (all `i64`, signed), then the first carried values.
    /// The block takes the counter and the carried values, and yields the next ones.
    For,
    /// Args: a counter. At the end of that loop's body, it is the source's word that the iterations may run at the same
    /// time. `opt::share_loops` takes it out.
    Independent,
    /// Args: the condition. The second block is laid out apart if it is `rare`.
    If {
        rare: bool,
    },
    /// Args go to the first block, which yields a condition and then values: for the second block
    /// if it is true, which yields back to the first, or else for the results.
    While,
    /// Blocks that jump to each other, starting with the first. Each comes after its dominators.
    Graph(Vec<Exit>),
}

/// What an allocation does when there is no memory for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum OnFailure {
    /// It stops the program with a message, as each of the compiler's own must.
    Stop,
    /// It gives null, which the program can test for.
    Null,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct KernelCall {
    pub callee: Symbol,
    /// Narrowest first. The last that the CPU can run is called instead.
    pub variants: Vec<(Level, Symbol)>,
    pub signature: Arc<Signature>,
    /// For each argument, what is done to the memory that it points to. `None` if it may be used in any way.
    pub touches: Vec<Option<Touch>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Touch {
    Reads,
    Writes,
    Updates,
}

impl Touch {
    pub fn reads(self) -> bool {
        self != Self::Writes
    }

    pub fn writes(self) -> bool {
        self != Self::Reads
    }
}

/// The parts of a `For` statement.
pub(crate) struct ForLoop<'s> {
    /// Lower, upper and step.
    pub bounds: [Value; 3],
    pub counter: Value,
    /// The first carried values.
    pub inits: &'s [Value],
    /// What the body calls the carried values.
    pub params: &'s [Value],
    /// It yields the next ones.
    pub body: &'s Block,
}

/// The parts of an `Alloc` statement.
#[derive(Clone, Copy)]
pub(crate) struct Allocation {
    pub bytes: Value,
    /// The pointer to free.
    pub allocated: Value,
    /// The root of its accesses.
    pub aligned: Value,
}

/// Where a block of a graph goes, with its yields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Exit {
    Jump(usize),
    /// Yields: the condition, the arguments of the first block, those of the second.
    Branch(usize, usize),
    /// The yields are the graph's results.
    Leave,
    Unreachable,
}

impl Exit {
    /// The same exit to the blocks that `new` names.
    pub fn map(self, new: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::Jump(to) => Self::Jump(new(to)),
            Self::Branch(yes, no) => Self::Branch(new(yes), new(no)),
            other => other,
        }
    }
}

impl Kind {
    pub fn access(&self) -> Option<&Access> {
        match self {
            Self::Load(access) | Self::Store(access) | Self::Prefetch(access) => Some(access),
            Self::MaskedLoad(access) | Self::MaskedStore(access) => Some(access),
            Self::Atomic(_, access) | Self::CompareSwap(access) => Some(access),
            _ => None,
        }
    }

    /// The same kind of statement on the access that `new` makes of its own.
    pub fn with_access(&self, new: impl FnOnce(&Access) -> Access) -> Self {
        match self {
            Self::Load(access) => Self::Load(new(access)),
            Self::Store(access) => Self::Store(new(access)),
            Self::MaskedLoad(access) => Self::MaskedLoad(new(access)),
            Self::MaskedStore(access) => Self::MaskedStore(new(access)),
            Self::Prefetch(access) => Self::Prefetch(new(access)),
            Self::Atomic(op, access) => Self::Atomic(*op, new(access)),
            Self::CompareSwap(access) => Self::CompareSwap(new(access)),
            other => other.clone(),
        }
    }
}

/// The place does not count, so that code which occurs twice can be shared.
impl PartialEq for Stmt {
    fn eq(&self, other: &Self) -> bool {
        self.meaning() == other.meaning()
    }
}

impl Eq for Stmt {}

impl Hash for Stmt {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.meaning().hash(state);
    }
}

impl Stmt {
    fn meaning(&self) -> (&Kind, &[Value], &[Value], &[Block]) {
        (&self.kind, &self.args, &self.results, &self.blocks)
    }

    pub fn as_for(&self) -> Option<ForLoop<'_>> {
        let body = self.blocks.first().filter(|_| self.kind == Kind::For)?;
        let (&bounds, inits) = self.args.split_first_chunk()?;
        let (&counter, params) = body.params.split_first()?;
        Some(ForLoop { bounds, counter, inits, params, body })
    }

    pub fn as_allocation(&self) -> Option<Allocation> {
        let Kind::Alloc { .. } = self.kind else { return None };
        Some(Allocation { bytes: self.args[0], allocated: self.results[0], aligned: self.results[1] })
    }

    /// The value that a load gives, or that a store takes.
    pub fn accessed(&self) -> Value {
        self.results.first().copied().unwrap_or_else(|| self.args[0])
    }

    /// Whether its blocks may run more than once.
    pub fn may_repeat(&self) -> bool {
        matches!(self.kind, Kind::For | Kind::While | Kind::Graph(_))
    }

    /// Calls `visit` on each value that the statement itself reads.
    pub fn each_operand(&self, values: &ValueTable, mut visit: impl FnMut(Value)) {
        match self.kind {
            Kind::Let => values.each_operand(self.results[0], visit),
            _ => self
                .args
                .iter()
                .copied()
                .chain(self.kind.access().into_iter().flat_map(Access::values))
                .for_each(&mut visit),
        }
    }

    /// Calls `visit` on this statement and on all inside it, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        visit(self);
        self.blocks.iter().for_each(|block| block.walk(visit));
    }

    /// Whether `test` holds for this statement or any inside it.
    pub fn any(&self, test: &mut impl FnMut(&Stmt) -> bool) -> bool {
        test(self) || self.blocks.iter().flat_map(|block| &block.stmts).any(|stmt| stmt.any(test))
    }

    /// Calls `visit` on each value read by this statement or inside it.
    pub fn each_use(&self, values: &ValueTable, visit: &mut impl FnMut(Value)) {
        self.walk(&mut |stmt| {
            stmt.each_operand(values, &mut *visit);
            stmt.blocks.iter().flat_map(|block| &block.yields).for_each(|&value| visit(value));
        });
    }
}

impl Block {
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        self.stmts.iter().for_each(|stmt| stmt.walk(visit));
    }
}
