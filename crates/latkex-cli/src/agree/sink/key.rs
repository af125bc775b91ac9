//! A key as sinks get it: one line of base64.

use std::rc::Rc;

use anyhow::{Result, anyhow};
use base64ct::{Base64, Encoding};
use sha2::{Digest as _, Sha256};
use zeroize::Zeroizing;

pub(super) const LINE_BYTES: usize = 45;

/// Stands for a key where two are compared, so that no branch depends on one.
pub(super) type Digest = [u8; 32];

/// Its clones share one copy, which the last of them wipes.
#[derive(Clone)]
pub(in crate::agree) struct Key(Rc<Zeroizing<String>>);

impl Key {
    pub(in crate::agree) fn new(bytes: &[u8]) -> Self {
        Self(Rc::new(Base64::encode_string(bytes).into()))
    }

    pub(in crate::agree) fn random() -> Result<Self> {
        let mut bytes = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *bytes)
            .map_err(|cause| anyhow!("the random generator failed: {cause}"))?;
        Ok(Self::new(&*bytes))
    }

    pub(in crate::agree) fn text(&self) -> &str {
        &self.0
    }

    pub(super) fn line(&self) -> Zeroizing<String> {
        [self.text(), "\n"].concat().into()
    }
}

pub(super) fn digest(line: &[u8]) -> Digest {
    Sha256::digest(line.trim_ascii_end()).into()
}
