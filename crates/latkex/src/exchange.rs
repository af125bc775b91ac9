//! Two messages that give both parties a secret.

use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;

use crate::catalog::Entry;
use crate::error::check_length;
use crate::random::Random;
use crate::secret::Outcome;
use crate::{Result, SecretBytes};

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
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, Initiator<Self>)> {
        Self::Core::start(&mut rng).map(|(first, state)| (first, Initiator(state)))
    }

    /// Answers a first message, giving the reply and the shared secret.
    #[cfg(feature = "getrandom")]
    fn respond(first: &[u8]) -> Result<(Vec<u8>, Self::Shared)> {
        Self::respond_with_rng(first, &mut getrandom::SysRng)
    }

    /// `respond` with the caller's generator.
    fn respond_with_rng(
        first: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, Self::Shared)> {
        Self::Core::answer(first, &mut rng).map(|(reply, shared)| (reply, Outcome::wrap(shared)))
    }

    /// Consumes the secret, since a one-time scheme leaks it to a peer who can reply many times.
    fn finish(initiator: Initiator<Self>, reply: &[u8]) -> Result<Self::Shared> {
        Self::Core::complete(initiator.0, reply).map(Outcome::wrap)
    }
}

/// The initiator's secret between the two messages. It cannot be cloned or saved.
pub struct Initiator<E: Exchange>(<E::Core as ExchangeCore>::State);

impl<E: Exchange> fmt::Debug for Initiator<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Initiator({})", E::ENTRY.name())
    }
}

/// Ties a public parameter set to its private, generic scheme and its catalog entry.
pub(crate) trait Named {
    type Core;
    const ENTRY: &'static Entry;
}

/// What a scheme supplies to be an [`Exchange`]. The `_sized` functions may rely on the length of
/// their message; callers use the ones that check it.
pub(crate) trait ExchangeCore: 'static {
    /// It gets moved, and a move wipes nothing, so its secrets must be on the heap.
    type State: Send + Sync;
    const MESSAGE_BYTES: [usize; 2];
    const SHARED_BYTES: usize;

    fn start(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)>;
    /// Fails exactly when `answer_sized` would refuse to parse `first`.
    fn check_sized(first: &[u8]) -> Result<()>;
    fn answer_sized(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)>;
    fn complete_sized(state: Self::State, reply: &[u8]) -> Result<SecretBytes>;

    fn check(first: &[u8]) -> Result<()> {
        check_length(FIRST, first, Self::MESSAGE_BYTES[0])?;
        Self::check_sized(first)
    }

    fn answer(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        check_length(FIRST, first, Self::MESSAGE_BYTES[0])?;
        Self::answer_sized(first, random)
    }

    fn complete(state: Self::State, reply: &[u8]) -> Result<SecretBytes> {
        check_length(REPLY, reply, Self::MESSAGE_BYTES[1])?;
        Self::complete_sized(state, reply)
    }
}

pub(crate) const FIRST: &str = "first message";
pub(crate) const REPLY: &str = "reply";

/// Defines public parameter sets, and `ENTRIES`, which lists them for the catalog.
///
/// Each is `Name: kind<Core> = "name".builder()…;`, with `kind` being a constructor of `Entry`. A last
/// `, replay` names the core's function that runs on given noise.
macro_rules! parameter_sets {
    (@one_time $type:ident) => {};
    (@ephemeral $type:ident) => {};
    (@reusable $type:ident) => {
        impl $crate::Kem for $type {}
    };
    ($($(#[$doc:meta])* $type:ident: $kind:ident<$core:ty> = $name:literal $(.$with:ident($($argument:expr),*))* $(, $replay:ident)?;)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
            pub struct $type;

            impl $crate::exchange::Named for $type {
                type Core = $core;
                const ENTRY: &'static $crate::catalog::Entry = &{
                    let entry = $crate::catalog::Entry::$kind::<$core>($name)$(.$with($($argument),*))*;
                    $(
                        #[cfg(feature = "hazmat")]
                        let entry = entry.replaying(<$core>::$replay);
                    )?
                    entry
                };
            }

            impl $crate::Exchange for $type {
                type Shared = $crate::SharedSecret;
            }

            $crate::exchange::parameter_sets!(@$kind $type);
        )*

        pub(crate) const ENTRIES: &[&$crate::catalog::Entry] = &[$(<$type as $crate::exchange::Named>::ENTRY),*];
    };
}
pub(crate) use parameter_sets;
