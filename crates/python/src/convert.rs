use base::params::{Settings, Value};
use base::{Error, Labelled, Matrix};
use ndarray::ArrayView2;
use numpy::{
    PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyString};

pub type Floats<'py> = Bound<'py, PyArray2<f64>>;
pub type Integers<'py> = Bound<'py, PyArray1<i64>>;

/// Rows, their classes, and the number of classes.
pub type Data<'py> = (PyReadonlyArray2<'py, f64>, PyReadonlyArray1<'py, i64>, usize);

pub fn raise(error: Error) -> PyErr {
    match error {
        Error::Input(message) => PyValueError::new_err(message),
        Error::Failed(message) => PyRuntimeError::new_err(message),
    }
}

/// By slice, so that numpy's version of ndarray need not be ours.
pub fn view<'a>(array: &'a PyReadonlyArray2<f64>) -> PyResult<ArrayView2<'a, f64>> {
    let values = array.as_slice().ok().filter(|_| array.is_c_contiguous());
    let view = values.and_then(|values| {
        ArrayView2::from_shape((array.shape()[0], array.shape()[1]), values).ok()
    });
    view.ok_or_else(|| PyValueError::new_err("the array must be C-contiguous"))
}

pub fn classes(array: &PyReadonlyArray1<i64>) -> PyResult<Vec<usize>> {
    Ok(array.as_slice()?.iter().map(|&class| class as usize).collect())
}

pub fn labelled((x, y, count): Data) -> PyResult<Labelled> {
    Labelled::from_array(view(&x)?, classes(&y)?, count).map_err(raise)
}

pub fn floats(py: Python<'_>, matrix: Matrix) -> PyResult<Floats<'_>> {
    let shape = [matrix.rows(), matrix.columns()];
    PyArray1::from_vec(py, matrix.into_values()).reshape(shape)
}

pub fn integers<'py>(py: Python<'py>, values: &[usize]) -> Integers<'py> {
    PyArray1::from_iter(py, values.iter().map(|&value| value as i64))
}

pub fn settings(given: &Bound<PyDict>) -> PyResult<Settings> {
    let setting = |(name, given): (Bound<PyAny>, Bound<PyAny>)| {
        let value = value(&given).ok_or_else(|| {
            let expected = "a number, text, True or False";
            PyValueError::new_err(format!("`{name}` must be {expected}, not {given}"))
        })?;
        Ok((name.extract()?, value))
    };
    given.iter().map(setting).collect()
}

fn value(given: &Bound<PyAny>) -> Option<Value> {
    // A failed extraction builds an exception, which is slow, so the usual types come first.
    if given.is_instance_of::<PyString>() {
        given.extract().ok().map(Value::Text)
    } else if given.is_instance_of::<PyFloat>() {
        given.extract().ok().map(Value::Real)
    } else if let Ok(flag) = given.extract() {
        Some(Value::Flag(flag))
    } else if let Ok(whole) = given.extract() {
        Some(Value::Integer(whole))
    } else {
        given.extract().ok().map(Value::Real)
    }
}

/// Plain Python values, by way of JSON.
pub fn plain(py: Python<'_>, value: serde_json::Value) -> PyResult<Bound<'_, PyAny>> {
    py.import("json")?.call_method1("loads", (value.to_string(),))
}
