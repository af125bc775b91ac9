//! What TLS knows of a scheme: a name, a code point and the layout of its shares.

use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use crate::model::entry::{Entry, Named};
use crate::model::exchange::{AnyExchange, AnyInitiator};
use crate::schemes::curve::{Curve, Ecdh};
use crate::schemes::joined::Joined;
use crate::{Error, Result, SecretBytes};

/// A key-exchange group of TLS 1.3. The client's share is the scheme's first message, and the
/// server's is its reply.
pub struct Group {
    name: &'static str,
    code_point: u16,
    entry: &'static Entry,
    exchange: AnyExchange,
    halves: Option<Halves>,
}

/// How a hybrid is put together, for a TLS library that has its own code for the curve.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Halves {
    /// The code point that the curve has as a group of its own.
    pub curve: u16,
    /// Whether the curve's part comes first, in both shares and in the secret.
    pub curve_first: bool,
    /// The size of the curve's part of each share.
    pub point_bytes: usize,
    /// The other half.
    pub lattice: AnyExchange,
}

impl Group {
    /// Its name in TLS, such as `X25519MLKEM768`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its number on the wire.
    pub const fn code_point(&self) -> u16 {
        self.code_point
    }

    /// Whether its code point is for private use, so that other software may give it another meaning.
    pub const fn is_private(&self) -> bool {
        matches!(self.code_point, 0xFE00..=0xFEFF)
    }

    /// Its sizes, tier and warning.
    pub const fn entry(&self) -> &'static Entry {
        self.entry
    }

    /// The whole exchange, on shares.
    pub const fn exchange(&self) -> AnyExchange {
        self.exchange
    }

    /// Its two halves, if it is a hybrid.
    pub const fn halves(&self) -> Option<Halves> {
        self.halves
    }

    /// Whether its lattice scheme resists chosen ciphertexts, so that one key may meet many replies.
    pub const fn has_reusable_keys(&self) -> bool {
        match self.entry.parts() {
            [lattice] => lattice.kem().is_some(),
            _ => self.entry.kem().is_some(),
        }
    }

    /// Makes a client's share, and a key that may meet many replies. TLS itself needs only
    /// [`Self::exchange`]. It is an error unless the group [has such keys](Self::has_reusable_keys).
    pub fn reusable_key(
        &self,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, ReusableKey)> {
        if !self.has_reusable_keys() {
            return Err(Error::Invalid {
                what: "group",
                why: "its keys must serve once",
            });
        }
        let (share, initiator) = self.exchange.initiate(rng)?;
        Ok((share, ReusableKey(initiator)))
    }

    pub(crate) const fn alone(code_point: u16, name: &'static str, entry: &'static Entry) -> Self {
        Self {
            name,
            code_point,
            entry,
            exchange: entry.exchange().unwrap(),
            halves: None,
        }
    }

    pub(crate) const fn curve_first<S, C: Curve, L>(code_point: u16) -> Self
    where
        S: Named<Core = Joined<Ecdh<C>, L>>,
    {
        Self::hybrid::<C>(code_point, S::ENTRY, true)
    }

    pub(crate) const fn curve_last<S, C: Curve, L>(code_point: u16) -> Self
    where
        S: Named<Core = Joined<L, Ecdh<C>>>,
    {
        Self::hybrid::<C>(code_point, S::ENTRY, false)
    }

    const fn hybrid<C: Curve>(code_point: u16, entry: &'static Entry, curve_first: bool) -> Self {
        Self {
            halves: Some(Halves {
                curve: C::CODE_POINT,
                curve_first,
                point_bytes: C::POINT_BYTES,
                lattice: entry.parts()[0].exchange().unwrap(),
            }),
            ..Self::alone(code_point, entry.name(), entry)
        }
    }
}

impl PartialEq for Group {
    fn eq(&self, other: &Self) -> bool {
        self.code_point == other.code_point
    }
}

impl Eq for Group {}

impl Hash for Group {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.code_point.hash(state);
    }
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Group({})", self.name)
    }
}

/// A client's secret, from [`Group::reusable_key`].
pub struct ReusableKey(AnyInitiator);

impl ReusableKey {
    /// The raw secret in a server's share.
    pub fn decapsulate(&self, share: &[u8]) -> Result<SecretBytes> {
        self.0.finish_and_keep(share)
    }
}

impl ZeroizeOnDrop for ReusableKey {}

impl fmt::Debug for ReusableKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ReusableKey")
    }
}
