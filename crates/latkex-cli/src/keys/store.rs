//! How the commands that write a key do it.

use std::io::{self, IsTerminal};
use std::path::Path;

use age::armor::Format;
use anyhow::{Result, ensure};
use latkex::keyfile::KeyFile;
use zeroize::Zeroizing;

use crate::failure::usage;
use crate::files::age::passphrase;
use crate::files::{self, Access, Staged};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Write binary DER instead of PEM
    #[arg(long)]
    pub(super) der: bool,
    /// Replace files that exist
    #[arg(long)]
    pub(super) force: bool,
}

impl Options {
    /// Refuses what would fail later, before anyone has typed a passphrase.
    pub(super) fn check(&self, path: &Path, is_binary: bool) -> Result<()> {
        let is_shown = files::is_same_file(path, "-".as_ref()) && io::stdout().is_terminal();
        if is_binary && is_shown {
            return Err(usage(
                "binary output would garble the terminal; pass --out FILE",
            ));
        }
        ensure!(
            self.force || files::is_stream(path) || !path.is_file(),
            "{} exists; pass --force to replace it",
            files::name(path)
        );
        Ok(())
    }

    pub(super) fn encode(&self, key: &impl KeyFile) -> Zeroizing<Vec<u8>> {
        let file = match self.der {
            true => key.to_der(),
            false => key.to_pem(),
        };
        Zeroizing::new(file.as_bytes().to_vec())
    }

    /// Asks for a passphrase, and puts `file` under it.
    pub(super) fn lock(&self, file: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
        let format = match self.der {
            true => Format::Binary,
            false => Format::AsciiArmor,
        };
        passphrase::lock(file, format).map(Zeroizing::new)
    }

    pub(super) fn write(&self, path: &Path, file: &[u8], access: Access) -> Result<()> {
        Staged::over_anything(path, file, access)?.commit(self.force)
    }
}
