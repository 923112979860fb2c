pub use stats::{Comparison, Pair};
