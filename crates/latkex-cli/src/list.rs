//! `latkex list`: the catalog.

use anyhow::Result;
use latkex::catalog::Entry;
use serde_json::{Value, json};

use crate::output::{self, joined, or_blank};
use crate::schemes;

/// List the schemes and their sizes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  latkex list\n  latkex list newhope-tor frodokem")]
pub(crate) struct Args {
    /// Schemes or name prefixes, to be shown with their other names and warnings [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let entries = schemes::select(&args.names)?;
    if args.json {
        return output::json(&entries.into_iter().map(facts).collect::<Vec<_>>());
    }
    let headings = [
        "name",
        "kind",
        "tier",
        ">message bytes",
        ">public key",
        ">secret key",
        ">NIST",
        "constant time",
    ];
    output::line(output::table(&headings, entries.iter().copied().map(row)))?;
    if args.names.is_empty() {
        return Ok(());
    }
    for entry in entries {
        let aliases = entry.aliases().join(", ");
        let aliases = (!aliases.is_empty()).then(|| format!("Also named {aliases}."));
        let remarks: Vec<_> = aliases
            .as_deref()
            .into_iter()
            .chain(entry.warning())
            .collect();
        if !remarks.is_empty() {
            output::line(format_args!("\n{}: {}", entry.name(), remarks.join(" ")))?;
        }
    }
    Ok(())
}

/// A name as tables and plots show it.
pub(crate) fn label(name: &str, broken: bool) -> String {
    format!("{name}{}", if broken { " (broken)" } else { "" })
}

/// What the catalog says of a scheme, as JSON.
pub(crate) fn facts(entry: &Entry) -> Value {
    let promise = entry.authentication();
    json!({
        "name": entry.name(),
        "kind": entry.kind().to_string(),
        "tier": entry.tier().to_string(),
        "message_bytes": entry.message_bytes(),
        "aliases": entry.aliases(),
        "public_key_bytes": entry.public_key_bytes(),
        "secret_key_bytes": entry.secret_key_bytes(),
        "nist_category": entry.nist_category(),
        "constant_time": entry.is_constant_time(),
        "passes": promise.map(|_| entry.message_bytes().len()),
        "forward_secrecy": promise.map(|promise| promise.forward_secrecy),
        "model": promise.map(|promise| promise.model),
        "assumption": promise.map(|promise| promise.assumption),
        "broken": entry.is_broken(),
        "warning": entry.warning(),
    })
}

fn row(entry: &Entry) -> Vec<String> {
    vec![
        label(entry.name(), entry.is_broken()),
        entry.kind().to_string(),
        entry.tier().to_string(),
        joined(entry.message_bytes(), " + "),
        or_blank(entry.public_key_bytes()),
        or_blank(entry.secret_key_bytes()),
        or_blank(entry.nist_category()),
        if entry.is_constant_time() {
            "yes"
        } else {
            "no"
        }
        .into(),
    ]
}
