//! The pointers, structs, arrays and functions of the llvm and spirv dialects, and TOSA's shapes.

use std::sync::Arc;

use super::Parser;
use crate::diagnostics::{Fault, Place, Result};
use crate::ir::{ArrayType, Family, FunctionType, PointerType, StructType, Type, VectorDim};

impl Parser<'_> {
    /// What follows `!name`.
    pub(super) fn dialect_type(&mut self, name: &str, place: Place) -> Result<Type> {
        match name.split_once('.') {
            Some(("llvm", "ptr")) => self.llvm_pointer(),
            Some(("llvm", "array")) => self.between("<", ">", |p| p.array(Family::Llvm)),
            Some(("llvm", "struct")) => self.between("<", ">", Self::llvm_struct),
            Some(("llvm", "func")) => self.between("<", ">", Self::llvm_function),
            Some(("llvm", "vec")) => self.between("<", ">", |p| p.llvm_vector(place)),
            Some(("llvm", "void")) => Ok(Type::Other(Arc::new("!llvm.void".into()))),
            Some(("spirv" | "spv", "ptr")) => self.between("<", ">", Self::spirv_pointer),
            Some(("spirv" | "spv", "array" | "rtarray")) => self.between("<", ">", |p| p.array(Family::Spirv)),
            Some(("spirv" | "spv", "struct")) => self.between("<", ">", Self::spirv_struct),
            Some(("tosa", "shape")) => Ok(Type::tensor([Some(self.between("<", ">", Self::size)?)], Type::Index)),
            _ => self.other_type(place),
        }
    }

    /// A type where llvm's own may leave out their `!llvm.`.
    pub fn llvm_type(&mut self) -> Result<Type> {
        let place = self.place();
        match self.eat_any(&["ptr", "array", "struct", "func", "vec", "void"]) {
            Some(name) => self.nested(|p| p.dialect_type(&format!("llvm.{name}"), place)),
            None => self.ty(),
        }
    }

    fn llvm_pointer(&mut self) -> Result<Type> {
        let (mut pointee, mut space) = (None, 0);
        if self.eat("<") {
            if !self.sees_number() {
                pointee = Some(self.llvm_type()?);
            }
            if pointee.is_none() || self.eat(",") {
                space = self.integer()?;
            }
            self.expect(">")?;
        }
        let space = if space == 0 { String::new() } else { space.to_string() };
        Ok(Type::Pointer(Arc::new(PointerType { family: Family::Llvm, pointee, space })))
    }

    /// `4 x ptr` or the scalable `? x 4 x ptr`, as up to MLIR 20.
    fn llvm_vector(&mut self, place: Place) -> Result<Type> {
        let is_scalable = self.eat("?");
        if is_scalable {
            self.expect_times()?;
        }
        let size = self.size()?;
        self.expect_times()?;
        self.vector_with(&[VectorDim { size, is_scalable }], place, Self::llvm_type)
    }

    fn spirv_pointer(&mut self) -> Result<Type> {
        let pointee = Some(self.member(Family::Spirv)?);
        self.expect(",")?;
        Ok(Type::Pointer(Arc::new(PointerType { family: Family::Spirv, pointee, space: self.word()?.into() })))
    }

    fn member(&mut self, family: Family) -> Result<Type> {
        let (place, ty) = (self.place(), self.llvm_type()?);
        if ty.is_memref() || ty.is_tensor() || matches!(ty, Type::Function(_) | Type::Complex(_)) {
            return Err(Fault::invalid(place, format!("a type of the {family} dialect cannot hold `{ty}`")));
        }
        Ok(ty)
    }

    /// `4 x f32, stride=4`. spirv's array without a length has none of its elements in the type.
    fn array(&mut self, family: Family) -> Result<Type> {
        let mut length = 0;
        if family == Family::Llvm || self.sees_number() {
            length = self.size()? as u64;
            self.expect_times()?;
        }
        let (element, mut stride) = (self.member(family)?, None);
        if family == Family::Spirv && self.eat(",") {
            ["stride", "="].iter().try_for_each(|token| self.expect(token))?;
            stride = Some(self.size()? as u64);
        }
        Ok(Type::Array(Arc::new(ArrayType { family, length, element, stride })))
    }

    /// `"name", packed (types)`. A name alone refers to the struct around it, through a typed pointer.
    fn llvm_struct(&mut self) -> Result<Type> {
        let name = if self.sees("\"") { Some(self.string()?) } else { None };
        if let Some(name) = name.as_ref().filter(|_| !self.eat(",") || self.eat("opaque")) {
            return Ok(Type::Other(Arc::new(format!("!llvm.struct<{name:?}>"))));
        }
        let packed = self.eat("packed");
        let fields = self.list("(", ")", |p| p.member(Family::Llvm))?;
        Ok(Type::Struct(Arc::new(StructType { family: Family::Llvm, name, fields, packed, offsets: None })))
    }

    /// `name, (type [offset, Decoration], ...), Decoration`. Older files have no parentheses.
    fn spirv_struct(&mut self) -> Result<Type> {
        let (place, mut name, mut offsets) = (self.place(), None, Vec::new());
        if let Ok(word) = self.word() {
            if self.eat(",") && self.sees("(") { name = Some(word.into()) } else { self.rewind(place) }
        }
        let member = |p: &mut Self| {
            let ty = p.member(Family::Spirv)?;
            if p.eat("[") {
                if p.sees_number() {
                    offsets.push(p.size()? as u64);
                }
                while !p.eat("]") {
                    p.skip_group()?;
                }
            }
            Ok(ty)
        };
        let fields = if self.sees("(") { self.list("(", ")", member)? } else { self.separated(member)? };
        while !self.sees(">") {
            self.skip_group()?;
        }
        if !offsets.is_empty() && offsets.len() != fields.len() {
            return Err(Fault::invalid(place, "give an offset to every member of a struct, or to none"));
        }
        let offsets = Some(offsets).filter(|offsets| !offsets.is_empty());
        let packed = offsets.is_none();
        Ok(Type::Struct(Arc::new(StructType { family: Family::Spirv, name, fields, packed, offsets })))
    }

    /// `result (inputs, ...)`
    fn llvm_function(&mut self) -> Result<Type> {
        let result = Some(self.llvm_type()?).filter(|ty| ty.to_string() != "!llvm.void");
        let inputs = self.list("(", ")", |p| if p.eat("...") { Ok(None) } else { p.llvm_type().map(Some) })?;
        let variadic = inputs.last() == Some(&None);
        let (inputs, results) = (inputs.into_iter().flatten().collect(), Vec::from_iter(result));
        Ok(Type::Function(Arc::new(FunctionType { inputs, results, variadic })))
    }
}
