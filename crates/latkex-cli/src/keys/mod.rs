//! The commands that make, show and use key files.

mod ciphertext;
mod convert;
mod inspect;
mod kem;
mod make;
mod store;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Keygen(make::Keygen),
    Pubkey(make::Pubkey),
    Inspect(inspect::Args),
    Convert(convert::Args),
    Encap(kem::Encap),
    Decap(kem::Decap),
}

pub(crate) fn run(command: Command) -> Result<()> {
    match command {
        Command::Keygen(args) => make::keygen(args),
        Command::Pubkey(args) => make::pubkey(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Encap(args) => kem::encap(args),
        Command::Decap(args) => kem::decap(args),
    }
}
