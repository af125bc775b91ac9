//! `latkex list`: the catalog.

use anyhow::Result;
use latkex::catalog::Entry;
use latkex_estimate::entry_to_json;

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
        return output::json(&entries.into_iter().map(entry_to_json).collect::<Vec<_>>());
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
