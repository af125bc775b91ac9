//! K-PKE, the encryption inside ML-KEM (FIPS 203, section 5).

use alloc::vec::Vec;
use core::array::from_fn;
use core::iter::once;

use latkex_arith::keccak::{Job, Sponge};
use latkex_arith::ring::Order::BitReversed;
use latkex_arith::secret::{Wiped, declassify};

use super::expand::{MatrixBytes, NoiseBytes, hash_all};
use super::{ETA2, MlKem, NttPoly, Poly, Unwiped, g};
use crate::model::kem::PUBLIC_KEY;
use crate::{Error, Result};

/// The rows of `Â`, then `t̂`.
pub(super) struct EncryptionKey<const K: usize>(Vec<Unwiped>);

/// `ŝ`
pub(super) struct DecryptionKey<const K: usize>(Vec<NttPoly>);

/// Algorithm 13. Writes `ek`, and gives `hash` all of it before [`last_row`].
///
/// `H(ek)` is one long chain of permutations, which at the end would run alone. So the last entries
/// of `Â` wait, and are hashed beside the rows of `t̂` that are already encoded.
pub(super) fn generate<const K: usize>(
    d: &[u8],
    ek: &mut [u8],
    hash: &mut Sponge,
) -> (EncryptionKey<K>, DecryptionKey<K>) {
    // A row of `t̂` is three blocks, as is an entry, so three entries and `H` fill four lanes. With
    // K = 2 there are too few entries to gain by it.
    let waiting_per_row = if K == 2 { 0 } else { 3 };
    let hashed_before = |row: usize| K * K - (K - 1 - row) * waiting_per_row;

    // 1: (ρ, σ) ← G(d ‖ k)
    let mut seeds = g(d, &[K as u8]);
    let (rho, sigma) = seeds.split_at_mut(32);
    declassify(rho, "the matrix seed is part of the public key");
    let (mut matrix, mut noise) = (MatrixBytes::<K>::new(rho), NoiseBytes::<K>::default());
    hash_all(
        matrix
            .jobs(0..hashed_before(0))
            .chain(noise.key_jobs(sigma)),
    );

    // 8-11 and 16: ŝ ← NTT(s), with s within ±η₁
    let s: Vec<NttPoly> = (0..K)
        .map(|i| noise.sample(i, MlKem::<K>::ETA1).ntt())
        .collect();

    let mut key = EncryptionKey::zeroed();
    let (a, t) = key.0.split_at_mut(K * K);
    let (rows, tail) = ek.as_chunks_mut::<{ NttPoly::BYTES }>();
    for (i, (a, t)) in a.chunks_exact_mut(K).zip(t).enumerate() {
        if i > 0 {
            let entries = matrix.jobs(hashed_before(i - 1)..hashed_before(i));
            hash_all(once(Job::absorb(hash, &rows[i - 1])).chain(entries));
        }
        // 3-7: row i of Â
        matrix.sample(i * K, a);
        // 12-15, 17 and 18: t̂ ← Â ∘ ŝ + NTT(e), with e within ±η₁, and t̂ in [0, q)
        **t = NttPoly::dot::<K>(from_fn(|j| &*a[j]), from_fn(|j| &s[j]));
        **t += &noise.sample(K + i, MlKem::<K>::ETA1).ntt();
        declassify(t, "it is the public key");
        // 19: ek ← ByteEncode₁₂(t̂) ‖ ρ
        t.encode(BitReversed, &mut rows[i]);
    }
    tail.copy_from_slice(rho);
    (key, DecryptionKey(s))
}

/// The last row of `t̂`, and `ρ`.
pub(super) fn last_row(ek: &[u8]) -> &[u8] {
    &ek[ek.len() - NttPoly::BYTES - 32..]
}

impl<const K: usize> EncryptionKey<K> {
    /// Algorithm 14, lines 2 to 8, with the modulus check of section 7.2: `t̂` must be in `[0, q)`.
    pub(super) fn decode(ek: &[u8], matrix: &mut MatrixBytes<K>) -> Result<Self> {
        let mut key = Self::zeroed();
        let (a, t) = key.0.split_at_mut(K * K);
        for (t, bytes) in t.iter_mut().zip(ek.as_chunks::<{ NttPoly::BYTES }>().0) {
            let decoded = NttPoly::decode_vartime(BitReversed, bytes);
            *t = Unwiped::new(decoded.ok_or(Error::OutOfRange { what: PUBLIC_KEY })?);
        }
        matrix.sample(0, a);
        Ok(key)
    }

    /// Algorithm 14, from line 9, given the PRF's output for `r`.
    pub(super) fn encrypt(&self, m: &[u8], noise: &NoiseBytes<K>, c: &mut [u8]) {
        let (du, dv) = (MlKem::<K>::DU, MlKem::<K>::DV);
        let (a, t) = self.0.split_at(K * K);
        let (c1, c2) = c.split_at_mut(32 * du * K);
        // 9-12 and 18: ŷ ← NTT(y), with y within ±η₁
        let y: [NttPoly; K] = from_fn(|i| noise.sample(i, MlKem::<K>::ETA1).ntt());
        for (i, c1) in c1.chunks_exact_mut(32 * du).enumerate() {
            // 13-16 and 19: u ← NTT⁻¹(Âᵀ ∘ ŷ) + e₁, with e₁ within ±η₂
            let mut u = NttPoly::dot(from_fn(|j| &*a[j * K + i]), y.each_ref()).inverse_ntt();
            u += &noise.sample(K + i, ETA2);
            // 22: c₁ ← ByteEncode(Compress(u)), each value in [0, 2^du)
            u.compress(du, c1);
        }
        // 17, 20 and 21: v ← NTT⁻¹(t̂ᵀ ∘ ŷ) + e₂ + μ, with e₂ within ±η₂, and μ either 0 or ⌈q/2⌉
        let mut v = NttPoly::dot(from_fn(|j| &*t[j]), y.each_ref()).inverse_ntt();
        v += &noise.sample(2 * K, ETA2);
        v += &Poly::decompress(1, m);
        // 23: c₂ ← ByteEncode(Compress(v)), each value in [0, 2^dv)
        v.compress(dv, c2);
    }

    fn zeroed() -> Self {
        Self((0..K * K + K).map(|_| Unwiped::default()).collect())
    }
}

impl<const K: usize> DecryptionKey<K> {
    /// Algorithm 15, line 5. `ByteDecode₁₂` takes each entry modulo `q`.
    pub(super) fn decode(dk: &[u8]) -> Self {
        let encoded = dk.as_chunks::<{ NttPoly::BYTES }>().0.iter();
        Self(
            encoded
                .map(|bytes| NttPoly::decode_reducing(BitReversed, bytes))
                .collect(),
        )
    }

    /// Algorithm 13, line 20.
    pub(super) fn encode(&self, dk: &mut [u8]) {
        for (s, bytes) in self
            .0
            .iter()
            .zip(dk.as_chunks_mut::<{ NttPoly::BYTES }>().0)
        {
            s.encode(BitReversed, bytes);
        }
    }

    /// Algorithm 15.
    pub(super) fn decrypt(&self, c: &[u8]) -> Wiped<u8, 32> {
        let (du, dv) = (MlKem::<K>::DU, MlKem::<K>::DV);
        // 1-4: u′ and v′ ← Decompress(ByteDecode(c)), in [0, q)
        let u: [NttPoly; K] = from_fn(|i| Poly::decompress(du, &c[32 * du * i..]).ntt());
        let mut w = Poly::decompress(dv, &c[32 * du * K..]);
        // 6: w ← v′ − NTT⁻¹(ŝᵀ ∘ NTT(u′))
        w -= &NttPoly::dot(from_fn(|j| &self.0[j]), u.each_ref()).inverse_ntt();
        // 7: m ← ByteEncode₁(Compress₁(w)), a one wherever w is nearer to q/2 than to 0
        let mut m = Wiped::default();
        w.compress(1, &mut *m);
        m
    }
}
