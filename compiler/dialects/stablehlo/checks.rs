//! What the verifiers share. A size of `?` agrees with any other.

use crate::diagnostics::{Result, count, join};
use crate::dialects::families::shapes_agree;
use crate::ir::{Attr, BlockRef, Extent, OpRef, TensorType, Type, ValueRef};
use crate::limits;

/// The elements that an op takes.
#[derive(Clone, Copy)]
pub struct Kinds {
    words: &'static str,
    test: fn(&Type) -> bool,
}

impl Kinds {
    pub const ANY: Self = Self { words: "numbers", test: |_| true };
    pub const BITS: Self = Self { words: "integers or booleans", test: Type::is_int };
    pub const INTEGERS: Self = Self { words: "integers", test: |ty| ty.is_int() && *ty != Type::I1 };
    pub const POSITIONS: Self = Self { words: "integers", test: |ty| *ty == Type::Index || (Self::INTEGERS.test)(ty) };
    pub const FLOATS: Self = Self { words: "floats", test: Type::is_float };
    pub const ORDERED: Self = Self { words: "booleans, integers or floats", test: |ty| !is_complex(ty) };
    pub const REAL: Self = Self { words: "integers or floats", test: |ty| *ty != Type::I1 && !is_complex(ty) };
    pub const INEXACT: Self = Self { words: "floats or complex numbers", test: |ty| ty.is_float() || is_complex(ty) };
    pub const NUMBERS: Self = Self { words: "integers, floats or complex numbers", test: |ty| *ty != Type::I1 };
    pub const SIGNED: Self =
        Self { words: "signed integers, floats or complex numbers", test: |ty| *ty != Type::I1 && !ty.is_unsigned() };
    pub const PARTS: Self = Self { words: "`f32` or `f64`", test: |ty| [Type::F32, Type::F64].contains(ty) };

    /// The type of a tensor that has such elements.
    pub fn expect<'a>(self, value: ValueRef<'a>) -> Result<&'a TensorType> {
        let ty = tensor(value)?;
        if (self.test)(&ty.element) { Ok(ty) } else { Err(value.mistyped(format!("a tensor of {}", self.words))) }
    }
}

pub fn is_complex(ty: &Type) -> bool {
    matches!(ty, Type::Complex(_))
}

/// The type of a complex number's parts, or else the type itself.
pub fn part_type(ty: &Type) -> Type {
    if let Type::Complex(part) = ty { (**part).clone() } else { ty.clone() }
}

pub fn complex_type(part: &Type) -> Type {
    Type::Complex(part.clone().into())
}

/// The type of a tensor that compiles. No product of its static sizes overflows.
pub fn tensor<'a>(value: ValueRef<'a>) -> Result<&'a TensorType> {
    let ty = match value.ty() {
        Type::Tensor(ty) => ty,
        Type::UnrankedTensor(_) => {
            return Err(value.op.unsupported(format!("`{}` on unranked tensors", value.op.name())));
        }
        _ => return Err(value.mistyped("a tensor")),
    };
    let is_element = match &ty.element {
        Type::Int(int) => int.bits.is_power_of_two() && int.bits <= 64,
        Type::Float(_) | Type::Index => true,
        Type::Complex(part) => (Kinds::PARTS.test)(part),
        Type::Other(name) if name.starts_with("!quant.") => {
            return Err(value.op.unsupported(format!("the quantised type `{name}`")));
        }
        Type::OtherFloat(name, _) => return Err(value.op.unsupported(format!("the type `{name}`"))),
        _ => false,
    };
    value.expect_that(|_| is_element, "elements that StableHLO has")?;
    let cells = ty.shape.iter().flatten().fold(1, |cells: u64, &size| cells.saturating_mul(size.max(1) as u64));
    if cells > limits::STATIC_BYTES {
        return Err(value.op.unsupported(format!("`{}`, which is too large", value.ty())));
    }
    if ty.element == Type::Index && !value.op.name().contains("dynamic") && value.op.verb() != "constant" {
        return Err(value.op.unsupported(format!("`{}` on a tensor of `index`", value.op.name())));
    }
    Ok(ty)
}

pub fn expect_tensor(value: ValueRef<'_>, shape: &[Extent], element: &Type) -> Result<()> {
    let ty = tensor(value)?;
    if ty.element == *element && shapes_agree(&ty.shape, shape) {
        return Ok(());
    }
    Err(value.mistyped(format!("`{}`", Type::tensor(shape, element.clone()))))
}

pub fn expect_shape(value: ValueRef<'_>, shape: &[Extent]) -> Result<()> {
    expect_tensor(value, shape, &tensor(value)?.element)
}

pub fn expect_like(value: ValueRef<'_>, like: &TensorType) -> Result<()> {
    expect_tensor(value, &like.shape, &like.element)
}

/// Checks a tensor of integers that gives sizes or positions.
pub fn expect_integers(value: ValueRef<'_>, shape: &[usize]) -> Result<()> {
    Kinds::POSITIONS.expect(value)?;
    expect_shape(value, &Vec::from_iter(shape.iter().map(|&size| Some(size as i64))))
}

/// The one shape of `values`, with each size that any of them states.
pub fn common_shape(op: OpRef<'_>, values: &[ValueRef<'_>]) -> Result<Vec<Extent>> {
    let mut shape = tensor(*values.first().ok_or_else(|| op.invalid("needs an input"))?)?.shape.clone();
    for &value in values {
        expect_shape(value, &shape)?;
        shape.iter_mut().zip(&tensor(value)?.shape).for_each(|(size, own)| *size = size.or(*own));
    }
    Ok(shape)
}

/// Checks that values have the types `wanted`, but for sizes of `?`. They may be tuples and tokens.
pub fn expect_compatible(op: OpRef<'_>, noun: &str, values: &[ValueRef<'_>], wanted: &[ValueRef<'_>]) -> Result<()> {
    op.expect_count(noun, values.len(), wanted.len())?;
    values.iter().zip(wanted).try_for_each(|(&value, &like)| match like.ty() {
        Type::Tuple(_) | Type::Other(_) => value.expect(like.ty()),
        _ => expect_like(value, tensor(like)?),
    })
}

/// A list of integers, each small enough to multiply by a size in 128 bits.
pub fn integers(op: OpRef<'_>, name: &str) -> Result<Vec<i64>> {
    let list = op.ints_attr(name)?;
    match list.iter().find(|number| number.unsigned_abs() > limits::STATIC_BYTES) {
        Some(number) => Err(op.unsupported(format!("{number} in the `{name}` of `{}`, which is too large", op.name()))),
        None => Ok(list),
    }
}

/// A list of `length` integers, none below `least`.
pub fn list(op: OpRef<'_>, name: &str, length: usize, least: i64) -> Result<Vec<i64>> {
    let list = integers(op, name)?;
    op.require(list.len() == length, format_args!("needs {} in `{name}`", count(length, "number")))?;
    op.require(list.iter().all(|&number| number >= least), format_args!("needs at least {least} in `{name}`"))?;
    Ok(list)
}

/// Strides or dilations, which are 1 unless stated.
pub fn steps(op: OpRef<'_>, name: &str, length: usize) -> Result<Vec<i64>> {
    if op.has_attr(name) { list(op, name, length, 1) } else { Ok(vec![1; length]) }
}

/// Distinct dimensions of a tensor of `rank`.
pub fn distinct(op: OpRef<'_>, name: &str, dims: &[i64], rank: usize) -> Result<Vec<usize>> {
    let mut seen = vec![false; rank];
    let fresh =
        |&dim: &i64| usize::try_from(dim).ok().filter(|&dim| dim < rank && !std::mem::replace(&mut seen[dim], true));
    let checked: Option<Vec<_>> = dims.iter().map(fresh).collect();
    checked.ok_or_else(|| {
        op.invalid(format!("needs distinct dimensions below {rank} in `{name}`, found [{}]", join(dims)))
    })
}

pub fn dimensions(op: OpRef<'_>, name: &str, rank: usize) -> Result<Vec<usize>> {
    distinct(op, name, &op.ints_attr(name)?, rank)
}

pub fn dimension(op: OpRef<'_>, name: &str, rank: usize) -> Result<usize> {
    let dim = usize::try_from(op.int_attr(name)?).ok().filter(|&dim| dim < rank);
    dim.ok_or_else(|| op.invalid(format!("needs a dimension below {rank} as its `{name}`")))
}

/// The dimensions below `rank` that are in none of `lists`.
pub fn others(rank: usize, lists: &[&[usize]]) -> Vec<usize> {
    (0..rank).filter(|dim| !lists.iter().any(|list| list.contains(dim))).collect()
}

pub fn pick<T: Clone>(items: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&at| items[at].clone()).collect()
}

/// A truth that is false unless stated.
pub fn flag(op: OpRef<'_>, name: &str) -> Result<bool> {
    Ok(op.has_attr(name) && op.typed_attr(name, "true or false", Attr::as_int)? != 0)
}

/// What a region gives.
pub fn returned<'a>(body: BlockRef<'a>) -> Result<Vec<ValueRef<'a>>> {
    Ok(body.terminator("stablehlo.return")?.operands())
}

/// Checks a region that takes and gives tensors of rank 0, with these elements.
pub fn verify_scalar_region(body: BlockRef<'_>, takes: &[Type], gives: &[Type]) -> Result<()> {
    let scalars = |elements: &[Type]| Vec::from_iter(elements.iter().map(|element| Type::tensor([], element.clone())));
    body.op.expect_types("block argument", &body.arguments(), &scalars(takes))?;
    body.op.expect_types("returned value", &returned(body)?, &scalars(gives))
}

/// Checks a region that combines two entries of `inputs`. Gives the elements that it works in, which may be wider.
pub fn verify_combiner(body: BlockRef<'_>, inputs: &[ValueRef<'_>]) -> Result<Vec<Type>> {
    let arguments = body.arguments();
    body.op.expect_count("block argument", arguments.len(), 2 * inputs.len())?;
    let mut elements = Vec::new();
    for (&input, argument) in inputs.iter().zip(arguments) {
        let (from, to) = (&tensor(input)?.element, &tensor(argument)?.element);
        let kind = |ty: &Type| (*ty == Type::I1, ty.is_int(), is_complex(ty));
        let is_promotion = kind(from) == kind(to) && part_type(from).bits() <= part_type(to).bits();
        argument.expect_that(|_| is_promotion, &format!("a region that takes `{from}`, or a wider such type"))?;
        elements.push(to.clone());
    }
    verify_scalar_region(body, &[&elements[..], &elements].concat(), &elements).map(|()| elements)
}

/// Checks that the op gives a tensor of `shape` for each of `elements`.
pub fn expect_results(op: OpRef<'_>, shape: &[Extent], elements: &[Type]) -> Result<()> {
    op.expect_count("result", op.results().len(), elements.len())?;
    op.results().into_iter().zip(elements).try_for_each(|(result, element)| expect_tensor(result, shape, element))
}

/// A size that was worked out in 128 bits.
pub fn narrowed(op: OpRef<'_>, size: i128) -> Result<i64> {
    op.require(size >= 0, "gives a negative size")?;
    let size = i64::try_from(size).ok().filter(|&size| size as u64 <= limits::STATIC_BYTES);
    size.ok_or_else(|| op.unsupported(format!("`{}` of this size, which is too large", op.name())))
}
