//! `install`, `list` and `remove`.

use clap::Subcommand;

use super::Verdict;

#[derive(Subcommand)]
pub enum Command {}

pub fn run(command: Command) -> Verdict {
    match command {}
}
