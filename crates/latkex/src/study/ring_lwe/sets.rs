//! The parameter sets.

use latkex_arith::gaussian::{NarrowCdf, Sigma};
use latkex_arith::wide::Ring;

use super::Method::{CrossRounding, Encryption, Signal};
use super::narrow::NarrowDxl;
use super::{RingLwe, Set};
use crate::model::entry::Tier::Study;
use crate::sets::parameter_sets;
use crate::study::ONE_TIME;

parameter_sets! {
    /// DXL with Bindel et al.'s smaller parameters.
    pub Dxl76: one_time {
        scheme: RingLwe<Self> = Set {
            ring: Ring::prime::<536_881_153, 512>(),
            noise: SIGMA_3_19, method: Signal, fixed_a: None,
        },
        name: "dxl-76",
        key_bits: Some(512),
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// DXL with Bindel et al.'s larger parameters.
    pub Dxl150: one_time {
        scheme: RingLwe<Self> = Set {
            ring: Ring::prime::<2_147_493_889, 1024>(),
            noise: SIGMA_3_19, method: Signal, fixed_a: None,
        },
        name: "dxl-150",
        key_bits: Some(1024),
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// DXL with Gao et al.'s 30-bit modulus.
    pub Ding12P30: one_time {
        scheme: RingLwe<Self> = Set {
            ring: Ring::prime::<1_073_479_681, 1024>(),
            noise: SIGMA_3_192, method: Signal, fixed_a: None,
        },
        name: "ding12-p30",
        key_bits: Some(1024),
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// DXL with NewHope's ring and noise. **About one exchange in 1,680 ends in different keys.**
    pub Ding12P14: one_time {
        scheme: NarrowDxl,
        name: "ding12-p14",
        key_bits: Some(1024),
        tier: Study,
        warning: Some(UNRELIABLE),
    }

    /// BCNS with Bindel et al.'s smaller parameters.
    pub Bcns91: one_time {
        scheme: RingLwe<Self> = Set {
            ring: Ring::composite::<46_565_383, 512>(),
            noise: SIGMA_3_19, method: CrossRounding, fixed_a: None,
        },
        name: "bcns-91",
        key_bits: Some(512),
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// BCNS with Bindel et al.'s larger parameters.
    pub Bcns180: one_time {
        scheme: RingLwe<Self> = Set {
            ring: Ring::composite::<131_964_963, 1024>(),
            noise: SIGMA_3_19, method: CrossRounding, fixed_a: None,
        },
        name: "bcns-180",
        key_bits: Some(1024),
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// BCNS with the bytes of its authors' program. Its 128-byte key is not hashed.
    pub Bcns15: one_time {
        scheme: RingLwe<Self> = Set {
            ring: Ring::composite::<4_294_967_295, 1024>(),
            noise: SIGMA_3_192, method: CrossRounding, fixed_a: Some(BCNS15_A),
        },
        name: "bcns15",
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// LPR encryption of a random key, with Bindel et al.'s smaller parameters.
    pub Lpr100: one_time {
        scheme: RingLwe<Self> = Set {
            ring: Ring::prime::<12_865_537, 512>(),
            noise: SIGMA_3_19, method: Encryption, fixed_a: None,
        },
        name: "lpr-100",
        key_bits: Some(512),
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// LPR encryption of a random key, with Bindel et al.'s larger parameters.
    pub Lpr192: one_time {
        scheme: RingLwe<Self> = Set {
            ring: Ring::prime::<52_457_473, 1024>(),
            noise: SIGMA_3_19, method: Encryption, fixed_a: None,
        },
        name: "lpr-192",
        key_bits: Some(1024),
        tier: Study,
        warning: Some(ONE_TIME),
    }
}

const UNRELIABLE: &str = "About one exchange in 1,680 silently gives the two parties different keys. \
    Authenticates nobody, and an active peer recovers a key that is used twice.";

const SIGMA_3_19: &NarrowCdf = &NarrowCdf::new(Sigma::thousandths(3190));
/// `8/√2π`, as the papers round it.
const SIGMA_3_192: &NarrowCdf = &NarrowCdf::new(Sigma::thousandths(3192));

/// The constant of Bos, Costello, Naehrig and Stebila's program `rlwekex` (public domain).
const BCNS15_A: &[u8; 4096] = include_bytes!("bcns15-a.bin");
