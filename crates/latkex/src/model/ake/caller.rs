//! How a responder learns who is calling.

use alloc::boxed::Box;

use latkex_arith::secret::declassify;

use super::AnyPublicIdentity;
use crate::model::error::check_length;
use crate::model::fingerprint::Fingerprint;
use crate::model::hash::labelled;
use crate::{Error, Result};

pub(crate) enum Caller {
    Expected(AnyPublicIdentity),
    /// The initiator's last message ends in its masked fingerprint.
    Introduced(Box<Lookup>),
}

type Lookup = dyn FnOnce(&Fingerprint) -> Option<AnyPublicIdentity> + Send;

impl Caller {
    /// The initiator's last message without its introduction, if that leaves `len` bytes.
    pub(crate) fn body<'a>(
        &self,
        what: &'static str,
        message: &'a [u8],
        len: usize,
    ) -> Result<&'a [u8]> {
        check_length(what, message, len + self.introduction_bytes())?;
        Ok(&message[..len])
    }

    pub(crate) fn introduction_bytes(&self) -> usize {
        match self {
            Self::Expected(_) => 0,
            Self::Introduced(_) => size_of::<Fingerprint>(),
        }
    }

    pub(super) fn claimed(self, message: &[u8], secret: &[u8]) -> Result<AnyPublicIdentity> {
        match self {
            Self::Expected(peer) => Ok(peer),
            Self::Introduced(lookup) => {
                let masked = message.last_chunk().ok_or(Error::UnknownPeer)?;
                let claimed = Fingerprint(mask(masked, secret));
                lookup(&claimed)
                    .filter(|peer| peer.fingerprint() == claimed)
                    .ok_or(Error::UnknownPeer)
            }
        }
    }
}

/// Hides a fingerprint under `secret`, or reveals it.
pub(super) fn mask(fingerprint: &[u8; 32], secret: &[u8]) -> [u8; 32] {
    let pad = labelled("caller", &[secret]);
    let mut masked = core::array::from_fn(|i| fingerprint[i] ^ pad[i]);
    declassify(&mut masked, "it is sent, or is a public key's fingerprint");
    masked
}
