//! The native part of the Python package. It converts, releases the GIL, and calls the other crates.

mod convert;
mod estimators;
mod experiments;
mod foreign;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::estimators::{Tree, metric_kinds, resample, sampler_descriptions, score};
    #[pymodule_export]
    use crate::experiments::{compare, main, run};
}
