//! Makes a kernel of a group of nests, with a table of terms of its own.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::import::{FunctionAliasing, Importer};
use crate::diagnostics::Place;
use crate::lir::{Function, Stmt, Value, ValueTable};
use crate::opt::analysis::{Roots, each_touch};
use crate::opt::kernel::{Assumptions, Buffer, Buffers, Kernel};
use crate::opt::nest::{Aliasing, Copier, Node, Terms};

/// No cache holds it, so it is read at the memory's speed in any order.
const LARGE_WEIGHT_BYTES: u64 = 16 << 20;

/// Neighbouring loops of the function, which become one kernel.
#[derive(Default)]
pub(super) struct Group<'f> {
    pub loops: Vec<&'f Stmt>,
    pub nodes: Vec<Node>,
    pub results: Vec<Value>,
    pub assumptions: Assumptions,
    pub rewrites: Vec<Rewrite>,
}

/// What forming has done.
#[derive(Clone, Copy)]
pub(crate) enum Rewrite {
    Interchanged,
    Fused,
    EdgesSplit,
}

pub(crate) struct Extracted {
    pub kernel: Kernel,
    pub site: CallSite,
}

/// Where a kernel came from.
pub(crate) struct CallSite {
    /// The counters of the function's loops that it stands for.
    pub loops: Vec<Value>,
    /// The function's values for those that it captures.
    pub arguments: Vec<Value>,
    pub rewrites: Vec<Rewrite>,
    pub place: Place,
}

pub(super) struct Extractor<'f> {
    values: &'f ValueTable,
    roots: &'f Roots,
    /// How many statements of the function read each root.
    reads: FxHashMap<Value, usize>,
}

impl<'f> Extractor<'f> {
    pub fn new(function: &'f Function, roots: &'f Roots) -> Self {
        Self { values: &function.values, roots, reads: count_reads(&function.values, &function.body.stmts) }
    }

    /// The terms are numbered in the order in which the nodes use them, so that equal nests give equal kernels.
    pub fn extract(&self, importer: &Importer, group: Group, is_repeated: bool) -> Extracted {
        let mut terms = Terms::default();
        let mut copier = Copier::new(&importer.terms, &mut terms);
        let body = group.nodes.iter().map(|node| node.map(&mut |term| copier.copy(term))).collect();
        let results = group.results.iter().map(|&term| copier.copy(term)).collect();
        let assumptions = group.assumptions.map(|term| copier.copy(term));
        let buffers = self.buffers(importer, &group, &mut copier);

        let mut outside = std::mem::take(&mut copier.new_variables);
        outside.retain(|&variable| importer.outside.contains(variable));
        let site = CallSite {
            loops: group.loops.iter().filter_map(|stmt| stmt.as_for()).map(|source| source.counter).collect(),
            arguments: outside.iter().map(|variable| importer.origins[variable]).collect(),
            rewrites: group.rewrites,
            place: group.loops[0].place,
        };
        let mut kernel = Kernel {
            captured: outside.iter().map(|&variable| copier.copy(variable)).collect(),
            terms,
            body,
            results,
            buffers: Arc::new(buffers),
            assumptions: Arc::new(assumptions),
            is_rewritten: !site.rewrites.is_empty(),
            is_repeated,
            panels: Vec::new(),
            packed_constants: Vec::new(),
            prefetches: Vec::new(),
            parallel: Vec::new(),
        };
        kernel.drop_dead_stores();
        Extracted { kernel, site }
    }

    fn buffers(&self, importer: &Importer, group: &Group, copier: &mut Copier) -> Buffers {
        let aliasing = FunctionAliasing { values: self.values, roots: self.roots, origins: &importer.origins };
        let own_reads = count_reads(self.values, group.loops.iter().copied());
        let is_read_nowhere_else = |root| self.reads.get(&root) == own_reads.get(&root);
        let roots: IndexSet<_, FxBuildHasher> =
            group.assumptions.bases().map(|base| importer.terms.root(base)).collect();
        let buffer = |&root: &Value| {
            let others = roots.iter().filter(|&&other| other != root && !aliasing.are_apart(root, other));
            Buffer {
                root: copier.copy(root),
                may_overlap: others.map(|&other| copier.copy(other)).collect(),
                is_private: aliasing.is_private(root),
                is_temporary: aliasing.is_private(root)
                    && aliasing.function_root(root).is_some_and(is_read_nowhere_else),
                constant_bytes: aliasing.constant_bytes(root),
                is_shared_weight: aliasing.constant_bytes(root).is_some_and(|bytes| bytes >= LARGE_WEIGHT_BYTES)
                    && !aliasing.function_root(root).is_some_and(is_read_nowhere_else),
            }
        };
        Buffers(roots.iter().map(buffer).collect())
    }
}

fn count_reads<'s>(values: &ValueTable, stmts: impl IntoIterator<Item = &'s Stmt>) -> FxHashMap<Value, usize> {
    let mut reads = FxHashMap::default();
    for stmt in stmts {
        stmt.walk(&mut |inner| {
            each_touch(inner, |pointer, touch| {
                if touch.reads() {
                    *reads.entry(values.root(pointer)).or_default() += 1;
                }
            });
        });
    }
    reads
}
