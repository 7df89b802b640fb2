//! A kernel: loop nests that have been taken out of their function, to be scheduled on their own.
//!
//! It knows the rest of the program only by the values that it captures, and by what its `Buffers` say of those. So
//! equal layers of a model are equal kernels, whichever weights they have.

mod buffers;
mod guards;

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

pub(super) use buffers::{Buffer, Buffers};
pub(super) use guards::{Assumptions, Guard, SCRATCH_LIMIT};

use super::nest::{self, Editor, Loop, Memory, Mode, Node, Overlap, Scope, Terms, all_nodes, overlap};
use crate::diagnostics::{Place, join};
use crate::lir::{Move, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Kernel {
    pub terms: Terms,
    /// The variables that the caller gives values.
    pub captured: Vec<Value>,
    pub body: Vec<Node>,
    /// The terms that the caller gets back.
    pub results: Vec<Value>,
    pub buffers: Arc<Buffers>,
    pub assumptions: Arc<Assumptions>,
    /// Whether forming has changed the order of the source's iterations.
    pub is_rewritten: bool,
    /// Whether it lies in a loop that is not part of it.
    pub is_repeated: bool,
    // The steps of a schedule fill in the rest.
    pub panels: Vec<Panel>,
    pub packed_constants: Vec<PackedConstant>,
    pub prefetches: Vec<Prefetch>,
    /// For each nest that threads share, the loops whose iterations are dealt out, outermost first.
    pub parallel: Vec<Vec<Value>>,
}

/// In each iteration that has `load`, a cache line is asked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Prefetch {
    pub load: Value,
    /// A term: how far that lies beyond the first cell of the tile.
    pub bytes_ahead: Value,
}

/// A part of the scratch memory, which an operand is packed into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Panel {
    /// A variable.
    pub base: Value,
    /// A term of captured values. It is over `SCRATCH_LIMIT` if the true size is.
    pub bytes: Value,
}

/// A constant that each caller rearranges at compile time, and passes beside the captured values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PackedConstant {
    /// A variable.
    pub base: Value,
    pub columns: usize,
    /// From one panel to the next.
    pub panel_bytes: i64,
    pub packing: Packing,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Packing {
    /// The captured root of the constant.
    pub source: Value,
    pub bytes: u64,
    pub cell: usize,
    pub moves: Vec<Move>,
}

/// A loop, and where it stands.
pub(crate) struct Located<'k> {
    pub nest: &'k Loop,
    /// The point just outside it.
    pub scope: Scope<'k>,
    /// The loops around it, outermost first.
    pub around: Vec<&'k Loop>,
    /// The nodes after it, in the same body.
    pub following: &'k [Node],
}

impl Kernel {
    /// The point outside all its loops.
    pub fn scope(&self) -> Scope<'_> {
        Scope { terms: &self.terms, aliasing: &*self.buffers, outer: Default::default() }
    }

    /// The loop with this counter.
    pub fn locate(&self, counter: Value) -> Option<Located<'_>> {
        let route = self.route_to(|node| node.as_loop().is_some_and(|nest| nest.counter() == counter))?;
        let (mut nodes, mut around) = (&self.body[..], Vec::new());
        let mut following = nodes;
        for position in route {
            let nest = nodes[position].as_loop()?;
            following = &nodes[position + 1..];
            nodes = &nest.body;
            around.push(nest);
        }
        let nest = around.pop()?;
        Some(Located { nest, scope: self.scope().inside(around.iter().map(|outer| outer.axis)), around, following })
    }

    /// The first loop in the text that has one of these counters.
    pub fn outermost_of(&self, counters: &[Value]) -> Option<Located<'_>> {
        self.locate(nest::all_loops(&self.body).map(Loop::counter).find(|counter| counters.contains(counter))?)
    }

    /// The load of this variable, and the loops around it.
    pub fn locate_load(&self, value: Value) -> Option<(&Memory, Vec<&Loop>)> {
        let route = self.route_to(|node| node.as_load().is_some_and(|load| load.value == value))?;
        let (&last, outer) = route.split_last()?;
        let (mut nodes, mut around) = (&self.body[..], Vec::new());
        for &position in outer {
            let nest = nodes[position].as_loop()?;
            nodes = &nest.body;
            around.push(nest);
        }
        Some((nodes[last].as_load()?, around))
    }

    /// The positions, body by body, that lead to the first node that is wanted.
    fn route_to(&self, is_wanted: impl Fn(&Node) -> bool + Copy) -> Option<Vec<usize>> {
        fn reversed_route(nodes: &[Node], is_wanted: impl Fn(&Node) -> bool + Copy) -> Option<Vec<usize>> {
            nodes.iter().enumerate().find_map(|(position, node)| {
                let mut route =
                    if is_wanted(node) { Vec::new() } else { reversed_route(&node.as_loop()?.body, is_wanted)? };
                route.push(position);
                Some(route)
            })
        }
        reversed_route(&self.body, is_wanted).map(|route| route.into_iter().rev().collect())
    }

    /// Runs `edit` on the body that holds the loop with this counter, and tells it the loop's position there.
    pub fn edit_around<T>(&mut self, counter: Value, edit: impl FnOnce(&mut Editor, &mut Vec<Node>, usize) -> T) -> T {
        let route = self.route_to(|node| node.as_loop().is_some_and(|nest| nest.counter() == counter));
        let route = route.expect("a legal step names a loop of the kernel");
        let (&last, outer) = route.split_last().expect("a route has a step");
        let mut editor = Editor { terms: &mut self.terms, aliasing: &*self.buffers, outer: Default::default() };
        let mut nodes = &mut self.body;
        for &position in outer {
            let Node::Loop(nest) = &mut nodes[position] else { unreachable!("a route leads through loops") };
            editor.outer.push(nest.axis);
            nodes = &mut nest.body;
        }
        edit(&mut editor, nodes, last)
    }

    pub fn edit<T>(&mut self, counter: Value, edit: impl FnOnce(&mut Editor, &mut Loop) -> T) -> T {
        self.edit_around(counter, |editor, nodes, position| match &mut nodes[position] {
            Node::Loop(nest) => edit(editor, nest),
            _ => unreachable!("a route ends at the loop"),
        })
    }

    /// Puts the nodes that `replacement` makes of the loop in its place.
    pub fn replace(&mut self, counter: Value, replacement: impl FnOnce(&mut Editor, Loop) -> Vec<Node>) {
        self.edit_around(counter, |editor, nodes, position| {
            let Node::Loop(nest) = nodes.remove(position) else { unreachable!("a route ends at the loop") };
            nodes.splice(position..position, replacement(editor, nest));
        });
    }

    /// Drops the stores to temporaries that nothing is left to read.
    pub fn drop_dead_stores(&mut self) {
        fn drop_stores(nodes: &mut Vec<Node>, is_dead: &impl Fn(&Memory) -> bool) {
            nodes.retain_mut(|node| match node {
                Node::Store(store) => !is_dead(store),
                Node::Loop(nest) => {
                    drop_stores(&mut nest.body, is_dead);
                    nest.mode != Mode::Library || nest::stores(&nest.body).next().is_some()
                }
                Node::Load(_) | Node::Check(_) => true,
            });
        }
        let scope = self.scope();
        let is_read = |store: &Memory| {
            let mut loads = all_nodes(&self.body).filter_map(Node::as_load);
            loads.any(|load| overlap(&scope, &load.access, &store.access) != Overlap::Never)
        };
        let temporaries = nest::stores(&self.body).filter(|store| self.buffers.is_temporary(scope.root(store)));
        let dead: Vec<_> = temporaries.filter(|store| !is_read(store)).map(|store| store.access.clone()).collect();
        drop_stores(&mut self.body, &|store| dead.contains(&store.access));
    }

    /// The places of its nodes, in the order of the text.
    pub fn places(&self) -> Vec<Place> {
        all_nodes(&self.body).map(Node::place).collect()
    }

    pub fn verify(&self) -> Result<(), String> {
        let panels = self.panels.iter().map(|panel| panel.base);
        let constants = self.packed_constants.iter().map(|constant| constant.base);
        let given: Vec<_> = self.captured.iter().copied().chain(panels).chain(constants).collect();
        nest::verify(&self.terms, &given, &self.body, &self.results)
    }
}

impl Display for Kernel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let captured = self.captured.iter().map(|&value| format!("{value}: {}", self.terms.ty(value)));
        writeln!(f, "    captures {}", join(captured))?;
        for panel in &self.panels {
            writeln!(f, "    {} is a panel of {} bytes", panel.base, self.terms.value_text(panel.bytes))?;
        }
        for PackedConstant { base, packing, .. } in &self.packed_constants {
            writeln!(f, "    {base} is {}, packed into {} bytes", packing.source, packing.bytes)?;
        }
        f.write_str(&nest::listing(&self.terms, &self.body, 2))
    }
}
