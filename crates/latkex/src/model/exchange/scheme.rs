//! What a scheme supplies to be an [`Exchange`](super::Exchange).

use alloc::vec::Vec;

use crate::model::Parsed;
use crate::model::parameters::Parameters;
use crate::model::random::Random;
#[cfg(feature = "hazmat")]
use crate::model::replay::{GivenNoise, NO_REPLAY, Transcript};
use crate::{Result, SecretBytes};

pub(crate) const FIRST: &str = "first message";
pub(crate) const REPLY: &str = "reply";

/// Every message that these functions get has its size in `MESSAGE_BYTES`.
pub(crate) trait ExchangeCore: 'static {
    type State: Parsed;
    const MESSAGE_BYTES: [usize; 2];
    const SHARED_BYTES: usize;
    const PARAMETERS: Option<Parameters> = None;

    fn initiate(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)>;
    /// Fails exactly when `respond` would refuse to parse `first`.
    fn check(first: &[u8]) -> Result<()>;
    fn respond(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)>;
    /// The caller drops `state` afterwards, unless the scheme resists chosen ciphertexts.
    fn finish(state: &Self::State, reply: &[u8]) -> Result<SecretBytes>;

    /// Runs both parties on given noise, if outside vectors come in that form.
    #[cfg(feature = "hazmat")]
    fn replay(_: &GivenNoise) -> Result<Transcript> {
        Err(NO_REPLAY)
    }
}
