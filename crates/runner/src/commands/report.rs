use base::Result;
use records::Manifest;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: Arguments) -> Result<()> {
    crate::print(&super::folder::publish(&folder, Manifest::read(&folder)?)?)
}
