//! This side of the file through which values pass. `lower/start.rs` describes it.

use super::array::{Array, Element, native_bytes, positions, signed};
use crate::ir::{Strides, Type};

pub(super) fn append(file: &mut Vec<u8>, record: &[u8]) {
    file.extend((record.len() as u64).to_ne_bytes());
    file.extend(record);
}

/// Lays out `array` as `ty` wants it, unless that is impossible.
pub(super) fn append_argument(file: &mut Vec<u8>, array: &Array, ty: &Type, index_bits: u32) -> Option<()> {
    if ty.is_memref() {
        let unstated = Strides { offset: None, strides: vec![None; array.shape.len()] };
        let stated = if let Type::MemRef(memref) = ty { memref.strides()? } else { unstated };
        let (offset, strides, end) = choose_layout(&array.shape, &stated)?;
        let sizes = array.shape.iter().map(|&size| size as i64);
        let numbers = std::iter::once(offset).chain(sizes).chain(strides.iter().copied());
        let field = |number: i64| {
            Some(native_bytes(number as u128, index_bits as usize / 8)).filter(|bytes| signed(bytes) == number)
        };
        append(file, &numbers.map(field).collect::<Option<Vec<_>>>()?.concat());

        let (cell, mut memory) = (array.element.bytes(), Vec::new());
        memory.try_reserve_exact(end.checked_mul(cell)?).ok()?;
        memory.resize(end * cell, 0);
        for (position, element) in positions(&array.shape, offset, &strides).zip(array.bytes.chunks_exact(cell)) {
            memory[position * cell..][..cell].copy_from_slice(element);
        }
        // Elements that share a cell, as under a stride of 0, have to be equal.
        if Array::gather(array.element, array.shape.clone(), &memory, offset, &strides)?.bytes != array.bytes {
            return None;
        }
        append(file, &memory);
    } else {
        append(file, &array.bytes);
    }
    Some(())
}

/// The offset, the strides and the elements in all. What is not stated is as close to row-major as it can be.
fn choose_layout(shape: &[usize], stated: &Strides) -> Option<(i64, Vec<i64>, usize)> {
    let steps = |dim: usize| i64::try_from(shape[dim].saturating_sub(1)).ok();
    let (mut before, mut span) = (0_i64, 1_i64);
    for (dim, stride) in stated.strides.iter().enumerate() {
        let distance = steps(dim)?.checked_mul(stride.unwrap_or(0))?;
        (before, span) = (before.checked_sub(distance.min(0))?, span.checked_add(distance.checked_abs()?)?);
    }
    let mut strides = vec![0; shape.len()];
    for dim in (0..shape.len()).rev() {
        strides[dim] = stated.strides[dim].unwrap_or(span);
        if stated.strides[dim].is_none() {
            span = span.checked_mul(steps(dim)? + 1)?;
        }
    }
    let offset = Some(stated.offset.unwrap_or(before)).filter(|&offset| offset >= before)?;
    let end = if shape.contains(&0) { 0 } else { (offset - before).checked_add(span)? };
    Some((offset, strides, end.try_into().ok()?))
}

/// Takes a value of type `ty` off the front of `file`.
pub(super) fn take_result(file: &mut &[u8], ty: &Type, index_bits: u32) -> Option<Array> {
    let (element, record) = (Element::of(ty, index_bits)?, take(file)?);
    if !ty.is_memref() {
        return Some(Array { element, shape: Vec::new(), bytes: record.into() });
    }
    let numbers: Vec<_> = record.chunks_exact(index_bits as usize / 8).skip(1).map(signed).collect();
    let (sizes, strides) = numbers.split_at(numbers.len() / 2);
    let before = sizes.iter().zip(strides).map(|(size, stride)| size.wrapping_sub(1).wrapping_mul(*stride).min(0));
    let shape = sizes.iter().map(|&size| size.try_into().ok()).collect::<Option<_>>()?;
    Array::gather(element, shape, take(file)?, before.fold(0, i64::wrapping_sub), strides)
}

fn take<'f>(file: &mut &'f [u8]) -> Option<&'f [u8]> {
    let length = u64::from_ne_bytes(file.split_off(..8)?.try_into().ok()?);
    file.split_off(..length.try_into().ok()?)
}
