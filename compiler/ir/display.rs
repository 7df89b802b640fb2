//! Types and maps as MLIR prints them.

use std::fmt::{Display, Formatter, Result};

use super::{
    AffineExpr, AffineMap, AffineOp, Attr, Extent, Family, FunctionType, Layout, MemRefType, Signedness, Strides, Type,
    VectorDim, VectorType,
};
use crate::diagnostics::join;

fn extent(extent: &Extent) -> String {
    extent.map_or("?".into(), |value| value.to_string())
}

fn shape(sizes: &[Extent]) -> String {
    sizes.iter().map(|size| extent(size) + "x").collect()
}

fn space(space: &Option<Attr>) -> String {
    match space {
        None => String::new(),
        Some(Attr::Int(number, _)) => format!(", {number}"),
        Some(Attr::Dialect(attr)) => format!(", #{}<{}>", attr.name, attr.body),
        Some(other) => format!(", {:?}", other.as_str().unwrap_or("...")),
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Index => f.write_str("index"),
            Self::Int(int) => match int.signedness {
                Signedness::Signless => write!(f, "i{}", int.bits),
                Signedness::Signed => write!(f, "si{}", int.bits),
                Signedness::Unsigned => write!(f, "ui{}", int.bits),
            },
            Self::Float(format) => f.write_str(format.name()),
            Self::OtherFloat(name, _) => f.write_str(name),
            Self::Complex(part) => write!(f, "complex<{part}>"),
            Self::Vector(vector) => vector.fmt(f),
            Self::MemRef(memref) => memref.fmt(f),
            Self::UnrankedMemRef(memref) => write!(f, "memref<*x{}{}>", memref.element, space(&memref.space)),
            Self::Tensor(tensor) => write!(f, "tensor<{}{}>", shape(&tensor.shape), tensor.element),
            Self::UnrankedTensor(element) => write!(f, "tensor<*x{element}>"),
            Self::Tuple(members) => write!(f, "tuple<{}>", join(members.iter())),
            Self::Function(function) => function.fmt(f),
            Self::Pointer(pointer) => {
                let space = Some(pointer.space.clone()).filter(|space| !space.is_empty());
                match join(pointer.pointee.iter().map(Type::to_string).chain(space)) {
                    inside if inside.is_empty() => write!(f, "!{}.ptr", pointer.family),
                    inside => write!(f, "!{}.ptr<{inside}>", pointer.family),
                }
            }
            Self::Struct(ty) if ty.family == Family::Spirv => {
                let name = ty.name.as_ref().map_or(String::new(), |name| format!("{name}, "));
                let offset = |at: usize| ty.offsets.as_ref().map_or(String::new(), |all| format!(" [{}]", all[at]));
                let fields = ty.fields.iter().enumerate().map(|(at, field)| format!("{field}{}", offset(at)));
                write!(f, "!spirv.struct<{name}({})>", join(fields))
            }
            Self::Struct(ty) => {
                let name = ty.name.as_ref().map_or(String::new(), |name| format!("{name:?}, "));
                let packed = if ty.packed { "packed " } else { "" };
                write!(f, "!llvm.struct<{name}{packed}({})>", join(&ty.fields))
            }
            Self::Array(ty) => {
                let stride = ty.stride.map_or(String::new(), |bytes| format!(", stride={bytes}"));
                match (ty.family, ty.length) {
                    (Family::Spirv, 0) => write!(f, "!spirv.rtarray<{}{stride}>", ty.element),
                    (family, length) => write!(f, "!{family}.array<{length} x {}{stride}>", ty.element),
                }
            }
            Self::Other(text) => f.write_str(text),
        }
    }
}

impl Display for Family {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(if *self == Self::Llvm { "llvm" } else { "spirv" })
    }
}

impl Display for VectorDim {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if self.is_scalable { write!(f, "[{}]", self.size) } else { write!(f, "{}", self.size) }
    }
}

impl Display for VectorType {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let sizes: String = self.dims().iter().map(|dim| format!("{dim}x")).collect();
        write!(f, "vector<{sizes}{}>", self.element)
    }
}

impl Display for MemRefType {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "memref<{}{}", shape(&self.shape), self.element)?;
        match &self.layout {
            Layout::Identity => {}
            Layout::Strided(strides) => write!(f, ", {strides}")?,
            Layout::Map(map) => write!(f, ", affine_map<{map}>")?,
        }
        write!(f, "{}>", space(&self.space))
    }
}

impl Display for Strides {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "strided<[{}]", join(self.strides.iter().map(extent)))?;
        if self.offset != Some(0) {
            write!(f, ", offset: {}", extent(&self.offset))?;
        }
        f.write_str(">")
    }
}

impl Display for FunctionType {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let dots = if self.variadic { ", ..." } else { "" };
        write!(f, "({}{dots}) -> ({})", join(&self.inputs), join(&self.results))
    }
}

impl Display for AffineMap {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "({})", join((0..self.dims).map(AffineExpr::Dim)))?;
        if self.symbols > 0 {
            write!(f, "[{}]", join((0..self.symbols).map(AffineExpr::Symbol)))?;
        }
        write!(f, " -> ({})", join(&self.results))
    }
}

impl Display for AffineExpr {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let (op, sides) = match self {
            Self::Dim(dim) => return write!(f, "d{dim}"),
            Self::Symbol(symbol) => return write!(f, "s{symbol}"),
            Self::Constant(value) => return write!(f, "{value}"),
            Self::Binary(op, sides) => (op, sides),
        };
        let [left, right] = sides.each_ref().map(|side| match side {
            Self::Binary(..) if *op != AffineOp::Add => format!("({side})"),
            _ => side.to_string(),
        });
        let sign = match op {
            AffineOp::Add => "+",
            AffineOp::Mul => "*",
            AffineOp::Mod => "mod",
            AffineOp::FloorDiv => "floordiv",
            AffineOp::CeilDiv => "ceildiv",
        };
        write!(f, "{left} {sign} {right}")
    }
}
