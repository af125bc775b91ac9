//! Sampling before the peer is known, as Zhang et al. suggest beside their timings.

use core::fmt;

use latkex_arith::aes::Stream;
use rand_core::TryCryptoRng;

use super::ephemeral::{Source, Stock};
use super::sets::*;
use super::{Set, Zzdsd};
use crate::model::Given;
use crate::model::ake::{AnyIdentity, AnyPublicIdentity, Caller, Handshake, Run};
use crate::model::entry::{Entry, Named};
use crate::model::random::Random;
use crate::{Error, Result};

/// A ZZDSD identity with a stock of ephemeral keys and errors that were drawn ahead of time.
///
/// An exchange takes one error, and one key for each try of its rejection step: 1.4 to 2.7 on
/// average. Each serves once. When the stock runs out, the exchange draws the rest as usual. The
/// peer sees no difference.
///
/// ```
/// use latkex::ake::{Ake, AnyIdentity};
/// use latkex::study::{Presampled, Zzdsd2_210};
/// # let rng = &mut <chacha20::ChaCha8Rng as latkex::rand_core::SeedableRng>::seed_from_u64(1);
///
/// let alice = AnyIdentity::generate(Zzdsd2_210::entry(), rng)?;
/// let bob = AnyIdentity::generate(Zzdsd2_210::entry(), rng)?;
/// let mut ready = Presampled::new(&alice)?;
/// ready.fill(8, rng)?;
///
/// let calling = ready.start(bob.public(), b"demo", rng)?;
/// let called = bob.accept(alice.public(), b"demo", calling.message(), rng)?;
/// let calling = calling.step_with_rng(called.message(), rng)?;
/// assert_eq!(calling.finish()?, called.finish()?);
/// # Ok::<(), latkex::Error>(())
/// ```
pub struct Presampled {
    own: AnyIdentity,
    steps: &'static Steps,
    stock: Stock,
}

impl Presampled {
    /// An empty stock for a ZZDSD key.
    pub fn new(own: &AnyIdentity) -> Result<Self> {
        let steps = STEPS.iter().find(|steps| steps.entry == own.entry());
        Ok(Self {
            own: own.clone(),
            steps: steps.ok_or(Error::Invalid {
                what: "identity key",
                why: "only ZZDSD can sample ahead",
            })?,
            stock: Stock::default(),
        })
    }

    /// The offline step: draws until the stock has `count` keys and as many errors, of up to 54 kB a pair.
    pub fn fill(&mut self, count: usize, mut rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<()> {
        let stream = <dyn Random>::stream(&mut rng)?;
        (self.steps.fill)(&self.own, count, &mut self.stock, stream);
        Ok(())
    }

    /// How many ephemeral keys are in stock.
    pub fn remaining(&self) -> usize {
        self.stock.candidates.len()
    }

    /// As [`AnyIdentity::start`].
    pub fn start(
        &mut self,
        peer: &AnyPublicIdentity,
        context: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        self.own.check_peer(peer)?;
        (self.steps.run)(self, peer, context, None, &mut rng)
    }

    /// As [`AnyIdentity::accept`].
    pub fn accept(
        &mut self,
        peer: &AnyPublicIdentity,
        context: &[u8],
        first: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        (self.steps.run)(self, peer, context, Some(first), &mut rng)
    }
}

impl fmt::Debug for Presampled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Presampled({})", self.own.entry().name())
    }
}

/// One set's functions, without its type.
struct Steps {
    entry: &'static Entry,
    fill: fn(&AnyIdentity, usize, &mut Stock, Stream),
    run: Begin,
}

/// Takes the parties, the context, and the first message if there is one to answer.
type Begin = fn(
    &mut Presampled,
    &AnyPublicIdentity,
    &[u8],
    Option<&[u8]>,
    &mut dyn Random,
) -> Result<Handshake>;

impl Steps {
    const fn of<V: Given<Set> + Named>() -> Self {
        Self {
            entry: V::ENTRY,
            fill: |own, count, stock, stream| {
                let run = Run::<Zzdsd<V>>::new(own, &[], false);
                Source::new(V::SET, run.secret(), stock, stream).fill_vartime(count);
            },
            run: |party, peer, context, first, random| {
                let (run, stock) = (Run::new(&party.own, context, false), &mut party.stock);
                match first {
                    None => Zzdsd::<V>::start_from(stock, run, peer.clone(), random),
                    Some(first) => {
                        let caller = Caller::Expected(peer.clone());
                        Zzdsd::<V>::accept_from(stock, run, caller, first, random)
                    }
                }
            },
        }
    }
}

static STEPS: [Steps; 12] = [
    Steps::of::<Zzdsd2_100>(),
    Steps::of::<Zzdsd2_210>(),
    Steps::of::<Zzdsd1_81>(),
    Steps::of::<Zzdsd1_160>(),
    Steps::of::<ZzdsdIA>(),
    Steps::of::<ZzdsdIB>(),
    Steps::of::<ZzdsdIiA>(),
    Steps::of::<ZzdsdIiB>(),
    Steps::of::<ZzdsdIiiA>(),
    Steps::of::<ZzdsdIiiB>(),
    Steps::of::<ZzdsdIvA>(),
    Steps::of::<ZzdsdIvB>(),
];
