//! The commands that make, show and use key files.

mod ciphertext;
mod inspect;
mod kem;
mod make;

use std::path::Path;

use anyhow::Result;

use crate::failure::usage;
use crate::files;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Keygen(make::Keygen),
    Pubkey(make::Pubkey),
    Inspect(inspect::Args),
    Encap(kem::Encap),
    Decap(kem::Decap),
}

pub(crate) fn run(command: Command) -> Result<()> {
    match command {
        Command::Keygen(args) => make::keygen(args),
        Command::Pubkey(args) => make::pubkey(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Encap(args) => kem::encap(args),
        Command::Decap(args) => kem::decap(args),
    }
}

/// Refuses to give one file two roles, since writing it for one would destroy the other.
fn check_distinct(paths: &[&Path]) -> Result<()> {
    for (i, path) in paths.iter().enumerate() {
        if paths[..i]
            .iter()
            .any(|other| files::is_same_file(path, other))
        {
            let name = files::name(path);
            return Err(usage(format!(
                "{name} is given twice; each file needs its own name"
            )));
        }
    }
    Ok(())
}
