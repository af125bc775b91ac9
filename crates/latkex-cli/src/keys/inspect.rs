//! `inspect`.

use std::path::PathBuf;

use anyhow::Result;
use latkex::keyfile::AnyKey;
use serde_json::json;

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
}

pub(super) fn run(args: Args) -> Result<()> {
    let key: AnyKey = files::read_key(&args.file)?;
    let entry = key.entry();
    let facts = [
        ("scheme", Some(entry.name().to_owned())),
        ("kind", Some(entry.kind().to_string())),
        ("tier", Some(entry.tier().to_string())),
        (
            "key",
            Some(if key.is_secret() { "private" } else { "public" }.into()),
        ),
        ("fingerprint", Some(key.fingerprint().to_string())),
        ("warning", entry.warning().map(Into::into)),
    ];
    if args.json {
        let fields = facts.map(|(name, value)| (name.to_owned(), json!(value)));
        return output::json(&serde_json::Map::from_iter(fields));
    }
    facts.iter().try_for_each(|(name, value)| match value {
        Some(value) => output::line(format_args!("{:<13}{value}", format!("{name}:"))),
        None => Ok(()),
    })
}
