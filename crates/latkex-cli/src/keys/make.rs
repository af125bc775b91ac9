//! `keygen` and `pubkey`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use latkex::SecretBytes;
use latkex::catalog::{Entry, Kind};
use latkex::keyfile::{AnyKey, KeyFile};

use crate::failure::usage;
use crate::files::{self, Access, Staged};
use crate::{output, schemes};

/// Make a private key, for a KEM or as an identity for `agree`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latkex keygen x-wing --out alice.key --pub alice.pub
  latkex keygen fsxy-x-wing --out host.key --pub host.pub")]
pub(crate) struct Keygen {
    /// A scheme that `latkex list` calls a kem or an ake
    name: String,
    /// Where to write the private key, readable only by you; - is standard output
    #[arg(long, short, value_name = "KEY")]
    out: PathBuf,
    /// Also write the public key
    #[arg(long = "pub", value_name = "PUB")]
    public: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Allow a study scheme, though it may be weak or broken
    #[arg(long)]
    allow_study: bool,
}

/// Print the public key of a key file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  latkex pubkey alice.key > alice.pub")]
pub(crate) struct Pubkey {
    /// A private or public key; - is standard input
    key: PathBuf,
    /// Where to write the public key
    #[arg(long, short, value_name = "PUB", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
struct Options {
    /// Write binary DER instead of PEM
    #[arg(long)]
    der: bool,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

pub(super) fn keygen(args: Keygen) -> Result<()> {
    let entry = schemes::find(&args.name)?;
    check_has_keys(entry)?;
    schemes::check_tier(entry, args.allow_study)?;
    let key = AnyKey::generate(entry, &mut getrandom::SysRng)?;

    let options = &args.options;
    let (secret, public) = (options.encode(&key), options.encode(&key.public_key()));
    if let Some(path) = &args.public {
        // Two PEM blocks in a row are a pair in one file.
        if !files::is_stream(&args.out) || !files::is_stream(path) {
            files::check_distinct(&[], &[&args.out, path])?;
        } else if options.der && files::is_same_file(&args.out, path) {
            return Err(usage("two DER keys cannot share standard output or a pipe"));
        }
        let secret = options.stage(&args.out, &secret, Access::Owner)?;
        let public = options.stage(path, &public, Access::Anyone)?;
        Staged::commit_pair(public, secret, options.force)?;
    } else {
        (options.stage(&args.out, &secret, Access::Owner)?).commit(options.force)?;
    }
    output::note(format_args!(
        "{} fingerprint: {}",
        entry.name(),
        key.fingerprint()
    ));
    Ok(())
}

pub(super) fn pubkey(args: Pubkey) -> Result<()> {
    // Appending it to the private key's file, with `>>`, makes a pair.
    if !files::is_stream(&args.out) {
        files::check_distinct(&[&args.key], &[&args.out])?;
    }
    let key: AnyKey = files::read_key(&args.key)?;
    let public = args.options.encode(&key.public_key());
    (args.options.stage(&args.out, &public, Access::Anyone)?).commit(args.options.force)
}

impl Options {
    fn encode(&self, key: &AnyKey) -> SecretBytes {
        match self.der {
            true => key.to_der(),
            false => key.to_pem(),
        }
    }

    fn stage<'a>(
        &self,
        path: &'a Path,
        key: &'a SecretBytes,
        access: Access,
    ) -> Result<Staged<'a>> {
        let file = Staged::over_anything(path, key.as_bytes(), access)?;
        if file.would_replace() && !self.force {
            bail!("{} exists; pass --force to replace it", files::name(path));
        }
        Ok(file)
    }
}

fn check_has_keys(entry: &Entry) -> Result<()> {
    let why = match entry.kind() {
        Kind::Kem | Kind::Ake => return Ok(()),
        Kind::Signature => {
            "is a signature scheme, which serves here only inside an authenticated exchange. \
             For an identity key, use peikert-ml-dsa-65."
        }
        Kind::Baseline => {
            "is a one-time classical exchange, listed only for comparison. Use x-wing."
        }
        _ => {
            "is a one-time exchange: its keys are not safe to reuse, so they are never stored. \
             Use a KEM, such as x-wing, ml-kem-768 or frodokem-976-aes."
        }
    };
    Err(usage(format!("{} {why}", entry.name())))
}
