//! The columns of the tables for people.

use latkex::catalog::{Authentication, Kind};
use latkex_estimate::Attacker::{Classical, Quantum};

use super::measure::Measured;
use super::published;
use super::timing::micros;
use crate::output::{joined, or_blank};
use crate::security::Chance;

/// A heading, which starts with `>` to align to the right, and how to fill a cell.
pub(super) type Column = (&'static str, fn(&Measured) -> String);

pub(super) const NAME: Column = ("name", |result| result.scheme.label());
pub(super) const TIER: Column = ("tier", |result| result.scheme.tier.to_string());
pub(super) const TOTAL: Column = (">total µs", |result| time(result, result.total_ns()));
pub(super) const SPREAD: Column = (">±", |result| match 100.0 * result.timing.spread {
    percent @ ..99.5 => format!("{percent:.0}%"),
    _ => ">99%".into(),
});
pub(super) const BYTES: Column = (">bytes", |result| joined(&result.scheme.message_bytes, "+"));

pub(super) const BITS: Column = (">bits", |result| {
    or_blank(result.rating.map(|rating| {
        let weak = if rating.is_weak() { "!" } else { "" };
        let [classical, quantum] = [Classical, Quantum].map(|who| rating.lattice_bits(who));
        format!("{weak}{classical}/{quantum}")
    }))
});
pub(super) const CLAIMED: Column = (">claimed", |result| {
    or_blank(published::claimed_bits(&result.scheme.name))
});
pub(super) const KEY: Column = (">key", |result| or_blank(result.key_bits()));
pub(super) const NIST: Column = (">NIST", |result| {
    or_blank(result.scheme.entry.nist_category())
});
pub(super) const FAILURE: Column = (">failure", |result| {
    let agrees = result
        .rating
        .filter(|_| result.scheme.kind != Kind::Signature);
    or_blank(agrees.map(|rating| Chance(rating.failure)))
});

/// Of an authenticated exchange.
pub(super) const PROMISES: [Column; 7] = [
    NAME,
    (">passes", |result| {
        result.scheme.message_bytes.len().to_string()
    }),
    (">public key", |result| {
        or_blank(result.scheme.entry.public_key_bytes())
    }),
    (">secret key", |result| {
        or_blank(result.scheme.entry.secret_key_bytes())
    }),
    (">keygen µs", |result| {
        or_blank(result.identity_ns.map(|ns| time(result, ns)))
    }),
    ("forward secrecy", |result| {
        promise(result, |promise| promise.forward_secrecy)
    }),
    ("model", |result| promise(result, |promise| promise.model)),
];

fn time(result: &Measured, nanos: u64) -> String {
    let mean = if result.scheme.retries { "~" } else { "" };
    format!("{mean}{}", micros(nanos as f64))
}

fn promise(result: &Measured, part: fn(Authentication) -> &'static str) -> String {
    or_blank(result.scheme.entry.authentication().map(part))
}
