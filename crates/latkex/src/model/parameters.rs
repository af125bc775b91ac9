//! The numbers from which a scheme's security and failure rate follow.

/// A scheme's learning-with-errors problem, and how it turns close values into equal keys.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameters {
    /// The number of secret coefficients, `n`.
    pub dimension: usize,
    /// `q`
    pub modulus: u64,
    /// How many samples an attacker sees.
    pub samples: usize,
    /// The distribution of the secret and the error.
    pub noise: Noise,
    /// How the key is extracted.
    pub decoding: Decoding,
}

/// A distribution that is symmetric about zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Noise {
    /// The centred binomial `ψk`.
    Binomial {
        /// The fair bits added, and the fair bits subtracted.
        k: usize,
    },
    /// The discrete Gaussian, cut at `⌈13σ⌉`.
    Gaussian {
        /// The standard deviation.
        sigma: f64,
    },
    /// A table.
    Table {
        /// The magnitude is the number of these that lie below a uniform 15-bit value.
        cdf: &'static [i16],
        /// The standard deviation of the Gaussian that the table stands for.
        sigma: f64,
    },
    /// Uniform.
    Uniform {
        /// The largest magnitude.
        bound: usize,
    },
    /// Zero but for a fixed number of entries.
    Sparse {
        /// How many are ±1.
        ones: usize,
        /// How many are ±2.
        twos: usize,
    },
}

/// How two close values become one key.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Decoding {
    /// A signature scheme has no key to agree on.
    None,
    /// Ding's signal and parity, with doubled errors.
    Signal,
    /// ZZDSD: the same signal, over products with wide noise.
    WideSignal {
        /// The standard deviation of the ephemeral noise.
        sigma: f64,
        /// One or two.
        passes: usize,
    },
    /// Peikert's doubling and cross-rounding, as in BCNS.
    CrossRounding,
    /// LPR: each key bit is added as `⌊q/2⌋`.
    HalfModulus,
    /// NewHope's HelpRec and Rec.
    Groups {
        /// Coefficients a key bit.
        size: usize,
    },
    /// Frodo: a hint bit for each of 64 entries.
    MatrixHint {
        /// Key bits an entry.
        bits: usize,
    },
    /// FrodoKEM: the message is added to the top bits of 64 entries.
    MatrixRounding {
        /// Message bits an entry.
        bits: usize,
    },
    /// ML-KEM: 256 bits added as `⌈q/2⌋`, in a compressed ciphertext.
    Compressed {
        /// The `k` of the binomial errors in a ciphertext.
        error_k: usize,
        /// Bits kept of each coefficient of `u`.
        u_bits: usize,
        /// Bits kept of each coefficient of `v`.
        v_bits: usize,
    },
}
