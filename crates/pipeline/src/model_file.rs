//! A model as a file: a line of JSON with its version and checksum, and a line with the model.
//! It holds only data, so loading it runs no code.

use base::{Error, Result, refuse};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_128;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    skewbench_model: u32,
    checksum: String,
}

fn checksum(body: &str) -> String {
    format!("{:032x}", xxh3_128(body.as_bytes()))
}

pub fn check_destination(path: &Path) -> Result<()> {
    const START: &[u8] = b"{\"skewbench_model\":";
    if !path.is_file() {
        return Ok(());
    }
    let mut start = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(START.len() as u64).read_to_end(&mut start));
    if read.map_err(|cause| Error::reading(path, cause))? > 0 && start != START {
        refuse!("{} already exists, and is not a model; choose another name", path.display());
    }
    Ok(())
}

pub fn write(model: &impl Serialize) -> Result<String> {
    let failed =
        |cause: serde_json::Error| Error::Failed(format!("cannot save the model: {cause}"));
    let body = serde_json::to_string(model).map_err(failed)?;
    let header = Header { skewbench_model: FORMAT, checksum: checksum(&body) };
    Ok(format!("{}\n{body}\n", serde_json::to_string(&header).map_err(failed)?))
}

pub fn read<Model: DeserializeOwned>(text: &str) -> Result<Model> {
    let text = text.trim_start_matches('\u{feff}');
    let (first_line, body) = text.split_once('\n').unwrap_or((text, ""));
    let Ok(header) = serde_json::from_str::<Header>(first_line) else {
        refuse!("not a saved model: it does not start as a file from `skewbench fit` does");
    };
    if header.skewbench_model != FORMAT {
        let format = header.skewbench_model;
        refuse!(
            "the model has format {format}, and this skewbench reads up to {FORMAT}; upgrade it"
        );
    }
    let body = body.trim_end();
    if checksum(body) != header.checksum {
        refuse!(
            "the saved model is damaged: it was cut short or edited. Restore it, or fit it again"
        );
    }
    serde_json::from_str(body)
        .map_err(|cause| Error::Input(format!("the saved model is damaged: {cause}")))
}
