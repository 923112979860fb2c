//! The native part of the Python package. It converts, releases the GIL, and calls the other crates.

mod catalogue;
mod comparison;
mod convert;
mod experiments;
mod foreign;
mod interrupt;
mod model;
mod resampling;
mod scoring;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::catalogue::{classifier_descriptions, sampler_descriptions};
    #[pymodule_export]
    use crate::comparison::{check_labels, compare, is_summary};
    #[pymodule_export]
    use crate::experiments::{main, run};
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::resampling::{own_targets, resample};
    #[pymodule_export]
    use crate::scoring::{metric, score};
}
