//! The classifiers' suites, on the ensembles.

#[path = "../../classifiers/tests/common/mod.rs"]
mod common;
#[path = "../../classifiers/tests/suites/conformance.rs"]
mod conformance;
#[path = "../../classifiers/tests/suites/models.rs"]
mod models;

use ensembles::registry;
