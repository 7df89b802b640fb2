//! Legal `lir` to machine code, through Cranelift.
//!
//! Cranelift's optimiser stays off. `lir`'s builder has already folded, shared and hoisted, and the
//! optimiser would sink each operation to its first use, which makes unrolled loops spill.

mod calls;
mod constants;
mod control;
mod convention;
mod cpus;
mod frame;
mod fs1;
mod invariants;
mod lanes;
mod machine;
mod memory;
mod operations;
mod passing;
mod selects;
mod shuffles;
mod spills;
mod stubs;
mod triple;
mod uses;
pub(crate) mod wide;

use std::cell::RefCell;

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{self as clif, ExternalName, UserExternalName, types};
use cranelift_codegen::isa::unwind::UnwindInfo;
use cranelift_codegen::{CodegenError, CodegenResult, CompiledCode, Context, FinalizedMachReloc, FinalizedRelocTarget};
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use cranelift_codegen::VERSION as CRANELIFT_VERSION;
pub(crate) use machine::{Machine, list_targets};

use convention::Convention;

use crate::diagnostics::{Fault, Place, Result};
use crate::lir::{Function, Scalar, Signature, Symbol, Type, Value, ValueTable};

/// One function, ready for an object file.
#[derive(Clone, Default)]
pub(crate) struct Code {
    pub bytes: Vec<u8>,
    pub align: u64,
    pub relocations: Vec<Relocation>,
    pub unwind: Option<Unwind>,
    /// The offsets at which the source place changes.
    pub places: Vec<(u32, Place)>,
    pub listing: String,
}

#[derive(Clone)]
pub(crate) enum Unwind {
    Cranelift(UnwindInfo),
    /// On x86-64: the code starts with `push rbp` and `mov rbp, rsp`, and then saves these.
    Frame(Vec<SavedRegister>),
}

#[derive(Clone, Copy)]
pub(crate) struct SavedRegister {
    /// As instructions encode it.
    pub number: u8,
    /// Then its lowest 128 bits are saved.
    pub is_vector: bool,
    /// Bytes from its slot up to where `rbp` points.
    pub depth: u8,
    /// The offset in the code of the instruction after the store.
    pub end: u8,
}

impl SavedRegister {
    /// Slots for registers, each a number and whether it is a vector's: directly below `rbp`, the first lowest, each
    /// aligned to its size. That is how Cranelift has them.
    pub fn lay_out(registers: impl IntoIterator<Item = (u8, bool)>) -> Vec<Self> {
        let mut area: u8 = 0;
        let mut above_lowest = |(number, is_vector)| {
            let size = if is_vector { 16 } else { 8 };
            area = area.next_multiple_of(size) + size;
            Self { number, is_vector, depth: area - size, end: 0 }
        };
        let mut saved: Vec<_> = registers.into_iter().map(&mut above_lowest).collect();
        saved.iter_mut().for_each(|register| register.depth = area.next_multiple_of(16) - register.depth);
        saved
    }
}

#[derive(Clone)]
pub(crate) struct Relocation {
    pub at: u32,
    pub kind: Reloc,
    pub target: Referent,
    pub addend: i64,
}

#[derive(Clone)]
pub(crate) enum Referent {
    Symbol(Symbol),
    /// An offset in the same function.
    Label(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Listing {
    Clif,
    Asm,
}

type Symbols = IndexSet<Symbol, FxBuildHasher>;

thread_local! {
    /// They keep their allocations from one function to the next.
    static CONTEXTS: RefCell<(Context, regalloc2::Ctx)> = RefCell::new((Context::new(), regalloc2::Ctx::default()));
}

pub(crate) fn compile(machine: &Machine, function: &Function, listing: Option<Listing>) -> Result<Code> {
    CONTEXTS.with_borrow_mut(|(context, allocator)| {
        let failure = |error| failure(function, error);
        let convention = Convention::new(machine, &function.signature);
        let mut saves_fs1 = false;
        let (symbols, clif, compiled) = loop {
            context.clear();
            let fs1 = saves_fs1.then(|| fs1::reserve_slot(&mut context.func));
            let symbols = Emitter::new(machine, function, &convention, fs1, &mut context.func).function(function)?;
            let clif = (listing == Some(Listing::Clif)).then(|| context.func.display().to_string());
            let mut compiled = generate(machine, context, allocator, listing == Some(Listing::Asm)).map_err(failure)?;
            if let Some(slot) = fs1 {
                fs1::add_unwind_rule(&mut compiled, slot)?;
            }
            if saves_fs1 || !fs1::is_overwritten(machine, allocator) {
                break (symbols, clif, compiled);
            }
            saves_fs1 = true;
        };
        let buffer = &compiled.buffer;
        let placed = buffer.get_srclocs_sorted().iter().filter(|range| !range.loc.is_default());
        let mut places: Vec<_> = placed.map(|range| (range.start, Place(range.loc.bits()))).collect();
        places.dedup_by_key(|(_, place)| *place);
        Ok(Code {
            bytes: buffer.data().to_vec(),
            align: buffer.alignment.max(machine.isa().function_alignment().preferred).into(),
            relocations: buffer
                .relocs()
                .iter()
                .map(|at| relocation(at, &context.func, &symbols))
                .collect::<Result<_>>()?,
            unwind: compiled.create_unwind_info(machine.isa()).map_err(failure)?.map(Unwind::Cranelift),
            places,
            listing: clif.or(compiled.vcode).unwrap_or_default(),
        })
    })
}

/// `Context::compile` would also remove the block parameters that `Emitter::pass_on` adds.
fn generate(
    machine: &Machine,
    context: &mut Context,
    allocator: &mut regalloc2::Ctx,
    wants_listing: bool,
) -> CodegenResult<CompiledCode> {
    context.flowgraph();
    context.verify_if(machine.isa())?;
    context.eliminate_unreachable_code(machine.isa())?;
    let Context { func, domtree, .. } = context;
    let compile = |machine: &Machine, allocator: &mut _| {
        machine.isa().compile_function(func, domtree, allocator, wants_listing, &mut Default::default())
    };
    let mut stencil = compile(machine, allocator)?;
    if machine.has_fast_allocator() && frame::has_too_many_spills(allocator) {
        stencil = compile(&machine.with_thorough_allocator()?, allocator)?;
    }
    Ok(stencil.apply_params(&func.params))
}

fn failure(function: &Function, error: CodegenError) -> Fault {
    match error {
        CodegenError::ImplLimitExceeded | CodegenError::CodeTooLarge => {
            let place = function.body.stmts.first().map_or(Place::default(), |stmt| stmt.place);
            Fault::unsupported(place, "a function with so much code, or so large a stack frame")
        }
        _ => Fault::internal(format_args!("Cranelift failed: {error:?}")),
    }
}

fn relocation(reloc: &FinalizedMachReloc, function: &clif::Function, symbols: &Symbols) -> Result<Relocation> {
    let target = match &reloc.target {
        FinalizedRelocTarget::Func(offset) => Referent::Label(*offset),
        FinalizedRelocTarget::ExternalName(ExternalName::User(name)) => {
            Referent::Symbol(symbols[function.params.user_named_funcs()[*name].index as usize].clone())
        }
        FinalizedRelocTarget::ExternalName(name) => return Err(Fault::internal(format_args!("a call to {name:?}"))),
    };
    Ok(Relocation { at: reloc.offset, kind: reloc.kind, target, addend: reloc.addend })
}

/// Builds the Cranelift IR of one function.
struct Emitter<'f> {
    machine: &'f Machine,
    values: &'f ValueTable,
    signature: &'f Signature,
    convention: &'f Convention,
    /// Where RISC-V's `fs1` is saved, if it has to be.
    fs1: Option<clif::StackSlot>,
    at: FuncCursor<'f>,
    emitted: SecondaryMap<Value, PackedOption<clif::Value>>,
    /// For a value that is made again wherever it is needed, the block that holds the last copy.
    made_in: SecondaryMap<Value, PackedOption<clif::Block>>,
    slots: FxHashMap<Value, constants::Slot>,
    frame_bytes: u64,
    long_lived: EntitySet<Value>,
    spilled: FxHashMap<Value, spills::Spilled>,
    uses: uses::Uses,
    steps: FxHashMap<(clif::Block, shuffles::Step), clif::Value>,
    symbols: Symbols,
    signatures: FxHashMap<clif::Signature, clif::SigRef>,
    /// Where arguments and results lie that travel through memory. All calls share it.
    transit: Option<clif::StackSlot>,
    hot: Option<invariants::HotLoop>,
    /// How many values there were at the last call, or edge of a loop.
    settled: usize,
    cold: bool,
}

impl<'f> Emitter<'f> {
    fn new(
        machine: &'f Machine,
        function: &'f Function,
        convention: &'f Convention,
        fs1: Option<clif::StackSlot>,
        output: &'f mut clif::Function,
    ) -> Self {
        let values = &function.values;
        let mut emitted = SecondaryMap::new();
        emitted.resize(values.len());
        Self {
            machine,
            values,
            signature: &function.signature,
            convention,
            fs1,
            at: FuncCursor::new(output),
            emitted,
            made_in: SecondaryMap::new(),
            slots: FxHashMap::default(),
            frame_bytes: 0,
            long_lived: spills::long_lived(function),
            spilled: FxHashMap::default(),
            uses: uses::Uses::of(machine, function),
            steps: FxHashMap::default(),
            symbols: Symbols::default(),
            signatures: FxHashMap::default(),
            transit: None,
            hot: None,
            settled: 0,
            cold: false,
        }
    }

    fn function(mut self, function: &Function) -> Result<Symbols> {
        self.receive(function);
        self.settle();
        self.statements(&function.body)?;
        self.give_back(&function.body.yields);
        frame::share_slots(self.at.func, self.spilled.values().map(|spilled| spilled.slot));
        Ok(self.symbols)
    }

    fn name(&mut self, symbol: &Symbol) -> ExternalName {
        let (index, _) = self.symbols.insert_full(symbol.clone());
        ExternalName::user(self.at.func.declare_imported_user_function(UserExternalName::new(0, index as u32)))
    }

    fn type_of(&self, value: clif::Value) -> clif::Type {
        self.at.func.dfg.value_type(value)
    }

    fn current_block(&self) -> clif::Block {
        self.at.current_block().expect("the cursor is always in a block")
    }
}

/// An `i1` is a byte that holds 0 or 1.
fn clif_type(ty: Type) -> clif::Type {
    let lane = match ty.scalar {
        Scalar::F32 => types::F32,
        Scalar::F64 => types::F64,
        Scalar::Float(_) => types::F16,
        int => clif::Type::int_with_byte_size(int.bytes() as u16).expect("an integer has at most 128 bits"),
    };
    lane.by(ty.lanes.into()).expect("`legalize` leaves only whole registers")
}
