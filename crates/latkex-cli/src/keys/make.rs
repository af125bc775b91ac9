//! `keygen` and `pubkey`.

use std::path::PathBuf;

use anyhow::Result;
use latkex::keyfile::AnyKey;

use super::store::Options;
use crate::failure::usage;
use crate::files::{self, Access, Staged};
use crate::output;
use crate::schemes::{self, RawScheme};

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
    /// Keep the private key under a passphrase, which is asked for on the terminal
    #[arg(long)]
    passphrase: bool,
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
    #[command(flatten)]
    scheme: RawScheme,
}

pub(super) fn keygen(args: Keygen) -> Result<()> {
    let (entry, options) = (schemes::find(&args.name)?, &args.options);
    schemes::check_has_keys(entry)?;
    schemes::check_tier(entry, args.allow_study)?;
    if let Some(path) = &args.public {
        // Two PEM blocks in a row are a pair in one file.
        if !files::is_stream(&args.out) || !files::is_stream(path) {
            files::check_distinct(&[], &[&args.out, path])?;
        } else if (options.der || args.passphrase) && files::is_same_file(&args.out, path) {
            return Err(usage(
                "only two PEM keys can share standard output or a pipe",
            ));
        }
    }
    for path in [&args.out].into_iter().chain(&args.public) {
        options.check(path, false)?;
    }

    let key = AnyKey::generate(entry, &mut getrandom::SysRng)?;
    let (mut secret, public) = (options.encode(&key), options.encode(&key.public_key()));
    if args.passphrase {
        secret = options.lock(&secret)?;
    }
    match &args.public {
        Some(path) => {
            let secret = Staged::over_anything(&args.out, &secret, Access::Owner)?;
            let public = Staged::over_anything(path, &public, Access::Anyone)?;
            Staged::commit_pair(public, secret, options.force)?;
        }
        None => options.write(&args.out, &secret, Access::Owner)?,
    }
    let (name, fingerprint) = (entry.name(), key.fingerprint());
    output::note(format_args!("{name} fingerprint: {fingerprint}"));
    Ok(())
}

pub(super) fn pubkey(args: Pubkey) -> Result<()> {
    // Appending it to the private key's file, with `>>`, makes a pair.
    if !files::is_stream(&args.out) {
        files::check_distinct(&[&args.key], &[&args.out])?;
    }
    args.options.check(&args.out, false)?;
    let key: AnyKey = files::key_source(&args.key, args.scheme.entry()?)?.decode()?;
    let public = args.options.encode(&key.public_key());
    args.options.write(&args.out, &public, Access::Anyone)
}
