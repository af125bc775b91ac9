//! Scheme names on the command line.

use anyhow::Result;
use latkex::catalog::{self, Entry, Kind, Tier};

use crate::failure::usage;
use crate::output;

pub(crate) fn all() -> impl Iterator<Item = &'static Entry> + Clone {
    catalog::standard().chain(catalog::study())
}

pub(crate) fn find(name: &str) -> Result<&'static Entry> {
    catalog::find(all(), name).map_err(usage)
}

/// The schemes that these names or family prefixes select, by kind; all of them if there are none.
pub(crate) fn select(names: &[String]) -> Result<Vec<&'static Entry>> {
    let mut chosen = Vec::new();
    for name in names {
        chosen.extend(catalog::select(all(), name).map_err(usage)?);
    }
    let mut entries: Vec<_> = all()
        .filter(|entry| names.is_empty() || chosen.contains(entry))
        .collect();
    entries.sort_by_key(|entry| entry.kind());
    Ok(entries)
}

/// Protecting anything with a study scheme takes `--allow-study`, and still earns its warning.
pub(crate) fn check_tier(entry: &Entry, allow_study: bool) -> Result<()> {
    if entry.tier() == Tier::Standard {
        return Ok(());
    }
    let warning = format!(
        "{} is a study scheme. {}",
        entry.name(),
        entry.warning().unwrap_or_default()
    );
    if !allow_study {
        return Err(usage(format!(
            "{warning} Pass --allow-study to use it anyway."
        )));
    }
    output::note(format_args!("warning: {warning}"));
    Ok(())
}

/// The hybrid KEM that is nearest to a scheme, to suggest in its place.
pub(crate) fn hybrid_like(entry: &Entry) -> &'static str {
    let has = |part| entry.name().to_ascii_lowercase().contains(part);
    match (has("frodo"), has("1344"), has("shake")) {
        (true, false, false) => "frodo976aes-p384",
        (true, false, true) => "frodo976shake-p384",
        (true, true, false) => "frodo1344aes-p384",
        (true, true, true) => "frodo1344shake-p384",
        _ if has("kem1024") || has("kem-1024") => "mlkem1024-p384",
        _ if has("p256") => "mlkem768-p256",
        _ => "x-wing",
    }
}

/// The option of every command that reads a key.
#[derive(clap::Args)]
pub(crate) struct RawScheme {
    /// The scheme of a raw key, which may be in binary, hex or base64
    #[arg(long, value_name = "NAME")]
    scheme: Option<String>,
}

impl RawScheme {
    pub(crate) fn entry(&self) -> Result<Option<&'static Entry>> {
        let entry = self.scheme.as_deref().map(find).transpose()?;
        entry.map(check_has_keys).transpose()?;
        Ok(entry)
    }
}

/// Refuses a scheme whose keys are never stored.
pub(crate) fn check_has_keys(entry: &Entry) -> Result<()> {
    let why = match entry.kind() {
        Kind::Kem | Kind::Ake => return Ok(()),
        Kind::Signature => "is a signature scheme, which serves here only inside an authenticated \
                            exchange. For an identity key, use peikert-ml-dsa-65."
            .into(),
        Kind::Baseline => {
            "is a one-time classical exchange, listed only for comparison. Use x-wing.".into()
        }
        _ => format!(
            "is a one-time exchange: its keys are not safe to reuse, so they are never stored. \
             Use a KEM, such as the hybrid {}.",
            hybrid_like(entry)
        ),
    };
    Err(usage(format!("{} {why}", entry.name())))
}
