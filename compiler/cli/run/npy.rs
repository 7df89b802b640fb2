//! NumPy's files.

use std::io::{self, Write};

use npyz::{DType, Endianness, NpyHeader, TypeChar, WriteOptions, WriterBuilder};

use super::array::{Array, Element};
use crate::file_kind::FileKind;
use crate::float::FloatFormat;

pub(super) fn parse(mut file: &[u8]) -> io::Result<Array> {
    if let Some(mistake) = mistake(file) {
        return Err(io::Error::other(mistake));
    }
    let header = NpyHeader::from_reader(&mut file)?;
    let unknown = || io::Error::other(format!("MLIR has no type for its elements, {}", header.dtype().descr()));
    let DType::Plain(dtype) = header.dtype() else { return Err(unknown()) };
    let element = match (dtype.type_char(), dtype.size_field() as usize) {
        (TypeChar::Bool, 1) => Element::Bool,
        (TypeChar::Int, bytes) => Element::Signed(bytes),
        (TypeChar::Uint, bytes) | (TypeChar::RawData, bytes @ 1) => Element::Unsigned(bytes),
        (TypeChar::RawData, 2) => Element::Float(FloatFormat::BF16),
        (TypeChar::Float, 2) => Element::Float(FloatFormat::F16),
        (TypeChar::Float, 4) => Element::Float(FloatFormat::F32),
        (TypeChar::Float, 8) => Element::Float(FloatFormat::F64),
        (TypeChar::Complex, 8) => Element::Complex(FloatFormat::F32),
        (TypeChar::Complex, 16) => Element::Complex(FloatFormat::F64),
        _ => return Err(unknown()),
    };
    let shape = header.shape().iter().map(|&size| size as usize).collect();
    let strides: Vec<_> = header.strides().iter().map(|&stride| stride as i64).collect();
    let array = Array::gather(element, shape, file, 0, &strides);
    let mut array = array.ok_or_else(|| io::Error::other("it ends before its last element"))?;
    if ![Endianness::of_machine(), Endianness::Irrelevant].contains(&dtype.endianness()) {
        let part = if let Element::Complex(_) = element { element.bytes() / 2 } else { element.bytes() };
        array.bytes.chunks_exact_mut(part).for_each(<[u8]>::reverse);
    }
    Ok(array)
}

fn mistake(file: &[u8]) -> Option<String> {
    let what = match FileKind::of(file) {
        Some(FileKind::Npy) => return None,
        Some(kind @ FileKind::GitLfsPointer) => return Some(format!("it is {kind}")),
        Some(kind) => format!("it is {kind}"),
        None if file.is_empty() => "it is empty".into(),
        None => "it is not in the .npy format".into(),
    };
    Some(format!("{what}. Write each argument to a file of its own, with `numpy.save`"))
}

pub(super) fn write(array: &Array, to: &mut dyn Write) -> io::Result<()> {
    let letter = match array.element {
        Element::Bool => 'b',
        Element::Signed(_) => 'i',
        Element::Unsigned(_) => 'u',
        // NumPy has no such type, and saves those of its extensions as plain bytes.
        Element::Float(FloatFormat::BF16 | FloatFormat::Small(_)) => 'V',
        Element::Float(_) => 'f',
        Element::Complex(_) => 'c',
    };
    let dtype = format!("{}{letter}{}", Endianness::of_machine(), array.element.bytes());
    let dtype = DType::Plain(dtype.parse().map_err(io::Error::other)?);
    let shape: Vec<_> = array.shape.iter().map(|&size| size as u64).collect();
    WriteOptions::new_header_only().dtype(dtype).shape(&shape).writer(to).write_header_only()?.write_all(&array.bytes)
}
