//! A module per command, and what several of them share.

pub mod compare;
pub mod fit;
mod folder;
mod illustrate;
pub mod init;
pub mod list;
pub mod options;
mod origin;
pub mod predict;
mod predictions;
pub mod prune;
mod reading;
mod references;
pub mod report;
pub mod resample;
pub mod run;
pub mod session;
mod signals;
pub mod slurm;
mod starter;
pub mod time;
pub mod verify;

use itertools::Itertools;
use std::io::IsTerminal;

fn class_sizes(classes: &[String], counts: &[usize]) -> String {
    let sizes = classes.iter().zip(counts);
    sizes.map(|(class, rows)| format!("{} ({rows})", class.escape_debug())).join(", ")
}

fn table_style() -> ::report::Style {
    let has_colour = std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    if has_colour { ::report::Style::Bold } else { ::report::Style::Asterisk }
}
