//! The columns of the tables for people.

use std::fmt::Display;

use latkex::catalog::{Authentication, Entry, Kind};
use latkex_estimate::Attacker::{Classical, Quantum};

use super::measured::Measured;
use super::published;
use super::timing::micros;
use crate::output::{joined, or_blank};
use crate::security::Chance;

/// A heading, which starts with `>` to align to the right, and how to fill a cell.
pub(super) type Column = (&'static str, fn(&Measured) -> String);

pub(super) const NAME: Column = ("name", |result| result.scheme.label.clone());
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
pub(super) const GATES: Column = (">gates", |result| or_blank(result.gate_bits()));
pub(super) const CLAIMED: Column = (">claimed", |result| {
    or_blank(published::claimed_bits(&result.scheme.name))
});
pub(super) const KEY: Column = (">key", |result| or_blank(result.key_bits()));
pub(super) const NIST: Column = (">NIST", |result| fact(result, Entry::nist_category));
pub(super) const FAILURE: Column = (">failure", |result| {
    let agrees = result.scheme.kind != Kind::Signature;
    or_blank(result.failure().filter(|_| agrees).map(Chance))
});

/// Of an authenticated exchange.
pub(super) const PROMISES: [Column; 8] = [
    NAME,
    (">passes", |result| {
        result.scheme.message_bytes.len().to_string()
    }),
    (">public", |result| fact(result, Entry::public_key_bytes)),
    (">secret", |result| fact(result, Entry::secret_key_bytes)),
    (">keygen µs", |result| {
        or_blank(result.identity_ns.map(|ns| time(result, ns)))
    }),
    ("forward secrecy", |result| {
        promise(result, |promise| promise.forward_secrecy)
    }),
    ("model", |result| promise(result, |promise| promise.model)),
    ("assumption", |result| {
        promise(result, |promise| promise.assumption)
    }),
];

/// Of a set of the user's.
pub(super) const OWN: [Column; 3] = [
    NAME,
    ("kernels", |result| {
        or_blank(result.scheme.own_set().map(|set| set.kernels()))
    }),
    ("parameters", |result| result.scheme.name.clone()),
];

fn fact<T: Display>(result: &Measured, of: impl Fn(&'static Entry) -> Option<T>) -> String {
    or_blank(result.scheme.entry().and_then(of))
}

fn time(result: &Measured, nanos: u64) -> String {
    let mean = if result.scheme.retries { "~" } else { "" };
    format!("{mean}{}", micros(nanos as f64))
}

fn promise(result: &Measured, part: fn(Authentication) -> &'static str) -> String {
    fact(result, |entry| entry.authentication().map(part))
}
