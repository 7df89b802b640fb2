//! Ops that move lanes about or combine them.

use crate::program::{Program, Value};
use crate::types::{Element, Type, list};

impl Program {
    pub fn vector_op(&mut self) -> Value {
        let vector = self.known(|ty| !ty.shape.is_empty() && ty.count() < 40).unwrap_or_else(|| {
            let ty = self.vector_type();
            self.value(&ty)
        });
        let forms = [
            Self::element_access,
            Self::slice_access,
            Self::shuffle,
            Self::rearrange,
            Self::broadcast,
            Self::reduction,
            Self::product,
            |p: &mut Self, vector: &Value| p.mask(&vector.ty.shape),
        ];
        self.one_of(&forms)(self, &vector)
    }

    fn element_access(&mut self, vector: &Value) -> Value {
        let (ty, depth) = (&vector.ty, self.rng.usize(1..=vector.ty.shape.len()));
        let mut position: Vec<_> = ty.shape[..depth].iter().map(|&size| self.rng.usize(..size).to_string()).collect();
        // Upstream takes a run-time position only for a lane.
        if depth == ty.shape.len() && !self.in_vector_loop && self.rng.bool() {
            position[depth - 1] = self.index_below(ty.shape[depth - 1]).name;
        }
        let (position, part) = (list(position), ty.element.times(&ty.shape[depth..]));
        if self.rng.bool() {
            return self.define(&part, format_args!("vector.extract {vector}[{position}] : {part} from {ty}"));
        }
        let value = self.value(&part);
        self.define(ty, format_args!("vector.insert {value}, {vector}[{position}] : {part} into {ty}"))
    }

    fn slice_access(&mut self, vector: &Value) -> Value {
        let ty = &vector.ty;
        let part = ty.element.times(&ty.shape.iter().map(|&size| self.rng.usize(1..=size)).collect::<Vec<_>>());
        let offsets = list(ty.shape.iter().zip(&part.shape).map(|(whole, part)| self.rng.usize(..=whole - part)));
        let place = format!("offsets = [{offsets}], strides = [{}]", list(ty.shape.iter().map(|_| 1)));
        if self.rng.bool() {
            let sizes = list(&part.shape);
            let op = format!("vector.extract_strided_slice {vector} {{{place}, sizes = [{sizes}]}} : {ty} to {part}");
            return self.define(&part, op);
        }
        let value = self.value(&part);
        self.define(ty, format_args!("vector.insert_strided_slice {value}, {vector} {{{place}}} : {part} into {ty}"))
    }

    fn shuffle(&mut self, vector: &Value) -> Value {
        let (ty, other, mut result) = (&vector.ty, self.value(&vector.ty), vector.ty.clone());
        if self.rng.u8(..4) == 0 {
            result.shape[ty.shape.len() - 1] *= 2;
            return self.define(&result, format_args!("vector.interleave {vector}, {other} : {ty} -> {result}"));
        }
        result.shape[0] = self.one_of(&[ty.shape[0], ty.shape[0], 2, 4]);
        let picks = list((0..result.shape[0]).map(|_| self.rng.usize(..2 * ty.shape[0])));
        self.define(&result, format_args!("vector.shuffle {vector}, {other} [{picks}] : {ty}, {ty}"))
    }

    fn rearrange(&mut self, vector: &Value) -> Value {
        let (ty, count) = (&vector.ty, vector.ty.count());
        let (op, order, shape) = match ty.shape[..] {
            [rows, lanes] if self.rng.bool() => ("transpose", ", [1, 0]", vec![lanes, rows]),
            [_] => {
                let rows =
                    self.one_of(&(1..=count.min(5)).filter(|&rows| count.is_multiple_of(rows)).collect::<Vec<_>>());
                ("shape_cast", "", vec![rows, count / rows])
            }
            _ => ("shape_cast", "", vec![count]),
        };
        let result = ty.element.times(&shape);
        self.define(&result, format_args!("vector.{op} {vector}{order} : {ty} to {result}"))
    }

    fn broadcast(&mut self, vector: &Value) -> Value {
        let ty = &vector.ty;
        let mut shape: Vec<_> = ty.shape.iter().map(|&size| self.one_of(&[size, 1])).collect();
        let source = ty.element.times(&shape.split_off(self.rng.usize(..=shape.len())));
        let value = self.value(&source);
        self.define(ty, format_args!("vector.broadcast {value} : {source} to {ty}"))
    }

    /// A way to combine lanes whose result does not depend on their order.
    fn exact_kind(&mut self, element: Element) -> &'static str {
        self.word(if element.is_float() { "minimumf maximumf" } else { "add mul and or xor minsi minui maxsi maxui" })
    }

    fn reduction(&mut self, vector: &Value) -> Value {
        let (ty, dim) = (&vector.ty, self.rng.usize(..vector.ty.shape.len()));
        let mut result = ty.clone();
        result.shape.remove(dim);
        let (kind, first) = (self.exact_kind(ty.element), self.value(&result));
        if !result.shape.is_empty() {
            let op = format!("vector.multi_reduction <{kind}>, {vector}, {first} [{dim}] : {ty} to {result}");
            return self.define(&result, op);
        }
        let op = format!("vector.reduction <{kind}>, {vector}, {first} : {ty} into {result}");
        // Under a mask, upstream starts floats from the largest finite value and needs a wide index.
        if ty.element.is_float() || ty.element == Element::Index || self.rng.bool() {
            return self.define(&result, op);
        }
        let mask = self.mask(&ty.shape);
        self.define(&result, format_args!("vector.mask {mask} {{ {op} }} : {} -> {result}", mask.ty))
    }

    /// A product of matrices of integers, or an outer product.
    fn product(&mut self, vector: &Value) -> Value {
        let (ty, columns) = (&vector.ty, self.rng.usize(1..5));
        let result = ty.element.times(&[ty.shape[0], columns]);
        let right: Type = ty.element.times(&[&ty.shape[1..], &[columns]].concat());
        let other = self.value(&right);
        if ty.shape.len() == 1 {
            return self.define(&result, format_args!("vector.outerproduct {vector}, {other} : {ty}, {right}"));
        }
        if !matches!(ty.element, Element::Int(_)) {
            return other;
        }
        let maps = list(["i, k", "k, j", "i, j"].map(|dims| format!("affine_map<(i, j, k) -> ({dims})>")));
        let traits = format!(r#"{{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel", "reduction"]}}"#);
        let sum = self.value(&result);
        self.define(
            &result,
            format_args!("vector.contract {traits} {vector}, {other}, {sum} : {ty}, {right} into {result}"),
        )
    }
}
