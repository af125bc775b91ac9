//! Two messages that give both parties a secret.

mod any;
mod scheme;

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

pub use any::{AnyExchange, AnyInitiator};
pub(crate) use scheme::{ExchangeCore, FIRST, REPLY};

use super::entry::{Entry, Named};
use super::secret::Outcome;
use crate::Result;

/// An unauthenticated exchange whose secret serves once. Only this crate implements it.
///
/// ```
/// use latkex::{EFrodoKem640Aes as Scheme, Exchange};
///
/// let (first, alice) = Scheme::initiate()?;
/// let (reply, bobs_secret) = Scheme::respond(&first)?;
/// assert_eq!(Scheme::finish(alice, &reply)?, bobs_secret);
/// # Ok::<(), latkex::Error>(())
/// ```
///
/// The initiator's secret cannot serve a second reply:
///
/// ```compile_fail,E0382
/// # use latkex::{EFrodoKem640Aes as Scheme, Exchange};
/// # let (reply, alice) = Scheme::initiate().unwrap();
/// Scheme::finish(alice, &reply);
/// Scheme::finish(alice, &reply);
/// ```
#[expect(private_bounds, reason = "seals the trait")]
pub trait Exchange: Named<Core: ExchangeCore> + Sized + 'static {
    /// The outcome: a [`SharedSecret`](crate::SharedSecret), except for the hybrids of
    /// [`tls`](crate::tls).
    type Shared: AsRef<[u8]> + Eq + fmt::Debug + Outcome;

    /// The size of the first message.
    const FIRST_MESSAGE_BYTES: usize = Self::Core::MESSAGE_BYTES[0];
    /// The size of the reply.
    const REPLY_BYTES: usize = Self::Core::MESSAGE_BYTES[1];
    /// The size of the shared secret.
    const SHARED_SECRET_BYTES: usize = Self::Core::SHARED_BYTES;

    /// The scheme's name, sizes and warning.
    fn entry() -> &'static Entry {
        Self::ENTRY
    }

    /// Makes the first message, and the secret that awaits the reply.
    #[cfg(feature = "getrandom")]
    fn initiate() -> Result<(Vec<u8>, Initiator<Self>)> {
        Self::initiate_with_rng(&mut getrandom::SysRng)
    }

    /// `initiate` with the caller's generator.
    fn initiate_with_rng(
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, Initiator<Self>)> {
        let (first, initiator) = erased::<Self>().initiate(rng)?;
        Ok((first, Initiator(initiator, PhantomData)))
    }

    /// Answers a first message, giving the reply and the shared secret.
    #[cfg(feature = "getrandom")]
    fn respond(first: &[u8]) -> Result<(Vec<u8>, Self::Shared)> {
        Self::respond_with_rng(first, &mut getrandom::SysRng)
    }

    /// `respond` with the caller's generator.
    fn respond_with_rng(
        first: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, Self::Shared)> {
        let (reply, shared) = erased::<Self>().respond(first, rng)?;
        Ok((reply, Outcome::wrap(shared)))
    }

    /// Consumes the secret, since a one-time scheme leaks it to a peer who can reply many times.
    fn finish(initiator: Initiator<Self>, reply: &[u8]) -> Result<Self::Shared> {
        initiator.0.finish(reply).map(Outcome::wrap)
    }
}

/// The initiator's secret between the two messages. It cannot be cloned or saved.
pub struct Initiator<E: Exchange>(AnyInitiator, PhantomData<fn() -> E>);

impl<E: Exchange> ZeroizeOnDrop for Initiator<E> {}

impl<E: Exchange> fmt::Debug for Initiator<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Initiator({})", E::ENTRY.name())
    }
}

fn erased<E: Exchange>() -> AnyExchange {
    (E::ENTRY.exchange()).expect("an Exchange is defined with its functions")
}
