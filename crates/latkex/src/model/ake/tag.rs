//! The MACs by which a party proves that it holds a key.

use crate::model::secret::openly_equal;
use crate::{Error, Result};

pub(crate) const TAG_BYTES: usize = 32;

pub(crate) fn check_tag(expected: &[u8; TAG_BYTES], received: &[u8; TAG_BYTES]) -> Result<()> {
    match openly_equal(expected, received) {
        true => Ok(()),
        false => Err(Error::Authentication {
            why: "the MAC is not the peer's",
        }),
    }
}
