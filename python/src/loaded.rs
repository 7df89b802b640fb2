//! Code in this process, and its globals.

use memrefc::{Global, ValueType};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::arrays::{self, Array, Dimensions, View};
use crate::errors;
use crate::function::Function;
use crate::numbers::Number;

/// The code and the globals of a module. Its functions and arrays keep it alive.
#[pyclass(frozen, module = "memrefc._native")]
pub(crate) struct Loaded(pub memrefc::Loaded);

#[pymethods]
impl Loaded {
    /// Those of the public functions, and then of the public globals.
    fn names(&self) -> Vec<&str> {
        let functions = self.0.functions().iter().map(|function| &*function.name);
        functions.chain(self.0.globals().iter().map(|global| &*global.name)).collect()
    }

    /// A function, which ignores arguments at the positions `dropped`, or the array of a global.
    fn member<'py>(this: &Bound<'py, Self>, name: &str, dropped: Vec<usize>) -> PyResult<Bound<'py, PyAny>> {
        let (py, loaded) = (this.py(), &this.get().0);
        let member = if let Some(number) = loaded.functions().iter().position(|function| function.name == name) {
            Function::new(this, number, &dropped).and_then(|function| Ok(Bound::new(py, function)?.into_any()))
        } else if let Some(global) = loaded.globals().iter().find(|global| global.name == name) {
            array_of(this, global).map(Bound::into_any)
        } else {
            return Err(PyKeyError::new_err(name.to_owned()));
        };
        member.map_err(|error| errors::at(py, format_args!("`{name}`"), error))
    }
}

pub(crate) fn array_of<'py>(loaded: &Bound<'py, Loaded>, global: &Global) -> PyResult<Array<'py>> {
    let unsupported = || errors::unsupported(&global.stated_type);
    let known = |list: &[Option<i64>]| -> PyResult<Dimensions> {
        list.iter().map(|number| Ok(number.ok_or_else(unsupported)? as isize)).collect()
    };
    let mut view = View { data: global.address().cast(), sizes: Dimensions::new(), strides: Dimensions::new() };
    match &global.ty {
        ValueType::Scalar(_) => {}
        ValueType::MemRef { element, sizes, strides, offset } => {
            view.data = view.data.wrapping_add(offset.ok_or_else(unsupported)? as usize * element.bytes);
            view.sizes = known(sizes)?;
            view.strides = strides.as_deref().map_or_else(|| Ok(arrays::row_major_strides(&view.sizes)), known)?;
        }
        _ => return Err(unsupported()),
    }
    let dtype = Number::in_type(&global.ty).ok_or_else(unsupported)?.dtype(loaded.py())?;
    // SAFETY: a global lasts as long as the code.
    unsafe { view.into_array(&dtype, loaded.clone().into_any(), !global.is_constant) }
}
