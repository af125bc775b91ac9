//! ML-DSA (FIPS 204), hedged, from the `ml-dsa` crate.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::secret::declassify;
use ml_dsa::{
    EncodedSignature, EncodedVerifyingKey, MlDsaParams, Signature, SigningKey, VerifyingKey,
};

use crate::Result;
use crate::model::Parsed;
use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::model::random::Random;
use crate::model::signature::{SEED_BYTES, SignatureCore};

pub(crate) trait Size: MlDsaParams + Parsed {
    const PARAMETERS: Parameters;
}

impl Size for ml_dsa::MlDsa65 {
    const PARAMETERS: Parameters = key_recovery(6, 5, 4);
}

impl Size for ml_dsa::MlDsa87 {
    const PARAMETERS: Parameters = key_recovery(8, 7, 2);
}

/// The problem `t = A·s₁ + s₂`, for a `k × l` matrix and secrets up to `η` (FIPS 204, Table 1).
const fn key_recovery(k: usize, l: usize, eta: usize) -> Parameters {
    Parameters {
        dimension: 256 * l,
        modulus: 8_380_417,
        samples: 256 * k,
        noise: Noise::Uniform { bound: eta },
        decoding: Decoding::None,
    }
}

pub(crate) struct MlDsa<P>(PhantomData<P>);

impl<P: Size> SignatureCore for MlDsa<P>
where
    VerifyingKey<P>: Parsed,
    SigningKey<P>: Parsed,
{
    type Public = Box<VerifyingKey<P>>;
    type Secret = Box<SigningKey<P>>;
    const PUBLIC_BYTES: usize = size_of::<EncodedVerifyingKey<P>>();
    const SIGNATURE_BYTES: usize = size_of::<EncodedSignature<P>>();
    const PARAMETERS: Parameters = P::PARAMETERS;

    fn derive(seed: &[u8; SEED_BYTES]) -> (Vec<u8>, Self::Public, Self::Secret) {
        let secret = expand::<P>(seed);
        let mut encoded = AsRef::<VerifyingKey<P>>::as_ref(&*secret).encode();
        declassify(&mut encoded[..], "it is the public key");
        (encoded.to_vec(), decode(&encoded), secret)
    }

    fn parse_public(bytes: &[u8]) -> Result<Self::Public> {
        let encoded = bytes.try_into().expect("the caller checked the length");
        Ok(decode(encoded))
    }

    fn sign(
        _: &Self::Public,
        secret: &Self::Secret,
        context: &[u8],
        message: &[u8],
        random: &mut dyn Random,
    ) -> Result<Vec<u8>> {
        // Algorithm 2, spelt out because the crate's own drops the generator's error.
        let length = u8::try_from(context.len()).expect("contexts are short constants");
        let rnd = random.array::<32>()?;
        let mut signature = secret
            .expanded_key()
            .sign_internal(&[&[0, length], context, message], (&*rnd).into())
            .encode();
        declassify(&mut signature[..], "it is the signature");
        Ok(signature.to_vec())
    }

    fn verify(public: &Self::Public, context: &[u8], message: &[u8], signature: &[u8]) -> bool {
        Signature::try_from(signature)
            .is_ok_and(|signature| public.verify_with_context(message, context, &signature))
    }
}

// Both build a matrix of up to 56 KiB on the stack, so their frames must not be merged.
#[inline(never)]
fn expand<P: MlDsaParams>(seed: &[u8; SEED_BYTES]) -> Box<SigningKey<P>> {
    Box::new(SigningKey::from_seed(seed.into()))
}

#[inline(never)]
fn decode<P: MlDsaParams>(encoded: &EncodedVerifyingKey<P>) -> Box<VerifyingKey<P>> {
    Box::new(VerifyingKey::decode(encoded))
}
