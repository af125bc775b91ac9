//! `inspect`.

use std::path::PathBuf;

use anyhow::Result;
use latkex::keyfile::AnyKey;
use serde_json::json;

use crate::schemes::RawScheme;
use crate::{files, output};

/// Check a key file, and show its scheme, tier and fingerprint
#[derive(clap::Args)]
#[command(after_help = "Example:\n  latkex inspect alice.pub")]
pub(crate) struct Args {
    /// A private or public key; - is standard input
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scheme: RawScheme,
}

pub(super) fn run(args: Args) -> Result<()> {
    let key: AnyKey = files::key_source(&args.file, args.scheme.entry()?)?.decode()?;
    let entry = key.entry();
    let name = String::from_utf8_lossy(key.name());
    let facts = [
        ("scheme", Some(entry.name().to_owned())),
        ("kind", Some(entry.kind().to_string())),
        ("tier", Some(entry.tier().to_string())),
        (
            "key",
            Some(if key.is_secret() { "private" } else { "public" }.into()),
        ),
        ("fingerprint", Some(key.fingerprint().to_string())),
        ("name", (!key.name().is_empty()).then_some(name.into())),
        ("warning", entry.warning().map(Into::into)),
    ];
    if args.json {
        let fields = facts.map(|(name, value)| (name.to_owned(), json!(value)));
        return output::json(&serde_json::Map::from_iter(fields));
    }
    facts.iter().try_for_each(|(name, value)| match value {
        Some(value) if *name == "name" => output::line(format_args!("name:        {value:?}")),
        Some(value) => output::line(format_args!("{:<13}{value}", format!("{name}:"))),
        None => Ok(()),
    })
}
