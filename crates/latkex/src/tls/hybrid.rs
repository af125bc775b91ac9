//! Two exchanges side by side, with no length fields and no hash.

use alloc::vec::Vec;
use core::marker::PhantomData;

use crate::catalog::{Entry, Tier};
use crate::exchange::ExchangeCore;
use crate::random::Random;
use crate::secret::Outcome;
use crate::{Result, SecretBytes};

/// The two secrets of a TLS hybrid, one after the other. It is wiped on drop.
///
/// It is input for the key schedule of TLS, not a key: each part of it rests on one scheme alone.
#[derive(Debug, PartialEq, Eq)]
pub struct JoinedSecrets(SecretBytes);

impl JoinedSecrets {
    /// The bytes. Copies of them are not wiped.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl AsRef<[u8]> for JoinedSecrets {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl Outcome for JoinedSecrets {
    fn wrap(bytes: SecretBytes) -> Self {
        Self(bytes)
    }
}

/// `A` comes before `B` in both messages and in the secret.
pub(crate) struct Hybrid<A, B>(PhantomData<(A, B)>);

impl<A: ExchangeCore, B: ExchangeCore> Hybrid<A, B> {
    /// An entry with the category and the tier of its lattice half.
    pub(crate) const fn entry(name: &'static str, lattice: &'static [&'static Entry; 1]) -> Entry {
        let mut entry = Entry::one_time::<Self>(name).made_of(lattice);
        if let Some(category) = lattice[0].nist_category() {
            entry = entry.in_category(category);
        }
        if !lattice[0].is_constant_time() {
            entry = entry.variable_time();
        }
        match (lattice[0].tier(), lattice[0].warning()) {
            (Tier::Study, Some(warning)) => entry.study(warning),
            _ => entry
                .warn("For TLS only, which hashes its two joined secrets. Elsewhere, take x-wing."),
        }
    }
}

impl<A: ExchangeCore, B: ExchangeCore> ExchangeCore for Hybrid<A, B> {
    type State = (A::State, B::State);
    const MESSAGE_BYTES: [usize; 2] = [
        A::MESSAGE_BYTES[0] + B::MESSAGE_BYTES[0],
        A::MESSAGE_BYTES[1] + B::MESSAGE_BYTES[1],
    ];
    const SHARED_BYTES: usize = A::SHARED_BYTES + B::SHARED_BYTES;

    fn start(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)> {
        let (a, b) = (A::start(random)?, B::start(random)?);
        Ok(([a.0, b.0].concat(), (a.1, b.1)))
    }

    fn check_sized(first: &[u8]) -> Result<()> {
        let (a, b) = first.split_at(A::MESSAGE_BYTES[0]);
        A::check_sized(a)?;
        B::check_sized(b)
    }

    fn answer_sized(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        let (a, b) = first.split_at(A::MESSAGE_BYTES[0]);
        let (a, b) = (A::answer_sized(a, random)?, B::answer_sized(b, random)?);
        Ok(([a.0, b.0].concat(), join(&a.1, &b.1)))
    }

    fn complete_sized(state: Self::State, reply: &[u8]) -> Result<SecretBytes> {
        let (a, b) = reply.split_at(A::MESSAGE_BYTES[1]);
        let (a, b) = (
            A::complete_sized(state.0, a)?,
            B::complete_sized(state.1, b)?,
        );
        Ok(join(&a, &b))
    }
}

fn join(a: &SecretBytes, b: &SecretBytes) -> SecretBytes {
    SecretBytes::joined(&[a.as_bytes(), b.as_bytes()])
}
