//! An initiator that keeps its public element for a while (Bos et al. 2016, §7.1; Alkim et al. 2016, §3).

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;

use super::frodo16::{Frodo16Challenge, Frodo16Classical, Frodo16Paranoid, Frodo16Recommended};
use super::kept::KeepsElement;
use super::newhope::{JarJar, NewHope, NewHope106, NewHopeTor};
use crate::model::entry::{Entry, Named};
use crate::model::exchange::AnyInitiator;
use crate::model::random::Random;
use crate::{Error, Result};

/// Starts Frodo or NewHope exchanges that share one public `A` or `a`, which saves expanding it.
///
/// Every exchange has fresh secrets and the usual messages, so the responder needs no change. An
/// observer can link the exchanges by their seed, and one costly attack on the element may serve
/// against them all; so keep their number small.
///
/// ```
/// use latkex::Exchange;
/// use latkex::study::{CachingInitiator, NewHope};
/// # let rng = &mut <chacha20::ChaCha8Rng as latkex::rand_core::SeedableRng>::seed_from_u64(1);
///
/// let mut server = CachingInitiator::new(NewHope::entry(), 1000)?;
/// let (first, waiting) = server.initiate(rng)?;
/// let (reply, key) = NewHope::respond_with_rng(&first, rng)?;
/// assert_eq!(waiting.finish(&reply)?.as_bytes(), key.as_bytes());
/// # Ok::<(), latkex::Error>(())
/// ```
pub struct CachingInitiator(Box<Initiate>);

type Initiate = dyn FnMut(&mut dyn Random) -> Result<(Vec<u8>, AnyInitiator)> + Send + Sync;

impl CachingInitiator {
    /// For a `frodo16-*` set, a `newhope*` exchange or `jarjar`. Each element serves `exchanges`
    /// exchanges, and then the next one draws another.
    pub fn new(entry: &Entry, exchanges: u64) -> Result<Self> {
        if exchanges == 0 {
            return Err(Error::Invalid {
                what: "number of exchanges",
                why: "it must be at least 1",
            });
        }
        let sets = [
            Self::of::<Frodo16Challenge>,
            Self::of::<Frodo16Classical>,
            Self::of::<Frodo16Recommended>,
            Self::of::<Frodo16Paranoid>,
            Self::of::<NewHope>,
            Self::of::<NewHopeTor>,
            Self::of::<NewHope106>,
            Self::of::<JarJar>,
        ];
        let found = sets.iter().find_map(|of| of(entry, exchanges));
        found.ok_or(Error::Invalid {
            what: "scheme",
            why: "only the Frodo and NewHope exchanges of 2016 can keep their public element",
        })
    }

    /// Makes a first message, and the secret that awaits its reply.
    pub fn initiate(
        &mut self,
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, AnyInitiator)> {
        self.0(&mut rng)
    }

    /// `None` unless `entry` is that of `S`.
    fn of<S: Named<Core: KeepsElement>>(entry: &Entry, exchanges: u64) -> Option<Self> {
        let (mut kept, mut uses) = (None, 0);
        let initiate = move |random: &mut dyn Random| {
            let (first, state) = S::Core::initiate_keeping(&mut kept, &mut random.stream()?);
            uses += 1;
            if uses == exchanges {
                (kept, uses) = (None, 0);
            }
            Ok((first, AnyInitiator::of::<S::Core>(state)))
        };
        (entry == S::ENTRY).then(|| Self(Box::new(initiate)))
    }
}

impl fmt::Debug for CachingInitiator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CachingInitiator")
    }
}
