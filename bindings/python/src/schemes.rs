//! Schemes by name.

use latkex::catalog::{self, AnyExchange, AnyKem, Entry, Kind, Tier};

use crate::failure::{Failure, Result};

pub(crate) fn all() -> impl Iterator<Item = &'static Entry> + Clone {
    catalog::standard().chain(catalog::study())
}

pub(crate) fn find(name: &str) -> Result<&'static Entry> {
    catalog::find(all(), name).map_err(|error| Failure::Scheme(error.to_string()))
}

pub(crate) fn kem(name: &str, allow_study: bool) -> Result<AnyKem> {
    usable(name, allow_study, Entry::kem)
}

pub(crate) fn exchange(name: &str, allow_study: bool) -> Result<AnyExchange> {
    usable(name, allow_study, Entry::exchange)
}

pub(crate) fn authenticated(name: &str, allow_study: bool) -> Result<&'static Entry> {
    usable(name, allow_study, |entry| {
        (entry.kind() == Kind::Ake).then_some(entry)
    })
}

pub(crate) fn check_tier(entry: &Entry, allow_study: bool) -> Result<()> {
    if allow_study || entry.tier() == Tier::Standard {
        return Ok(());
    }
    let (name, warning) = (entry.name(), entry.warning().unwrap_or_default());
    Err(Failure::Scheme(format!(
        "{name} is a study scheme. {warning} Pass allow_study=True to use it anyway."
    )))
}

/// The scheme in the form that the caller runs, if it has that form.
fn usable<T>(
    name: &str,
    allow_study: bool,
    form: impl Fn(&'static Entry) -> Option<T>,
) -> Result<T> {
    let entry = find(name)?;
    let found = form(entry).ok_or_else(|| wrong_kind(entry))?;
    check_tier(entry, allow_study)?;
    Ok(found)
}

fn wrong_kind(entry: &Entry) -> Failure {
    let kind = match entry.kind() {
        Kind::Kem => "a KEM: use latkex.PrivateKey",
        Kind::Ake => "an authenticated exchange: use latkex.ake",
        Kind::Signature => "a signature scheme, which serves only inside an authenticated exchange",
        _ => {
            "a one-time exchange, whose keys are not safe to reuse: use latkex.exchange, \
             or a hybrid KEM such as x-wing or frodo976aes-p384"
        }
    };
    Failure::Scheme(format!("{} is {kind}", entry.name()))
}
