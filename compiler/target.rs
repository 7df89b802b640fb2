//! What the stages need to know about the machine that the code is for.

use crate::lir::{Level, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Isa {
    X86_64,
    Aarch64,
    Riscv64,
    S390x,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Elf,
    MachO,
    Coff,
}

/// The system and its C library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Environment {
    Gnu,
    Musl,
    Android,
    MacOs,
    Mingw,
    Msvc,
    /// There are no threads and no shared libraries.
    BareMetal,
}

impl Environment {
    pub fn format(self) -> Format {
        match self {
            Self::Gnu | Self::Musl | Self::Android | Self::BareMetal => Format::Elf,
            Self::MacOs => Format::MachO,
            Self::Mingw | Self::Msvc => Format::Coff,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub isa: Isa,
    pub environment: Environment,
    pub format: Format,
    /// The width of `index`, and of a descriptor's offset, sizes and strides.
    pub index_bits: u32,
    pub has_vectors: bool,
    /// Any shuffle of two registers is possible. x86-64 before SSSE3 has only some.
    pub has_shuffles: bool,
    /// Floats round to integers without a call.
    pub has_rounding: bool,
    pub has_fma: bool,
    pub byte_dots: ByteDots,
    /// RISC-V's Zfhmin, and with vectors Zvfhmin, which change how LLVM passes vectors of `f16`.
    pub has_halves: bool,
    /// Bytes in the widest register that LLVM would pass a vector in.
    pub widest_register: u32,
    pub wide: Wide,
    /// Set while a kernel is compiled by the wide back end.
    pub level: Option<Level>,
}

/// The dot products of bytes that Cranelift has an instruction for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteDots {
    None,
    /// AArch64's `sdot`.
    Signed,
    /// Its `usdot` too.
    Mixed,
}

/// Which variants of a kernel the wide back end makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wide {
    None,
    /// The CPU is known to have this level.
    Only(Level),
    /// One for each level, to choose from at run time.
    Probed,
}

/// Cranelift has no wider vector on any target.
pub(crate) const VECTOR_BYTES: u32 = 16;

/// As many of `lane` as fill a vector register.
pub(crate) fn full_register(lane: Scalar) -> Type {
    lane.times((VECTOR_BYTES / lane.bytes()) as usize)
}

impl Target {
    /// The same target, for a kernel of the wide back end.
    pub fn at(self, level: Level) -> Self {
        Self { level: Some(level), has_shuffles: true, has_rounding: true, has_fma: true, ..self }
    }

    /// Those that kernels are compiled for, widest first.
    pub fn levels(&self) -> Vec<Level> {
        match self.wide {
            Wide::None => Vec::new(),
            Wide::Only(level) => vec![level],
            // macOS hides AVX-512 until its first use, and before 12.2 it could lose the masks at a signal.
            Wide::Probed if self.format == Format::MachO => vec![Level::Avx2],
            Wide::Probed => vec![Level::Avx512Vnni, Level::Avx512, Level::Avx2],
        }
    }

    pub fn is_big_endian(&self) -> bool {
        self.isa == Isa::S390x
    }

    pub fn index(&self) -> Scalar {
        Scalar::int(self.index_bits)
    }

    /// Registers for floats and vectors that the register allocator may use.
    pub fn float_registers(&self) -> usize {
        if self.isa == Isa::X86_64 { 16 } else { 31 }
    }

    /// What the calling convention aligns the stack to.
    pub fn natural_alignment(&self) -> u32 {
        if self.isa == Isa::S390x { 8 } else { 16 }
    }

    /// The type of the registers that hold a value of type `ty`: a whole vector register, or one lane.
    /// The last register of a vector may have lanes to spare.
    pub fn register_for(&self, ty: Type) -> Type {
        match ty.scalar.container() {
            scalar if !ty.is_vector() || !self.has_vectors || scalar == Scalar::I128 => scalar.into(),
            Scalar::BOOL => {
                let lanes = ty.lanes().next_power_of_two().min(VECTOR_BYTES as usize);
                Scalar::int(VECTOR_BYTES * 8 / lanes as u32).times(lanes)
            }
            scalar => full_register(scalar),
        }
    }

    pub fn registers_for(&self, ty: Type) -> usize {
        ty.lanes().div_ceil(self.register_for(ty).lanes())
    }
}
