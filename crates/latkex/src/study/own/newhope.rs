//! NewHope (Alkim et al. 2016, Protocol 3) in any ring that has a transform.

use alloc::vec;
use alloc::vec::Vec;

use latkex_arith::aes::Stream;
use latkex_arith::any::{Packing, Ring, Sampler};
use latkex_arith::keccak::{SHA3_256, SHAKE128};
use latkex_arith::secret::{Buffer, declassify};

use super::{Family, MAX_DIMENSION, require};
use crate::model::exchange::{FIRST, REPLY};
use crate::model::hash::derive;
use crate::{Error, Result, SecretBytes};

#[derive(Debug)]
pub(super) struct NewHope {
    ring: Ring,
    noise: Sampler,
    key_bits: usize,
}

const SEED_BYTES: usize = 32;
const BIT: Packing = Packing::little_endian(1);
const HINT: Packing = Packing::little_endian(2);

impl NewHope {
    pub(super) fn new(n: usize, q: u64, noise: Sampler, group: usize) -> Result<Self> {
        let is_degree = n.is_power_of_two() && (32..=MAX_DIMENSION).contains(&n);
        require(
            is_degree,
            "dimension n",
            "it must be a power of two, from 32 to 32768",
        )?;
        require(q < 1 << 30, "modulus q", "it must be below 2^30")?;
        let is_prime = q > 1 && (2..=q.isqrt()).all(|divisor| !q.is_multiple_of(divisor));
        require(is_prime, "modulus q", "it must be a prime")?;
        let why = "it must be 1 modulo 2n, or the ring has no number-theoretic transform";
        require(q % (2 * n as u64) == 1, "modulus q", why)?;
        require((noise.bound() as u64) < q, "noise", "it must stay below q")?;
        require(group == 2 || group == 4, "group size", "it must be 2 or 4")?;
        Ok(Self {
            ring: Ring::new(n, q as u32),
            noise,
            key_bits: n / group,
        })
    }
}

impl Family for NewHope {
    fn message_bytes(&self) -> [usize; 2] {
        [SEED_BYTES, HINT.bytes(self.ring.degree())].map(|rest| self.element_bytes() + rest)
    }

    fn key_bits(&self) -> usize {
        self.key_bits
    }

    fn kernels(&self) -> &'static str {
        "general 32-bit"
    }

    /// `b̂ = â∘ŝ + ê`
    fn initiate(&self, stream: &mut Stream) -> (Vec<u8>, Buffer<i32>) {
        let [s, e] = self.draw(stream);
        let mut first = vec![0; self.message_bytes()[0]];
        let (b, seed) = first.split_at_mut(self.element_bytes());
        stream.fill(seed);
        declassify(seed, "it is sent in the first message");
        let s = self.publish(seed, &s, &e, b);
        declassify(&mut first[..], "it is the first message");
        (first, s)
    }

    /// `û = â∘ŝ′ + ê′` and `v = b·s′ + e″`.
    fn respond(&self, first: &[u8], stream: &mut Stream) -> Result<(Vec<u8>, SecretBytes)> {
        let (b, seed) = (self.decode(FIRST, first)?, &first[self.element_bytes()..]);
        let [s, e, e2] = self.draw(stream);
        let mut reply = vec![0; self.message_bytes()[1]];
        let (u, packed_hint) = reply.split_at_mut(self.element_bytes());
        let s = self.publish(seed, &s, &e, u);
        let mut v = self.ring.inverse_ntt(self.ring.product(&b, &s));
        self.ring.add(&mut v, &e2);

        let mut dither = Buffer::zeroed(BIT.bytes(self.key_bits));
        stream.fill(&mut dither);
        let hint = self.ring.help_rec(&v, &BIT.unpack(&dither, self.key_bits));
        HINT.pack(&hint, packed_hint);
        declassify(&mut reply[..], "it is the reply");
        Ok((reply, self.key(&v, &hint)))
    }

    fn finish(&self, s: &[i32], reply: &[u8]) -> Result<SecretBytes> {
        let v = self
            .ring
            .inverse_ntt(self.ring.product(&self.decode(REPLY, reply)?, s));
        Ok(self.key(&v, &HINT.unpack(&reply[self.element_bytes()..], v.len())))
    }
}

impl NewHope {
    fn packing(&self) -> Packing {
        Packing::little_endian(self.ring.modulus().ilog2() as usize + 1)
    }

    fn element_bytes(&self) -> usize {
        self.packing().bytes(self.ring.degree())
    }

    fn draw<const N: usize>(&self, stream: &mut Stream) -> [Buffer<i32>; N] {
        [(); N].map(|()| {
            self.noise
                .draw(self.ring.degree(), |random| stream.fill(random))
        })
    }

    /// Writes `â∘ŝ + ê`, and returns `ŝ`.
    fn publish(&self, seed: &[u8], s: &[i32], e: &[i32], bytes: &mut [u8]) -> Buffer<i32> {
        let mut reader = SHAKE128.reader(&[seed]);
        let a = self.ring.uniform_vartime(|words| reader.read(words));
        let s = self.ring.ntt(s);
        let mut sum = self.ring.product(&a, &s);
        self.ring.add(&mut sum, &self.ring.ntt(e));
        self.packing().pack(&sum, bytes);
        s
    }

    /// The element at the start of `message`.
    fn decode(&self, what: &'static str, message: &[u8]) -> Result<Buffer<i32>> {
        let values = (self.packing()).unpack(&message[..self.element_bytes()], self.ring.degree());
        let in_range = values
            .iter()
            .all(|&value| (value as u32) < self.ring.modulus());
        in_range.then_some(values).ok_or(Error::OutOfRange { what })
    }

    fn key(&self, v: &[i32], hint: &[i32]) -> SecretBytes {
        let mut raw = Buffer::zeroed(BIT.bytes(self.key_bits));
        BIT.pack(&self.ring.rec(v, hint, self.key_bits), &mut raw);
        derive(SHA3_256, &[&raw], 32)
    }
}
