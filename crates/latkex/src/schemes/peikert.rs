//! Peikert's exchange: an ephemeral one that both parties sign and MAC, after SIGMA.
//!
//! Unlike Figure 10 of Bindel et al., it sends and signs the whole ciphertext, and verifies each
//! signature under the role that made it.

use alloc::vec::Vec;
use core::marker::PhantomData;

use hmac::{Hmac, KeyInit, Mac};
use latkex_arith::secret::{Wiped, declassify};
use sha2::Sha256;

use crate::model::ake::{
    AkeCore, AnyPublicIdentity, Caller, Derived, Handshake, Run, TAG_BYTES, check_tag,
};
use crate::model::entry::Authentication;
use crate::model::error::check_length;
use crate::model::exchange::{ExchangeCore, FIRST, REPLY};
use crate::model::random::Random;
use crate::model::signature::{SEED_BYTES, SignatureCore};
use crate::{Error, Result, SecretBytes};

/// `E` is the ephemeral exchange, and `S` the signature scheme.
pub(crate) struct Peikert<E, S>(PhantomData<(E, S)>);

/// What it promises, if its parts rest on `assumption`.
pub(crate) const fn resting_on(assumption: &'static str) -> Option<Authentication> {
    Some(Authentication {
        forward_secrecy: "full",
        model: "SK",
        assumption,
    })
}

const SIGNING_CONTEXT: &[u8] = b"latkex/1/peikert";
const INITIATOR: u8 = 0;
const RESPONDER: u8 = 1;

impl<E: ExchangeCore, S: SignatureCore> AkeCore for Peikert<E, S> {
    type Public = S::Public;
    type Secret = S::Secret;
    const PUBLIC_BYTES: usize = S::PUBLIC_BYTES;
    const MESSAGE_BYTES: &'static [usize] = &[
        E::MESSAGE_BYTES[0],
        E::MESSAGE_BYTES[1] + S::SIGNATURE_BYTES + TAG_BYTES,
        S::SIGNATURE_BYTES + TAG_BYTES,
    ];

    fn derive(_: &str, seed: &[u8; SEED_BYTES]) -> Derived<Self::Public, Self::Secret> {
        Ok(S::derive(seed))
    }

    fn parse_public(bytes: &[u8]) -> Result<Self::Public> {
        S::parse_public(bytes)
    }

    fn start(
        run: Run<Self>,
        peer: AnyPublicIdentity,
        random: &mut dyn Random,
    ) -> Result<Handshake> {
        let (pk, ephemeral) = E::initiate(random)?;
        Ok(Handshake::waiting(pk.clone(), move |reply, random| {
            let (ct, proof) = reply
                .split_at_checked(E::MESSAGE_BYTES[1])
                .ok_or(too_short(REPLY))?;
            let session = Session::new(run, &pk, ct, E::finish(&ephemeral, ct)?);
            session.check(RESPONDER, &peer, REPLY, proof)?;

            let third = session.prove(INITIATOR, random)?;
            let key = session.key(session.run.own(), &peer, [&pk, reply, &third]);
            let message = session.run.introduce(third, session.k.as_bytes());
            Ok(Handshake::done(message, &peer, &key).confirmed())
        }))
    }

    fn accept(
        run: Run<Self>,
        caller: Caller,
        pk: &[u8],
        random: &mut dyn Random,
    ) -> Result<Handshake> {
        const THIRD: &str = "third message";
        check_length(FIRST, pk, E::MESSAGE_BYTES[0])?;
        let (mut reply, k) = E::respond(pk, random)?;
        let session = Session::new(run, pk, &reply, k);
        reply.extend(session.prove(RESPONDER, random)?);

        let pk = pk.to_vec();
        Ok(Handshake::waiting(reply.clone(), move |message, _| {
            let len = message.len().checked_sub(caller.introduction_bytes());
            let third = &message[..len.ok_or(too_short(THIRD))?];
            let peer = session
                .run
                .identify(caller, message, session.k.as_bytes())?;
            session.check(INITIATOR, &peer, THIRD, third)?;
            let key = session.key(&peer, session.run.own(), [&pk, &reply, third]);
            Ok(Handshake::done(Vec::new(), &peer, &key).confirmed())
        }))
    }
}

/// What both parties know once the ephemeral exchange is over.
struct Session<E, S> {
    run: Run<Peikert<E, S>>,
    sid: [u8; 32],
    /// `pk ‖ ct`
    exchanged: Vec<u8>,
    k: SecretBytes,
}

impl<E: ExchangeCore, S: SignatureCore> Session<E, S> {
    fn new(run: Run<Peikert<E, S>>, pk: &[u8], ct: &[u8], k: SecretBytes) -> Self {
        Self {
            sid: *run.hash("sid", &[pk]),
            exchanged: [pk, ct].concat(),
            run,
            k,
        }
    }

    /// This party's signature, then its MAC.
    fn prove(&self, role: u8, random: &mut dyn Random) -> Result<Vec<u8>> {
        let (run, signed) = (&self.run, self.signed(role));
        let public = run.public(run.own());
        let mut proof = S::sign(public, run.secret(), SIGNING_CONTEXT, &signed, random)?;
        proof.extend_from_slice(&*self.tag(role, run.own()));
        declassify(&mut proof[..], "it is sent");
        Ok(proof)
    }

    fn check(
        &self,
        role: u8,
        peer: &AnyPublicIdentity,
        what: &'static str,
        proof: &[u8],
    ) -> Result<()> {
        let (signature, tag) = proof.split_last_chunk().ok_or(too_short(what))?;
        let public = self.run.public(peer);
        if !S::verify(public, SIGNING_CONTEXT, &self.signed(role), signature) {
            return Err(Error::Authentication {
                why: "the signature is not the peer's",
            });
        }
        check_tag(&self.tag(role, peer), tag)
    }

    fn key(
        &self,
        initiator: &AnyPublicIdentity,
        responder: &AnyPublicIdentity,
        [first, reply, third]: [&[u8]; 3],
    ) -> Wiped<u8, 32> {
        let k0 = prf(self.k.as_bytes(), &[&[0]]);
        self.run
            .key(initiator, responder, &[&*k0, first, reply, third])
    }

    fn signed(&self, role: u8) -> Vec<u8> {
        [&[role][..], &self.sid, &self.exchanged].concat()
    }

    fn tag(&self, role: u8, party: &AnyPublicIdentity) -> Wiped<u8, TAG_BYTES> {
        let (k1, fingerprint) = (prf(self.k.as_bytes(), &[&[1]]), party.fingerprint());
        prf(
            &*k1,
            &[&[role], &self.sid, fingerprint.as_bytes(), party.name()],
        )
    }
}

/// HMAC-SHA-256 of the joined `parts`.
fn prf(key: &[u8], parts: &[&[u8]]) -> Wiped<u8, 32> {
    let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes keys of any length");
    parts.iter().for_each(|part| mac.update(part));
    let mut output = Wiped::<u8, 32>::default();
    output.copy_from_slice(mac.finalize().as_bytes());
    output
}

fn too_short(what: &'static str) -> Error {
    Error::Invalid {
        what,
        why: "it is too short",
    }
}
