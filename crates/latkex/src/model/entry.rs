//! One scheme's facts.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::ake::Protocol;
use super::exchange::AnyExchange;
use super::kem::{AnyKem, KemFunctions};
use super::parameters::Parameters;
use super::signature::AnySignature;

/// What a scheme does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Key encapsulation with reusable keys.
    Kem,
    /// An exchange whose keys serve once.
    Exchange,
    /// An authenticated exchange.
    Ake,
    /// A signature scheme.
    Signature,
    /// A classical exchange, for comparison.
    Baseline,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Kem => "kem",
            Self::Exchange => "exchange",
            Self::Ake => "ake",
            Self::Signature => "signature",
            Self::Baseline => "baseline",
        })
    }
}

/// How far a scheme can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Tier {
    /// Fit to use.
    Standard,
    /// For study and comparison only.
    Study,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Standard => "standard",
            Self::Study => "study",
        })
    }
}

/// What an authenticated exchange promises.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Authentication {
    /// `full`, `weak` (only against an attacker who was passive at the time) or `none`.
    pub forward_secrecy: &'static str,
    /// The security model that its authors claim, such as `CK+`.
    pub model: &'static str,
    /// The problems that must be hard, such as `Module-LWE`.
    pub assumption: &'static str,
}

/// One scheme in the catalog.
pub struct Entry {
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    pub(crate) kind: Kind,
    pub(crate) tier: Tier,
    pub(crate) warning: Option<&'static str>,
    pub(crate) broken: bool,
    pub(crate) message_bytes: &'static [usize],
    /// Public, then secret.
    pub(crate) key_sizes: Option<[usize; 2]>,
    pub(crate) key_bits: Option<usize>,
    pub(crate) constant_time: bool,
    pub(crate) retries: bool,
    pub(crate) category: Option<u8>,
    pub(crate) parameters: Option<Parameters>,
    pub(crate) parts: &'static [&'static Entry],
    pub(crate) authentication: Option<Authentication>,
    pub(crate) form: Form,
    /// The static that holds this entry, for the keys that name it.
    pub(crate) home: &'static Entry,
}

/// A scheme without its types.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Exchange(AnyExchange),
    /// Also for eFrodoKEM, whose keys must serve once.
    Kem(AnyExchange, &'static KemFunctions),
    Ake(&'static Protocol),
    Signature(AnySignature),
}

/// Ties a parameter set's type to its nameless scheme and its entry.
pub(crate) trait Named {
    type Core;
    const ENTRY: &'static Entry;
}

impl Entry {
    /// The scheme's name, such as `ml-kem-768`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its other names, such as the one it has in TLS.
    pub const fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// What it does.
    pub const fn kind(&self) -> Kind {
        self.kind
    }

    /// How far it can be trusted.
    pub const fn tier(&self) -> Tier {
        self.tier
    }

    /// What its users must know.
    pub const fn warning(&self) -> Option<&'static str> {
        self.warning
    }

    /// Whether a published attack defeats it, whatever its lattice problem rates.
    pub const fn is_broken(&self) -> bool {
        self.broken
    }

    /// The size of each message in turn; the most, for one that varies. A signature is one message.
    pub const fn message_bytes(&self) -> &'static [usize] {
        self.message_bytes
    }

    /// The size of a long-term public key, if it has them.
    pub fn public_key_bytes(&self) -> Option<usize> {
        self.key_sizes.map(|[public, _]| public)
    }

    /// The size of a long-term secret key, if it has them.
    pub fn secret_key_bytes(&self) -> Option<usize> {
        self.key_sizes.map(|[_, secret]| secret)
    }

    /// The bits of the agreed key before any hash stretches it, which cap the security level.
    pub const fn key_bits(&self) -> Option<usize> {
        self.key_bits
    }

    /// Whether it is written so that no branch, address or division depends on a secret.
    pub const fn is_constant_time(&self) -> bool {
        self.constant_time
    }

    /// Whether a step retries at random, so that its mean time says more than its median.
    pub const fn retries(&self) -> bool {
        self.retries
    }

    /// Its NIST security category, if it has one.
    pub const fn nist_category(&self) -> Option<u8> {
        self.category
    }

    /// Its lattice problem, unless it is classical or made of [`parts`](Self::parts).
    pub const fn parameters(&self) -> Option<&Parameters> {
        self.parameters.as_ref()
    }

    /// The lattice schemes that it is built from, once for each use in a run.
    pub const fn parts(&self) -> &'static [&'static Entry] {
        self.parts
    }

    /// What it promises, if it is an authenticated exchange.
    pub const fn authentication(&self) -> Option<Authentication> {
        self.authentication
    }

    /// The scheme as an exchange on bytes, if it is a KEM, an exchange or a baseline.
    pub const fn exchange(&self) -> Option<AnyExchange> {
        match self.form {
            Form::Exchange(exchange) | Form::Kem(exchange, _) => Some(exchange),
            _ => None,
        }
    }

    /// The scheme as a KEM, if its keys may be used again.
    pub const fn kem(&self) -> Option<AnyKem> {
        match (self.kind, self.form) {
            (Kind::Kem, Form::Kem(_, functions)) => Some(AnyKem::new(self.home, functions)),
            _ => None,
        }
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Entry {}

impl Hash for Entry {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Entry({})", self.name)
    }
}
