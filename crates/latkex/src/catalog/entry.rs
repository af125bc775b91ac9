//! One scheme's facts.

use core::fmt;

use super::trial::{self, Prepare};
use super::{AnyExchange, KemFunctions, Parameters};
use crate::exchange::ExchangeCore;
use crate::kem::KemCore;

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
}

/// One scheme in the catalog.
pub struct Entry {
    name: &'static str,
    aliases: &'static [&'static str],
    kind: Kind,
    tier: Tier,
    warning: Option<&'static str>,
    message_bytes: &'static [usize],
    /// Public, then secret.
    key_sizes: Option<[usize; 2]>,
    key_bits: Option<usize>,
    constant_time: bool,
    retries: bool,
    category: Option<u8>,
    parameters: Option<Parameters>,
    parts: &'static [&'static Entry],
    authentication: Option<Authentication>,
    steps: &'static [&'static str],
    pub(super) prepare: Prepare,
    exchange: Option<AnyExchange>,
    pub(crate) kem: Option<KemFunctions>,
    #[cfg(feature = "hazmat")]
    pub(crate) replay: Option<Replay>,
}

#[cfg(feature = "hazmat")]
type Replay = fn(&crate::hazmat::Noise) -> crate::Result<crate::hazmat::Transcript>;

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
        use super::Decoding::WideSignal;
        match &self.parameters {
            Some(parameters) => matches!(parameters.decoding, WideSignal { passes: 1, .. }),
            None => false,
        }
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

    /// The names of the steps of a [`Trial`](super::Trial).
    pub const fn steps(&self) -> &'static [&'static str] {
        self.steps
    }

    /// The scheme as an exchange on bytes, if it is a KEM, an exchange or a baseline.
    pub const fn exchange(&self) -> Option<AnyExchange> {
        self.exchange
    }
}

/// Building entries.
#[allow(dead_code, reason = "which of these are used depends on the features")]
impl Entry {
    pub(crate) const fn new(
        name: &'static str,
        kind: Kind,
        message_bytes: &'static [usize],
        steps: &'static [&'static str],
        prepare: Prepare,
    ) -> Self {
        Self {
            name,
            aliases: &[],
            kind,
            tier: Tier::Standard,
            warning: None,
            message_bytes,
            key_sizes: None,
            key_bits: None,
            constant_time: true,
            retries: false,
            category: None,
            parameters: None,
            parts: &[],
            authentication: None,
            steps,
            prepare,
            exchange: None,
            kem: None,
            #[cfg(feature = "hazmat")]
            replay: None,
        }
    }

    pub(crate) const fn one_time<E: ExchangeCore>(name: &'static str) -> Self {
        let entry = Self::new(
            name,
            Kind::Exchange,
            &E::MESSAGE_BYTES,
            &["initiate", "respond", "finish"],
            trial::exchange::<E>,
        );
        Self {
            exchange: Some(AnyExchange::of::<E>()),
            key_bits: Some(8 * E::SHARED_BYTES),
            ..entry
        }
    }

    /// A KEM whose keys must serve once.
    pub(crate) const fn ephemeral<K: KemCore>(name: &'static str) -> Self {
        Self {
            kem: Some(KemFunctions::of::<K>()),
            ..Self::one_time::<K>(name)
        }
    }

    pub(crate) const fn reusable<K: KemCore>(name: &'static str) -> Self {
        let entry = Self::ephemeral::<K>(name).with_key_sizes(K::PUBLIC_BYTES, K::SECRET_BYTES);
        Self {
            kind: Kind::Kem,
            steps: &["keygen", "encaps", "decaps"],
            prepare: trial::kem::<K>,
            ..entry
        }
    }

    pub(crate) const fn also_named(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) const fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) const fn warn(self, warning: &'static str) -> Self {
        Self {
            warning: Some(warning),
            ..self
        }
    }

    pub(crate) const fn study(self, warning: &'static str) -> Self {
        Self {
            tier: Tier::Study,
            ..self.warn(warning)
        }
    }

    pub(crate) const fn with_key_sizes(self, public: usize, secret: usize) -> Self {
        Self {
            key_sizes: Some([public, secret]),
            ..self
        }
    }

    pub(crate) const fn with_key_bits(self, bits: usize) -> Self {
        Self {
            key_bits: Some(bits),
            ..self
        }
    }

    pub(crate) const fn variable_time(self) -> Self {
        Self {
            constant_time: false,
            ..self
        }
    }

    pub(crate) const fn retrying(self) -> Self {
        Self {
            retries: true,
            ..self
        }
    }

    pub(crate) const fn in_category(self, category: u8) -> Self {
        Self {
            category: Some(category),
            ..self
        }
    }

    pub(crate) const fn on(self, parameters: Parameters) -> Self {
        Self {
            parameters: Some(parameters),
            ..self
        }
    }

    pub(crate) const fn made_of(self, parts: &'static [&'static Entry]) -> Self {
        Self { parts, ..self }
    }

    pub(crate) const fn authenticating(
        self,
        forward_secrecy: &'static str,
        model: &'static str,
    ) -> Self {
        Self {
            authentication: Some(Authentication {
                forward_secrecy,
                model,
            }),
            ..self
        }
    }

    #[cfg(feature = "hazmat")]
    pub(crate) const fn replaying(self, replay: Replay) -> Self {
        Self {
            replay: Some(replay),
            ..self
        }
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Entry {}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Entry({})", self.name)
    }
}
