//! `skewbench report DIR`.

use super::folder::with_link;
use base::{Result, refuse};
use records::{Folder, Staging};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: Arguments) -> Result<()> {
    // A mistyped name must not be created, even for a moment.
    Folder::open(&folder)?.require_manifest()?;
    let mut staging = Staging::begin(&folder)?;
    let manifest = staging.folder().require_manifest()?.clone();
    let summary = if let Some(scene) = &manifest.illustration {
        report::render_illustration(staging.path(), scene)?;
        String::new()
    } else if manifest.comparison.is_some() {
        refuse!(
            "{} holds {}; run `compare` again to redraw it",
            folder.display(),
            manifest.subject()
        );
    } else {
        report::render_run(staging.path(), &staging.folder().results()?, super::table_style())?
    };
    staging.keep_sheets();
    staging.commit(manifest)?;
    crate::print(&with_link(&summary, &folder))
}
