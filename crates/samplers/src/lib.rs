//! Resampling methods for imbalanced data, as a plain library and as a registry.
//!
//! Each sampler is a struct of parameters. [`Sampler::fit_resample`] runs it on ndarray arrays and
//! [`Sampler::resample_dataset`] on a `linfa::Dataset`.
//!
//! ```
//! use samplers::{McCcr, Request, Sampler};
//!
//! let x = ndarray::array![[0.0, 0.0], [0.1, 0.3], [0.3, 0.1], [0.9, 1.0]];
//! let y = ["common", "common", "common", "rare"];
//! let sampler = McCcr { energy: 0.5, ..Default::default() };
//! let resampled = sampler.fit_resample(x.view(), &y, &Request::default())?;
//! assert_eq!(resampled.y[3..], ["rare"; 3]);
//! # Ok::<(), samplers::Error>(())
//! ```
//!
//! A sampler has one file under `methods/`, a line in `methods/mod.rs` and a line in the registry
//! below. What several of them share is under [`steps`].

mod entry;
mod library;
pub mod methods;
mod resampled;
mod sampler;
pub mod steps;
mod train;

pub use base::{Error, Scale};
pub use entry::SamplerEntry;
pub use library::{Amount, Arrays, Request, example};
pub use resampled::{Fallback, Origin, Resampled, Sphere, Step};
pub use sampler::{Effect, RATIO, Sampler};
pub use train::Train;

base::registry! {
    SamplerEntry:
    adasyn::Adasyn,
    agnes_smote::AgnesSmote,
    borderline_smote::BorderlineSmote,
    cluster_smote::ClusterSmote,
    enn::Enn,
    global_cs::GlobalCs,
    kmeans_smote::KmeansSmote,
    mc_ccr::McCcr,
    mc_rbo::McRbo,
    mdo::Mdo,
    none::NoResampling,
    random_over::RandomOver,
    random_under::RandomUnder,
    smom::Smom,
    smote::Smote,
    smote_enn::SmoteEnn,
    smote_ipf::SmoteIpf,
    smote_tomek::SmoteTomek,
    soup::Soup,
    static_smote::StaticSmote,
    tomek::Tomek,
}
