//! `keygen` and `pubkey`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use latkex::SecretBytes;
use latkex::catalog::{Entry, Kind};
use latkex::keyfile::{AnyKey, KeyFile};

use super::check_distinct;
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

    let mut wanted = vec![(&*args.out, key.clone())];
    if let Some(path) = &args.public {
        check_distinct(&[&args.out, path])?;
        if args.options.der && files::is_standard(&args.out) && files::is_standard(path) {
            return Err(usage("two DER keys cannot share standard output"));
        }
        wanted.push((path, key.public_key()));
    }
    args.options.write(&wanted)?;
    output::note(format_args!(
        "{} fingerprint: {}",
        entry.name(),
        key.fingerprint()
    ));
    Ok(())
}

pub(super) fn pubkey(args: Pubkey) -> Result<()> {
    check_distinct(&[&args.key, &args.out])?;
    let key: AnyKey = files::read_key(&args.key)?;
    args.options.write(&[(&args.out, key.public_key())])
}

impl Options {
    fn write(&self, keys: &[(&Path, AnyKey)]) -> Result<()> {
        let encode = if self.der {
            AnyKey::to_der
        } else {
            AnyKey::to_pem
        };
        let encoded: Vec<SecretBytes> = keys.iter().map(|(_, key)| encode(key)).collect();
        let mut staged = Vec::new();
        for ((path, key), contents) in keys.iter().zip(&encoded) {
            let access = if key.is_secret() {
                Access::Owner
            } else {
                Access::Anyone
            };
            let file = Staged::new(path, contents.as_bytes(), access)?;
            if file.would_replace() && !self.force {
                bail!("{} exists; pass --force to replace it", files::name(path));
            }
            staged.push(file);
        }
        // The private key goes last: if anything fails, the old one can give its public key again.
        staged
            .into_iter()
            .rev()
            .try_for_each(|file| file.commit(self.force))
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
