//! MLIR's numbers, as NumPy's types and as Python's values.

use std::ops::RangeInclusive;

use memrefc::ValueType;
use numpy::PyArrayDescr;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyImportError, PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyComplex, PyString};

use crate::arrays::{Dtype, numpy};

/// Room for any number, which lies at its start.
pub(crate) type Bytes = [u8; 16];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Number {
    Bool,
    Integer {
        bits: u32,
        sign: Sign,
    },
    F32,
    F64,
    /// By the name of its dtype.
    NarrowFloat(&'static str),
    ComplexF32,
    ComplexF64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sign {
    Signless,
    Signed,
    Unsigned,
    /// As in MLIR's literals, a number has to be in the signed range. Arrays may have either sign.
    Index,
}

const NARROW_FLOATS: [(&str, &str); 13] = [
    ("f16", "float16"),
    ("bf16", "bfloat16"),
    ("f8E3M4", "float8_e3m4"),
    ("f8E4M3", "float8_e4m3"),
    ("f8E4M3B11FNUZ", "float8_e4m3b11fnuz"),
    ("f8E4M3FN", "float8_e4m3fn"),
    ("f8E4M3FNUZ", "float8_e4m3fnuz"),
    ("f8E5M2", "float8_e5m2"),
    ("f8E5M2FNUZ", "float8_e5m2fnuz"),
    ("f8E8M0FNU", "float8_e8m0fnu"),
    ("f6E2M3FN", "float6_e2m3fn"),
    ("f6E3M2FN", "float6_e3m2fn"),
    ("f4E2M1FN", "float4_e2m1fn"),
];

impl Number {
    /// The scalar, or the element of the memref.
    pub fn in_type(ty: &ValueType) -> Option<Self> {
        let (ValueType::Scalar(element) | ValueType::MemRef { element, .. } | ValueType::UnrankedMemRef(element)) = ty
        else {
            return None;
        };
        match &*element.name {
            "index" => Some(Self::Integer { bits: 8 * element.bytes as u32, sign: Sign::Index }),
            name => Self::named(name),
        }
    }

    /// `name` is MLIR's. Gives nothing for a type that has no dtype.
    pub fn named(name: &str) -> Option<Self> {
        let integer = |(prefix, sign)| {
            let bits = name.strip_prefix(prefix)?.parse().ok()?;
            [2, 4, 8, 16, 32, 64].contains(&bits).then_some(Self::Integer { bits, sign })
        };
        let narrow_float = || NARROW_FLOATS.iter().find(|row| row.0 == name).map(|row| Self::NarrowFloat(row.1));
        match name {
            "i1" => Some(Self::Bool),
            "f32" => Some(Self::F32),
            "f64" => Some(Self::F64),
            "complex<f32>" => Some(Self::ComplexF32),
            "complex<f64>" => Some(Self::ComplexF64),
            _ => {
                let prefixes = [("i", Sign::Signless), ("si", Sign::Signed), ("ui", Sign::Unsigned)];
                prefixes.into_iter().find_map(integer).or_else(narrow_float)
            }
        }
    }

    /// That of a signless integer is the signed one.
    pub fn dtype(self, py: Python<'_>) -> PyResult<Dtype<'_>> {
        let name = match self {
            Self::Bool => "bool_",
            Self::Integer { bits, sign: Sign::Unsigned } => &format!("uint{bits}"),
            Self::Integer { bits, .. } => &format!("int{bits}"),
            Self::F32 => "float32",
            Self::F64 => "float64",
            Self::NarrowFloat(name) => name,
            Self::ComplexF32 => "complex64",
            Self::ComplexF64 => "complex128",
        };
        PyArrayDescr::new(py, self.library(py)?.getattr(name)?)
    }

    fn library(self, py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
        match self {
            Self::NarrowFloat("float16") => numpy(py),
            Self::NarrowFloat(_) | Self::Integer { bits: ..8, .. } => py.import("ml_dtypes").map_err(|cause| {
                let error = PyImportError::new_err("bf16 and the smaller types need `pip install ml_dtypes`");
                error.set_cause(py, Some(cause));
                error
            }),
            _ => numpy(py),
        }
    }

    /// The bits of `value`. Raises `TypeError` or `OverflowError`.
    pub fn encode(self, value: &Bound<'_, PyAny>) -> PyResult<Bytes> {
        Ok(match self {
            Self::Bool => padded(&[value.extract::<bool>().map(i128::from).or_else(|_| within(value, 0..=1))? as u8]),
            Self::Integer { bits, sign } => {
                let least = if sign == Sign::Unsigned { 0 } else { -1 << (bits - 1) };
                let end = if matches!(sign, Sign::Signed | Sign::Index) { 1 << (bits - 1) } else { 1 << bits };
                let word = (within(value, least..=end - 1)? & ((1 << bits) - 1)) as u64;
                match bits {
                    ..=8 => padded(&[word as u8]),
                    16 => padded(&(word as u16).to_ne_bytes()),
                    32 => padded(&(word as u32).to_ne_bytes()),
                    _ => padded(&word.to_ne_bytes()),
                }
            }
            Self::F32 => padded(&single(value.extract()?)?),
            Self::F64 => padded(&value.extract::<f64>()?.to_ne_bytes()),
            Self::NarrowFloat(name) => {
                let (library, real) = (self.library(value.py())?, value.extract::<f64>()?);
                let ty = library.getattr(name)?;
                if real.is_finite() && real.abs() > library.call_method1("finfo", (&ty,))?.getattr("max")?.extract()? {
                    return Err(out_of_range());
                }
                padded(ty.call1((real,))?.call_method0("tobytes")?.extract()?)
            }
            Self::ComplexF32 => {
                let [real, imaginary] = parts(value)?;
                padded([single(real)?, single(imaginary)?].as_flattened())
            }
            Self::ComplexF64 => padded(parts(value)?.map(f64::to_ne_bytes).as_flattened()),
        })
    }

    pub fn decode(self, py: Python<'_>, bytes: Bytes) -> PyResult<Bound<'_, PyAny>> {
        let single = |at| f64::from(f32::from_ne_bytes(part(&bytes, at)));
        let double = |at| f64::from_ne_bytes(part(&bytes, at));
        match self {
            Self::Bool => (bytes[0] & 1 == 1).into_bound_py_any(py),
            Self::Integer { bits, sign } => {
                let word = match bits {
                    ..=8 => bytes[0].into(),
                    16 => u16::from_ne_bytes(part(&bytes, 0)).into(),
                    32 => u32::from_ne_bytes(part(&bytes, 0)).into(),
                    _ => u64::from_ne_bytes(part(&bytes, 0)),
                };
                let spare = 64 - bits;
                match sign {
                    Sign::Unsigned => (word << spare >> spare).into_bound_py_any(py),
                    _ => ((word << spare) as i64 >> spare).into_bound_py_any(py),
                }
            }
            Self::F32 => single(0).into_bound_py_any(py),
            Self::F64 => double(0).into_bound_py_any(py),
            Self::NarrowFloat(_) => {
                let one = numpy(py)?.call_method1("frombuffer", (PyBytes::new(py, &bytes), self.dtype(py)?, 1))?;
                one.call_method0("item")
            }
            Self::ComplexF32 => Ok(PyComplex::from_doubles(py, single(0), single(4)).into_any()),
            Self::ComplexF64 => Ok(PyComplex::from_doubles(py, double(0), double(8)).into_any()),
        }
    }
}

fn within(value: &Bound<'_, PyAny>, range: RangeInclusive<i128>) -> PyResult<i128> {
    let integer = value.extract::<i64>().map(i128::from).or_else(|_| value.extract::<u64>().map(i128::from))?;
    if range.contains(&integer) { Ok(integer) } else { Err(out_of_range()) }
}

fn single(real: f64) -> PyResult<[u8; 4]> {
    let rounded = real as f32;
    if rounded.is_finite() == real.is_finite() { Ok(rounded.to_ne_bytes()) } else { Err(out_of_range()) }
}

fn parts(value: &Bound<'_, PyAny>) -> PyResult<[f64; 2]> {
    // `complex` would parse it.
    if value.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err(()));
    }
    let complex = value.py().get_type::<PyComplex>().call1((value,))?.cast_into::<PyComplex>()?;
    Ok([complex.real(), complex.imag()])
}

fn out_of_range() -> PyErr {
    PyOverflowError::new_err(())
}

fn padded(bytes: &[u8]) -> Bytes {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}

fn part<const N: usize>(bytes: &Bytes, start: usize) -> [u8; N] {
    std::array::from_fn(|at| bytes[start + at])
}
