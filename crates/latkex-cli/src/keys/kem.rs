//! `encap` and `decap`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use latkex::SharedSecret;
use zeroize::Zeroizing;

use super::ciphertext::{self, Format};
use crate::failure::usage;
use crate::files::{self, Access, Staged};
use crate::schemes::{self, RawScheme};

/// Make a fresh secret, and a ciphertext that gives it to a key's owner
#[derive(clap::Args)]
#[command(after_help = "Example:\n  latkex encap alice.pub --ct message.ct")]
pub(crate) struct Encap {
    /// The recipient's public key; - is standard input
    #[arg(value_name = "PUB")]
    public: PathBuf,
    /// Where to write the ciphertext; - is standard output, and needs --secret
    #[arg(long, value_name = "FILE")]
    ct: PathBuf,
    /// How to write the ciphertext
    #[arg(long, value_enum, default_value_t = Format::Raw)]
    format: Format,
    #[command(flatten)]
    secret: SecretOutput,
    #[command(flatten)]
    scheme: RawScheme,
    /// Allow a study scheme, though it may be weak or broken
    #[arg(long)]
    allow_study: bool,
}

/// Recover the secret from a ciphertext
///
/// An altered ciphertext, or one made for another key of the same size, gives an unrelated secret
/// and no error.
///
/// Do not use the same key for `decrypt` or HPKE: whoever is shown the secrets that this command
/// prints can open that key's messages and files.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  latkex decap alice.key --ct message.ct")]
pub(crate) struct Decap {
    /// Your private key; - is standard input
    key: PathBuf,
    /// The ciphertext: raw, hex or base64; - is standard input
    #[arg(long, value_name = "FILE")]
    ct: PathBuf,
    #[command(flatten)]
    secret: SecretOutput,
    #[command(flatten)]
    scheme: RawScheme,
    /// Accepted so that a script can pass `encap` and `decap` the same options.
    #[arg(long, hide = true)]
    allow_study: bool,
}

#[derive(clap::Args)]
struct SecretOutput {
    /// Write the raw secret here, readable only by you, instead of printing it in hex
    #[arg(long = "secret", value_name = "FILE")]
    raw: Option<PathBuf>,
}

pub(super) fn encap(args: Encap) -> Result<()> {
    if [&args.ct, args.secret.path()].map(|path| files::is_same_file(path, "-".as_ref()))
        == [true; 2]
    {
        return Err(usage(
            "the ciphertext and the secret cannot share standard output; add --secret FILE",
        ));
    }
    files::check_distinct(&[&args.public], &[&args.ct, args.secret.path()])?;
    let key = files::key_source(&args.public, args.scheme.entry()?)?.public_kem_key()?;
    schemes::check_tier(key.entry(), args.allow_study)?;

    let (ciphertext, shared) = key.encapsulate(&mut getrandom::SysRng)?;
    let (ciphertext, shared) = (args.format.encode(ciphertext), args.secret.encode(&shared));
    let ciphertext = Staged::new(&args.ct, &ciphertext, Access::Anyone)?;
    let shared = Staged::new(args.secret.path(), &shared, Access::Owner)?;
    Staged::commit_pair(ciphertext, shared, true)
}

pub(super) fn decap(args: Decap) -> Result<()> {
    files::check_distinct(&[&args.key, &args.ct], &[args.secret.path()])?;
    let key = files::key_source(&args.key, args.scheme.entry()?)?.secret_kem_key()?;
    // The sender chose the scheme, so refusing it now would protect nothing.
    schemes::check_tier(key.entry(), true)?;

    let file = files::read(&args.ct, files::KEY)?;
    let ciphertext =
        ciphertext::decode(&file, key.entry()).with_context(|| files::name(&args.ct))?;
    let shared = key
        .decapsulate(&ciphertext)
        .with_context(|| files::name(&args.ct))?;
    Staged::new(
        args.secret.path(),
        &args.secret.encode(&shared),
        Access::Owner,
    )?
    .replace()
}

impl SecretOutput {
    fn path(&self) -> &Path {
        self.raw.as_deref().unwrap_or(Path::new("-"))
    }

    fn encode(&self, shared: &SharedSecret) -> Zeroizing<Vec<u8>> {
        let bytes = shared.as_bytes();
        if self.raw.is_some() {
            return Zeroizing::new(bytes.to_vec());
        }
        let mut line = Zeroizing::new(vec![b'\n'; 2 * bytes.len() + 1]);
        base16ct::lower::encode(bytes, &mut line).expect("the line has room");
        line
    }
}
