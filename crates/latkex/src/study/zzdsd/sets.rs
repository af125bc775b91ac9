//! The parameter sets.
//!
//! Zhang et al.'s own eight are reconstructed: `σ₂ = τ·σ₁²·n/2`, and `q` is the first prime that is 1
//! modulo `2n` above `112·σ₂²·√n` in two passes, or above `112·σ₁·σ₂·√n` in one.

use latkex_arith::gaussian::{LazyZiggurat, NarrowCdf, Sigma};
use latkex_arith::wide::Ring;

use super::{Set, WideNoise, Zzdsd};
use crate::model::entry::Authentication;
use crate::model::entry::Tier::Study;
use crate::sets::parameter_sets;

/// A warning as it is, and for a reconstructed set.
macro_rules! warnings {
    ($text:literal) => {
        [
            $text,
            concat!(
                "A reconstruction: these may not be its authors' numbers. ",
                $text
            ),
        ]
    };
}
const PUBLISHED: usize = 0;
const RECONSTRUCTED: usize = 1;

const TWO_PASS: [&str; 2] = warnings!(
    "Its proof has an unrepaired gap, and its messages and timing leak a little of the static key. \
     A wrong peer shows only as a different key."
);
const ONE_PASS: [&str; 2] = warnings!(
    "Broken: an attacker who can register public keys recovers the static key. Its message can be \
     replayed, it has no forward secrecy, and a wrong peer shows only as a different key."
);

const SIGMA_3_192: &NarrowCdf = &NarrowCdf::new(Sigma::thousandths(3192));
const SIGMA_3_2: &NarrowCdf = &NarrowCdf::new(Sigma::thousandths(3200));
const SIGMA_3_397: &NarrowCdf = &NarrowCdf::new(Sigma::thousandths(3397));

/// The noise at this many thousandths.
macro_rules! wide {
    ($thousandths:literal) => {{
        const SIGMA: Sigma = Sigma::thousandths($thousandths);
        static SAMPLER: LazyZiggurat = LazyZiggurat::new(SIGMA);
        WideNoise {
            sigma: SIGMA,
            sampler: || &SAMPLER,
        }
    }};
}

const IN_TWO_PASSES: Option<Authentication> = Some(Authentication {
    forward_secrecy: "weak",
    model: "BR",
    assumption: "Ring-LWE",
});
const IN_ONE_PASS: Option<Authentication> = Some(Authentication {
    forward_secrecy: "none",
    model: "auth. IND-CCA",
    assumption: "Ring-LWE",
});

parameter_sets! {
    /// ZZDSD in two passes, with Bindel et al.'s smaller parameters.
    pub Zzdsd2_100: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 2, ring: Ring::prime::<14_186_338_877_441, 1024>(), tau: 12,
            static_noise: SIGMA_3_192, ephemeral_noise: wide!(62_914_560), hash_noise: SIGMA_3_397,
        },
        name: "zzdsd2-100",
        authentication: IN_TWO_PASSES,
        tier: Study,
        warning: Some(TWO_PASS[PUBLISHED]),
        constant_time: false,
        retries: true,
    }

    /// ZZDSD in two passes, with Bindel et al.'s larger parameters.
    pub Zzdsd2_210: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 2, ring: Ring::prime::<1_125_899_906_949_121, 2048>(), tau: 36,
            static_noise: SIGMA_3_397, ephemeral_noise: wide!(425_396_146), hash_noise: SIGMA_3_397,
        },
        name: "zzdsd2-210",
        authentication: IN_TWO_PASSES,
        tier: Study,
        warning: Some(TWO_PASS[PUBLISHED]),
        constant_time: false,
        retries: true,
    }

    /// ZZDSD in one pass, with Bindel et al.'s smaller parameters. **Broken.**
    pub Zzdsd1_81: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 1, ring: Ring::prime::<255_111_169, 512>(), tau: 12,
            static_noise: SIGMA_3_2, ephemeral_noise: wide!(31_457_280), hash_noise: SIGMA_3_192,
        },
        name: "zzdsd1-81",
        authentication: IN_ONE_PASS,
        tier: Study,
        warning: Some(ONE_PASS[PUBLISHED]),
        broken: true,
        constant_time: false,
        retries: true,
    }

    /// ZZDSD in one pass, with Bindel et al.'s larger parameters. **Broken.**
    pub Zzdsd1_160: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 1, ring: Ring::prime::<721_563_649, 1024>(), tau: 12,
            static_noise: SIGMA_3_2, ephemeral_noise: wide!(62_914_560), hash_noise: SIGMA_3_192,
        },
        name: "zzdsd1-160",
        authentication: IN_ONE_PASS,
        tier: Study,
        warning: Some(ONE_PASS[PUBLISHED]),
        broken: true,
        constant_time: false,
        retries: true,
    }

    /// A reconstruction of Zhang et al.'s two-pass set I₁.
    pub ZzdsdIA: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 2, ring: Ring::prime::<18_015_760_654_337, 1024>(), tau: 12,
            static_noise: SIGMA_3_397, ephemeral_noise: wide!(70_899_358), hash_noise: SIGMA_3_397,
        },
        name: "zzdsd-i-a",
        authentication: IN_TWO_PASSES,
        tier: Study,
        warning: Some(TWO_PASS[RECONSTRUCTED]),
        constant_time: false,
        retries: true,
    }

    /// A reconstruction of Zhang et al.'s two-pass set I₂.
    pub ZzdsdIB: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 2, ring: Ring::prime::<72_063_042_465_793, 1024>(), tau: 24,
            static_noise: SIGMA_3_397, ephemeral_noise: wide!(141_798_715), hash_noise: SIGMA_3_397,
        },
        name: "zzdsd-i-b",
        authentication: IN_TWO_PASSES,
        tier: Study,
        warning: Some(TWO_PASS[RECONSTRUCTED]),
        constant_time: false,
        retries: true,
    }

    /// A reconstruction of Zhang et al.'s two-pass set II₁.
    pub ZzdsdIiA: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 2, ring: Ring::prime::<101_912_532_140_033, 2048>(), tau: 12,
            static_noise: SIGMA_3_397, ephemeral_noise: wide!(141_798_715), hash_noise: SIGMA_3_397,
        },
        name: "zzdsd-ii-a",
        authentication: IN_TWO_PASSES,
        tier: Study,
        warning: Some(TWO_PASS[RECONSTRUCTED]),
        constant_time: false,
        retries: true,
    }

    /// A reconstruction of Zhang et al.'s two-pass set II₂.
    pub ZzdsdIiB: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 2, ring: Ring::prime::<917_212_788_019_201, 2048>(), tau: 36,
            static_noise: SIGMA_3_397, ephemeral_noise: wide!(425_396_146), hash_noise: SIGMA_3_397,
        },
        name: "zzdsd-ii-b",
        authentication: IN_TWO_PASSES,
        tier: Study,
        warning: Some(TWO_PASS[RECONSTRUCTED]),
        constant_time: false,
        retries: true,
    }

    /// A reconstruction of Zhang et al.'s one-pass set III₁. **Broken.**
    pub ZzdsdIiiA: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 1, ring: Ring::prime::<863_205_377, 1024>(), tau: 12,
            static_noise: SIGMA_3_397, ephemeral_noise: wide!(70_899_358), hash_noise: SIGMA_3_397,
        },
        name: "zzdsd-iii-a",
        authentication: IN_ONE_PASS,
        tier: Study,
        warning: Some(ONE_PASS[RECONSTRUCTED]),
        broken: true,
        constant_time: false,
        retries: true,
    }

    /// A reconstruction of Zhang et al.'s one-pass set III₂. **Broken.**
    pub ZzdsdIiiB: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 1, ring: Ring::prime::<2_589_577_217, 1024>(), tau: 36,
            static_noise: SIGMA_3_397, ephemeral_noise: wide!(212_698_073), hash_noise: SIGMA_3_397,
        },
        name: "zzdsd-iii-b",
        authentication: IN_ONE_PASS,
        tier: Study,
        warning: Some(ONE_PASS[RECONSTRUCTED]),
        broken: true,
        constant_time: false,
        retries: true,
    }

    /// A reconstruction of Zhang et al.'s one-pass set IV₁. **Broken.**
    pub ZzdsdIvA: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 1, ring: Ring::prime::<2_441_490_433, 2048>(), tau: 12,
            static_noise: SIGMA_3_397, ephemeral_noise: wide!(141_798_715), hash_noise: SIGMA_3_397,
        },
        name: "zzdsd-iv-a",
        authentication: IN_ONE_PASS,
        tier: Study,
        warning: Some(ONE_PASS[RECONSTRUCTED]),
        broken: true,
        constant_time: false,
        retries: true,
    }

    /// A reconstruction of Zhang et al.'s one-pass set IV₂. **Broken.**
    pub ZzdsdIvB: authenticated {
        scheme: Zzdsd<Self> = Set {
            passes: 1, ring: Ring::prime::<7_324_413_953, 2048>(), tau: 36,
            static_noise: SIGMA_3_397, ephemeral_noise: wide!(425_396_146), hash_noise: SIGMA_3_397,
        },
        name: "zzdsd-iv-b",
        authentication: IN_ONE_PASS,
        tier: Study,
        warning: Some(ONE_PASS[RECONSTRUCTED]),
        broken: true,
        constant_time: false,
        retries: true,
    }
}
