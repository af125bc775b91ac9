//! One side's key. No pointers here.

use std::sync::{Mutex, MutexGuard, PoisonError};

use getrandom::SysRng;
use latkex::SecretBytes;
use latkex::catalog::AnyInitiator;
use latkex::tls::{self, Group, ReusableKey};

use crate::abi::Result;
use crate::host::Host;

pub(crate) fn groups() -> impl Iterator<Item = &'static Group> + Clone {
    let groups = tls::groups();
    #[cfg(feature = "study")]
    let groups = groups.chain(latkex::study::tls::groups());
    groups
}

/// What OpenSSL compares with its security level.
pub(crate) fn security_bits(group: &Group) -> u32 {
    match (group.entry().nist_category(), group.halves()) {
        (Some(5), _) => 256,
        (Some(3), _) => 192,
        (Some(_), _) | (None, Some(_)) => 128,
        // A study scheme without a curve passes only the lowest level.
        (None, None) => 80,
    }
}

pub(crate) struct Key {
    pub(crate) host: Host,
    pub(crate) group: &'static Group,
    /// The client's share: our own, or a peer's that has been checked.
    share: Option<Vec<u8>>,
    secret: Secret,
}

/// OpenSSL lets threads share a key.
enum Secret {
    /// Chosen replies would draw this one out, so only one caller gets it. A server has none.
    Once(Mutex<Option<AnyInitiator>>),
    Reusable(ReusableKey),
}

const _: () = is_shareable::<Secret>();
const fn is_shareable<T: Send + Sync>() {}

impl Key {
    /// A server's key, which awaits the client's share.
    pub(crate) fn empty(host: Host, group: &'static Group) -> Self {
        Self {
            host,
            group,
            share: None,
            secret: Secret::Once(None.into()),
        }
    }

    /// A client's key.
    pub(crate) fn generate(host: Host, group: &'static Group) -> Result<Self> {
        let (share, secret) = if group.has_reusable_keys() {
            let (share, key) = group.reusable_key(&mut SysRng)?;
            (share, Secret::Reusable(key))
        } else {
            let (share, initiator) = group.exchange().initiate(&mut SysRng)?;
            (share, Secret::Once(Some(initiator).into()))
        };
        Ok(Self {
            share: Some(share),
            secret,
            ..Self::empty(host, group)
        })
    }

    /// Checks the share now, since libssl answers a failure here with `illegal_parameter` and a
    /// later one with `internal_error`.
    pub(crate) fn import(&mut self, share: &[u8]) -> Result<()> {
        self.group.exchange().check(share)?;
        self.share = Some(share.to_vec());
        self.secret = Secret::Once(None.into());
        Ok(())
    }

    pub(crate) fn share(&self) -> Result<&[u8]> {
        Ok(self.share.as_deref().ok_or("the key has no public part")?)
    }

    pub(crate) fn has_secret(&self) -> bool {
        match &self.secret {
            Secret::Once(slot) => lock(slot).is_some(),
            Secret::Reusable(_) => true,
        }
    }

    pub(crate) fn reply_bytes(&self) -> usize {
        self.group.entry().message_bytes()[1]
    }

    pub(crate) fn shared_bytes(&self) -> usize {
        self.group.exchange().shared_bytes()
    }

    pub(crate) fn encapsulate(&self) -> Result<(Vec<u8>, SecretBytes)> {
        let answer = self.group.exchange().respond(self.share()?, &mut SysRng)?;
        self.host.log(self.group.name(), "server");
        Ok(answer)
    }

    pub(crate) fn decapsulate(&self, reply: &[u8]) -> Result<SecretBytes> {
        const GONE: &str = "the key has no secret part, or has served its one exchange";
        let shared = match &self.secret {
            Secret::Once(slot) => lock(slot).take().ok_or(GONE)?.finish(reply)?,
            Secret::Reusable(key) => key.decapsulate(reply)?,
        };
        self.host.log(self.group.name(), "client");
        Ok(shared)
    }
}

fn lock<T>(slot: &Mutex<T>) -> MutexGuard<'_, T> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}
