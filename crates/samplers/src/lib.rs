//! Resampling methods for imbalanced data, as a plain library and as a registry.
//!
//! Each sampler is a struct of parameters. [`Sampler::fit_resample`] runs it on ndarray arrays, and
//! it is a linfa [`Transformer`] of data sets.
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
//! A sampler of your own needs no other crate:
//!
//! ```
//! use samplers::{Bounds, Request, Resampled, Result, Sampler, Seed, Train};
//!
//! samplers::parameters! {
//!     /// Copies random rows and shifts them.
//!     pub struct Shift {
//!         /// The shift, in scaled units.
//!         by: f64 = 0.5 => Bounds::POSITIVE,
//!     }
//! }
//!
//! impl Sampler for Shift {
//!     const NAME: &'static str = "shift";
//!     const TITLE: &'static str = "Shift";
//!
//!     fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
//!         let mut output = Resampled::start(train, targets);
//!         let mut rng = seed.rng();
//!         for (class, count) in train.shortfalls(targets) {
//!             for _ in 0..count {
//!                 let row = output.add(train, &[rng.pick(&train.members[class])]);
//!                 row[0] += self.by;
//!             }
//!         }
//!         Ok(output)
//!     }
//! }
//!
//! let x = samplers::ndarray::array![[0.0], [1.0], [0.25]];
//! let resampled = Shift::default().fit_resample(x.view(), &[0, 0, 1], &Request::default())?;
//! assert_eq!(resampled.x[[3, 0]], 0.75);
//! # Ok::<(), samplers::Error>(())
//! ```
//!
//! A built-in sampler has one file under `methods/`, a line in `methods/mod.rs` and a line in the
//! list below. What several of them share is under [`steps`].

mod entry;
mod growth;
mod library;
mod memo;
pub mod methods;
mod resampled;
mod sampler;
pub mod steps;
mod trace;
mod train;
mod transform;

pub use base::params::{self, Bounds, Reference};
pub use base::{Error, Labelled, Matrix, NumberKind, Result, Rng, Scale, Seed};
pub use base::{choice, math, parameters, progress, refuse};
pub use entry::SamplerEntry;
pub use growth::Growth;
pub use library::{Amount, Arrays, Request, example};
pub use linfa::traits::Transformer;
pub use resampled::{Fallback, Origin, Resampled};
pub use sampler::{Effect, Sampler};
pub use trace::{Sphere, Step};
pub use train::Train;
pub use transform::WithRequest;
pub use {linfa, ndarray, neighbors};

macro_rules! samplers {
    ($($module:ident::$sampler:ident,)*) => {
        base::registry! { SamplerEntry: $($module::$sampler,)* }
        $(transformer!($sampler);)*
    };
}

samplers! {
    adasyn::Adasyn,
    agnes_smote::AgnesSmote,
    all_knn::AllKnn,
    borderline_smote::BorderlineSmote,
    cluster_centroids::ClusterCentroids,
    cluster_smote::ClusterSmote,
    cnn::Cnn,
    enn::Enn,
    global_cs::GlobalCs,
    instance_hardness::InstanceHardness,
    kmeans_smote::KmeansSmote,
    mc_ccr::McCcr,
    mc_rbo::McRbo,
    mdo::Mdo,
    ncr::Ncr,
    near_miss::NearMiss,
    none::NoResampling,
    oss::Oss,
    polynom_fit::PolynomFit,
    prowsyn::Prowsyn,
    random_over::RandomOver,
    random_under::RandomUnder,
    renn::Renn,
    smom::Smom,
    smote::Smote,
    smote_enn::SmoteEnn,
    smote_ipf::SmoteIpf,
    smote_nc::SmoteNc,
    smote_tomek::SmoteTomek,
    soup::Soup,
    static_smote::StaticSmote,
    svm_smote::SvmSmote,
    tomek::Tomek,
}
