//! Arguments and results in memory, where the function finds and leaves them.

use std::ffi::c_void;

use super::array::{Array, Element, native_bytes, positions, signed};
use crate::ir::{Strides, Type};
use crate::lower::Layouts;

/// Enough for any element, and for what front ends assume of their arguments.
const ALIGNMENT: usize = 64;

/// A descriptor starts with two addresses, and an unranked memref ends with one.
const ADDRESS_BYTES: usize = 8;

/// Zeros from C's heap, since the function may free an argument. We never do.
#[derive(Clone, Copy)]
pub(super) struct Block {
    allocated: usize,
    aligned: usize,
}

impl Block {
    pub fn new(bytes: usize) -> Option<Self> {
        // SAFETY: it takes any size.
        let allocated = unsafe { libc::calloc(bytes.checked_add(ALIGNMENT)?, 1) }.expose_provenance();
        (allocated != 0).then(|| Self { allocated, aligned: allocated.next_multiple_of(ALIGNMENT) })
    }

    fn holding(bytes: &[u8]) -> Option<Self> {
        let block = Self::new(bytes.len())?;
        // SAFETY: the block is new, and that long.
        unsafe { block.address().copy_from(bytes.as_ptr().cast(), bytes.len()) };
        Some(block)
    }

    pub fn address(self) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(self.aligned)
    }
}

/// Lays out `array` as `ty` wants it, unless that is impossible.
pub(super) fn pass(array: &Array, ty: &Type, layouts: Layouts) -> Option<Block> {
    let field = |number: i64| {
        let bytes = native_bytes(number as u128, layouts.size(&Type::Index) as usize);
        Some(bytes).filter(|bytes| signed(bytes) == number)
    };
    let stated = match ty {
        Type::MemRef(memref) => memref.strides()?,
        Type::UnrankedMemRef(_) => Strides { offset: None, strides: vec![None; array.shape.len()] },
        _ => return Block::holding(&array.bytes),
    };
    let (offset, strides, end) = choose_layout(&array.shape, &stated)?;
    let sizes = array.shape.iter().map(|&size| size as i64);
    let numbers = std::iter::once(offset).chain(sizes).chain(strides.iter().copied());
    let numbers = numbers.map(field).collect::<Option<Vec<_>>>()?.concat();
    let Block { allocated, aligned } = scatter(array, offset, &strides, end)?;
    let descriptor = Block::holding(&[&allocated.to_ne_bytes()[..], &aligned.to_ne_bytes(), &numbers].concat())?;
    if let Type::MemRef(_) = ty {
        return Some(descriptor);
    }
    let mut unranked = field(array.shape.len() as i64)?;
    unranked.resize(ADDRESS_BYTES, 0);
    unranked.extend(descriptor.aligned.to_ne_bytes());
    Block::holding(&unranked)
}

/// Puts the elements at their positions among `cells`.
fn scatter(array: &Array, offset: i64, strides: &[i64], cells: usize) -> Option<Block> {
    let cell = array.element.bytes();
    let block = Block::new(cells.checked_mul(cell)?)?;
    // SAFETY: the block is new, and that long.
    let memory = unsafe { std::slice::from_raw_parts_mut(block.address().cast::<u8>(), cells * cell) };
    for (position, element) in positions(&array.shape, offset, strides).zip(array.bytes.chunks_exact(cell)) {
        memory[position * cell..][..cell].copy_from_slice(element);
    }
    // Elements that share a cell, as under a stride of 0, have to be equal.
    let gathered = Array::gather(array.element, array.shape.clone(), memory, offset, strides)?;
    (gathered.bytes == array.bytes).then_some(block)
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

/// Copies the value out of `block`. `None` if it has a negative size.
///
/// # Safety
///
/// The block holds a value of type `ty`, and the elements of a memref are alive.
pub(super) unsafe fn receive(block: Block, ty: &Type, layouts: Layouts) -> Option<Array> {
    // SAFETY: it is asked only for parts of the value, for which the caller answers.
    let read = |at: usize, bytes| unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(at), bytes) };
    let address = |at| signed(read(at, ADDRESS_BYTES)) as usize;
    let (element, field) = (Element::of(ty, layouts.0.index_bits)?, layouts.size(&Type::Index) as usize);
    let (rank, descriptor) = match ty {
        Type::MemRef(memref) => (memref.rank(), block.aligned),
        Type::UnrankedMemRef(_) => {
            (signed(read(block.aligned, field)).try_into().ok()?, address(block.aligned + ADDRESS_BYTES))
        }
        _ => return Some(Array { element, shape: Vec::new(), bytes: read(block.aligned, element.bytes()).into() }),
    };
    let numbers = read(descriptor + 2 * ADDRESS_BYTES, (1 + 2 * rank) * field);
    let numbers: Vec<_> = numbers.chunks_exact(field).map(signed).collect();
    let (sizes, strides) = numbers[1..].split_at(rank);
    let shape: Vec<_> = sizes.iter().map(|&size| size.try_into().ok()).collect::<Option<_>>()?;
    let (aligned, cell) = (address(descriptor + ADDRESS_BYTES), element.bytes());
    let mut bytes = Vec::new();
    for position in positions(&shape, numbers[0], strides) {
        bytes.extend_from_slice(read(aligned.wrapping_add(position.wrapping_mul(cell)), cell));
    }
    Some(Array { element, shape, bytes })
}
