//! The parameter sets.

use latkex_arith::gaussian::{NarrowCdf, Sigma};
use latkex_arith::wide::Ring;

use super::{Method, Noise, Scheme, Set, Variant};
use crate::study::ONE_TIME;

crate::exchange::parameter_sets! {
    /// DXL with Bindel et al.'s smaller parameters.
    Dxl76: one_time<Scheme<Dxl76>> = "dxl-76"
        .on(Dxl76::SET.parameters()).study(ONE_TIME).with_key_bits(512);
    /// DXL with Bindel et al.'s larger parameters.
    Dxl150: one_time<Scheme<Dxl150>> = "dxl-150"
        .on(Dxl150::SET.parameters()).study(ONE_TIME).with_key_bits(1024);
    /// DXL with Gao et al.'s 30-bit modulus.
    Ding12P30: one_time<Scheme<Ding12P30>> = "ding12-p30"
        .on(Ding12P30::SET.parameters()).study(ONE_TIME).with_key_bits(1024);
    /// DXL with NewHope's ring and noise. **About one exchange in 1,680 ends in different keys.**
    Ding12P14: one_time<Scheme<Ding12P14>> = "ding12-p14"
        .on(Ding12P14::SET.parameters()).study(UNRELIABLE).with_key_bits(1024);
    /// BCNS with Bindel et al.'s smaller parameters.
    Bcns91: one_time<Scheme<Bcns91>> = "bcns-91"
        .on(Bcns91::SET.parameters()).study(ONE_TIME).with_key_bits(512);
    /// BCNS with Bindel et al.'s larger parameters.
    Bcns180: one_time<Scheme<Bcns180>> = "bcns-180"
        .on(Bcns180::SET.parameters()).study(ONE_TIME).with_key_bits(1024);
    /// BCNS with the bytes of its authors' program. Its 128-byte key is not hashed.
    Bcns15: one_time<Scheme<Bcns15>> = "bcns15"
        .on(Bcns15::SET.parameters()).study(ONE_TIME), replay;
    /// LPR encryption of a random key, with Bindel et al.'s smaller parameters.
    Lpr100: one_time<Scheme<Lpr100>> = "lpr-100"
        .on(Lpr100::SET.parameters()).study(ONE_TIME).with_key_bits(512);
    /// LPR encryption of a random key, with Bindel et al.'s larger parameters.
    Lpr192: one_time<Scheme<Lpr192>> = "lpr-192"
        .on(Lpr192::SET.parameters()).study(ONE_TIME).with_key_bits(1024);
}

const UNRELIABLE: &str = "About one exchange in 1,680 silently gives the two parties different keys. \
    Authenticates nobody, and an active peer recovers a key that is used twice.";

const SIGMA_3_19: Noise = Noise::Gaussian(&NarrowCdf::new(Sigma::thousandths(3190)));
/// `8/√2π`, as the papers round it.
const SIGMA_3_192: Noise = Noise::Gaussian(&NarrowCdf::new(Sigma::thousandths(3192)));

/// The constant of Bos, Costello, Naehrig and Stebila's program `rlwekex` (public domain).
const BCNS15_A: &[u8; 4096] = include_bytes!("bcns15-a.bin");

macro_rules! variants {
    ($($type:ident: $ring:ident($q:literal, $n:literal), $noise:expr, $method:ident, $a:expr;)*) => {$(
        impl Variant for $type {
            const SET: &'static Set = &Set {
                ring: Ring::$ring::<$q, $n>(),
                noise: $noise,
                method: Method::$method,
                fixed_a: $a,
            };
        }
    )*};
}

variants! {
    Dxl76: prime(536_881_153, 512), SIGMA_3_19, Signal, None;
    Dxl150: prime(2_147_493_889, 1024), SIGMA_3_19, Signal, None;
    Ding12P30: prime(1_073_479_681, 1024), SIGMA_3_192, Signal, None;
    Ding12P14: prime(12_289, 1024), Noise::Binomial, Signal, None;
    Bcns91: composite(46_565_383, 512), SIGMA_3_19, CrossRounding, None;
    Bcns180: composite(131_964_963, 1024), SIGMA_3_19, CrossRounding, None;
    Bcns15: composite(4_294_967_295, 1024), SIGMA_3_192, CrossRounding, Some(BCNS15_A);
    Lpr100: prime(12_865_537, 512), SIGMA_3_19, Encryption, None;
    Lpr192: prime(52_457_473, 1024), SIGMA_3_19, Encryption, None;
}
