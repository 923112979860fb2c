//! The native part of the Python package. It converts, releases the GIL, and calls the other crates.

mod catalogue;
mod comparison;
mod convert;
mod encoding;
mod experiments;
mod fitted_pipeline;
mod foreign;
mod frames;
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
    use crate::encoding::{Encoding, medians};
    #[pymodule_export]
    use crate::experiments::{main, run};
    #[pymodule_export]
    use crate::fitted_pipeline::FittedPipeline;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::resampling::{own_targets, resample, resample_table};
    #[pymodule_export]
    use crate::scoring::{cost_matrix, metric, score};
}
