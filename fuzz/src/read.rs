//! Any bytes are read into finite numbers or refused. This reaches every format, and the header, number and date parsers.
#![no_main]

use data::{Dataset, Encoder, Source, Table};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::default();
    if let Ok(dataset) =
        Table::parse(bytes, &source).and_then(|table| Dataset::from_table(&table, &source))
    {
        assert!(Encoder::unscaled(&dataset).1.x.is_finite() && !dataset.summary().is_empty());
    }
});
