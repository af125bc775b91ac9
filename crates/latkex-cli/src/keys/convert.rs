//! `convert`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use latkex::ake::AnyIdentity;
use latkex::catalog::Kind;
use latkex::keyfile::{AnyKey, KeyFile};
use zeroize::Zeroizing;

use super::store::Options;
use crate::failure::usage;
use crate::files::age::keys::Key;
use crate::files::{self, Access, KeySource};
use crate::schemes::RawScheme;

/// Write a key in another form
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latkex convert alice.pub --to age
  latkex convert raw.bin --scheme ml-kem-768 --to pem --out bob.pub
  latkex convert alice.key --to pem --passphrase --out locked.key")]
pub(crate) struct Args {
    /// A private or public key; - is standard input
    key: PathBuf,
    /// The form to write
    #[arg(long, value_enum, value_name = "FORM", ignore_case = true)]
    to: Form,
    /// Where to write it; a private key is readable only by you
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    /// Keep the private key under a passphrase, which is asked for on the terminal
    #[arg(long)]
    passphrase: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    scheme: RawScheme,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Form {
    /// The usual key file
    Pem,
    /// The same in binary
    Der,
    /// The bare bytes: a public key, or a private key's seed if it has one
    Raw,
    /// A private key's file with the expanded key and no seed, as OpenJDK 25 wants
    Expanded,
    /// An age recipient or identity
    Age,
}

pub(super) fn run(mut args: Args) -> Result<()> {
    if args.options.der && !matches!(args.to, Form::Der | Form::Expanded) {
        return Err(usage("--der goes only with --to expanded"));
    }
    args.options.der |= args.to == Form::Der;
    files::check_distinct(&[&args.key], &[&args.out])?;
    args.options.check(
        &args.out,
        args.options.der || (args.to == Form::Raw && !args.passphrase),
    )?;

    let source = files::key_source(&args.key, args.scheme.entry()?)?;
    let key: AnyKey = source.decode()?;
    ensure!(
        key.is_secret() || !(args.passphrase || args.to == Form::Expanded),
        "{}: the file holds a public key, but a private key is needed",
        source.name()
    );
    let mut contents = match args.to {
        Form::Pem | Form::Der => args.options.encode(&key),
        Form::Raw => raw(&key, &source)?,
        Form::Expanded => {
            let secret = source.secret_kem_key()?;
            let kem = secret.public_key().kem();
            ensure!(
                secret.seed() != Some(&secret.to_bytes()),
                "a private key of {} is its seed, and has no expanded form",
                kem.entry().name()
            );
            let expanded = kem.secret_key_from_bytes(secret.to_bytes().as_bytes())?;
            args.options.encode(&expanded)
        }
        Form::Age => match key.is_secret() {
            true => Key::Secret(source.secret_kem_key()?),
            false => Key::Public(source.public_kem_key()?),
        }
        .to_line()
        .context(source.name().to_owned())?,
    };
    if args.passphrase {
        contents = args.options.lock(&contents)?;
    }
    let access = match key.is_secret() {
        true => Access::Owner,
        false => Access::Anyone,
    };
    args.options.write(&args.out, &contents, access)
}

fn raw(key: &AnyKey, source: &KeySource) -> Result<Zeroizing<Vec<u8>>> {
    let bytes = match (key.is_secret(), key.entry().kind()) {
        (false, _) => key.public_bytes().to_vec(),
        (true, Kind::Ake) => (source.decode::<AnyIdentity>()?.to_bytes().as_bytes()).to_vec(),
        (true, _) => {
            let secret = source.secret_kem_key()?;
            (secret.seed().unwrap_or(&secret.to_bytes()).as_bytes()).to_vec()
        }
    };
    let bytes = Zeroizing::new(bytes);
    let name = source.name();
    let back: AnyKey = KeySource::new(name.into(), &bytes, Some(key.entry()))?.decode()?;
    ensure!(
        back.to_der() == key.to_der(),
        "{name}: the key has its owner's name in it, which the raw form would lose"
    );
    Ok(bytes)
}
