//! Two exchanges side by side, with no length fields and no hash: the hybrids of TLS.

use alloc::vec::Vec;
use core::marker::PhantomData;

use crate::model::exchange::ExchangeCore;
use crate::model::random::Random;
use crate::{Result, SecretBytes};

/// `A` comes before `B` in both messages and in the secret.
pub(crate) struct Joined<A, B>(PhantomData<(A, B)>);

impl<A: ExchangeCore, B: ExchangeCore> ExchangeCore for Joined<A, B> {
    type State = (A::State, B::State);
    const MESSAGE_BYTES: [usize; 2] = [
        A::MESSAGE_BYTES[0] + B::MESSAGE_BYTES[0],
        A::MESSAGE_BYTES[1] + B::MESSAGE_BYTES[1],
    ];
    const SHARED_BYTES: usize = A::SHARED_BYTES + B::SHARED_BYTES;

    fn initiate(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)> {
        let (a, b) = (A::initiate(random)?, B::initiate(random)?);
        Ok(([a.0, b.0].concat(), (a.1, b.1)))
    }

    fn check(first: &[u8]) -> Result<()> {
        let (a, b) = first.split_at(A::MESSAGE_BYTES[0]);
        A::check(a)?;
        B::check(b)
    }

    fn respond(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        let (a, b) = first.split_at(A::MESSAGE_BYTES[0]);
        let (a, b) = (A::respond(a, random)?, B::respond(b, random)?);
        Ok(([a.0, b.0].concat(), join(&a.1, &b.1)))
    }

    fn finish(state: &Self::State, reply: &[u8]) -> Result<SecretBytes> {
        let (a, b) = reply.split_at(A::MESSAGE_BYTES[1]);
        Ok(join(&A::finish(&state.0, a)?, &B::finish(&state.1, b)?))
    }
}

fn join(a: &SecretBytes, b: &SecretBytes) -> SecretBytes {
    SecretBytes::joined(&[a.as_bytes(), b.as_bytes()])
}
