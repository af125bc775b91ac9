//! The parameter sets.
//!
//! Zhang et al.'s own eight are reconstructed: `σ₂ = τ·σ₁²·n/2`, and `q` is the first prime that is 1
//! modulo `2n` above `112·σ₂²·√n` in two passes, or above `112·σ₁·σ₂·√n` in one.

use latkex_arith::gaussian::{LazyZiggurat, NarrowCdf, Sigma};
use latkex_arith::wide::Ring;

use super::{Set, Variant, Zzdsd};

crate::ake::protocol::protocols! {
    /// ZZDSD in two passes, with Bindel et al.'s smaller parameters.
    Zzdsd2_100: Zzdsd<Zzdsd2_100> = "zzdsd2-100".zzdsd(Zzdsd2_100::SET, TWO_PASS[PUBLISHED]);
    /// ZZDSD in two passes, with Bindel et al.'s larger parameters.
    Zzdsd2_210: Zzdsd<Zzdsd2_210> = "zzdsd2-210".zzdsd(Zzdsd2_210::SET, TWO_PASS[PUBLISHED]);
    /// ZZDSD in one pass, with Bindel et al.'s smaller parameters. **Broken.**
    Zzdsd1_81: Zzdsd<Zzdsd1_81> = "zzdsd1-81".zzdsd(Zzdsd1_81::SET, ONE_PASS[PUBLISHED]);
    /// ZZDSD in one pass, with Bindel et al.'s larger parameters. **Broken.**
    Zzdsd1_160: Zzdsd<Zzdsd1_160> = "zzdsd1-160".zzdsd(Zzdsd1_160::SET, ONE_PASS[PUBLISHED]);
    /// A reconstruction of Zhang et al.'s two-pass set I₁.
    ZzdsdIA: Zzdsd<ZzdsdIA> = "zzdsd-i-a".zzdsd(ZzdsdIA::SET, TWO_PASS[RECONSTRUCTED]);
    /// A reconstruction of Zhang et al.'s two-pass set I₂.
    ZzdsdIB: Zzdsd<ZzdsdIB> = "zzdsd-i-b".zzdsd(ZzdsdIB::SET, TWO_PASS[RECONSTRUCTED]);
    /// A reconstruction of Zhang et al.'s two-pass set II₁.
    ZzdsdIiA: Zzdsd<ZzdsdIiA> = "zzdsd-ii-a".zzdsd(ZzdsdIiA::SET, TWO_PASS[RECONSTRUCTED]);
    /// A reconstruction of Zhang et al.'s two-pass set II₂.
    ZzdsdIiB: Zzdsd<ZzdsdIiB> = "zzdsd-ii-b".zzdsd(ZzdsdIiB::SET, TWO_PASS[RECONSTRUCTED]);
    /// A reconstruction of Zhang et al.'s one-pass set III₁. **Broken.**
    ZzdsdIiiA: Zzdsd<ZzdsdIiiA> = "zzdsd-iii-a".zzdsd(ZzdsdIiiA::SET, ONE_PASS[RECONSTRUCTED]);
    /// A reconstruction of Zhang et al.'s one-pass set III₂. **Broken.**
    ZzdsdIiiB: Zzdsd<ZzdsdIiiB> = "zzdsd-iii-b".zzdsd(ZzdsdIiiB::SET, ONE_PASS[RECONSTRUCTED]);
    /// A reconstruction of Zhang et al.'s one-pass set IV₁. **Broken.**
    ZzdsdIvA: Zzdsd<ZzdsdIvA> = "zzdsd-iv-a".zzdsd(ZzdsdIvA::SET, ONE_PASS[RECONSTRUCTED]);
    /// A reconstruction of Zhang et al.'s one-pass set IV₂. **Broken.**
    ZzdsdIvB: Zzdsd<ZzdsdIvB> = "zzdsd-iv-b".zzdsd(ZzdsdIvB::SET, ONE_PASS[RECONSTRUCTED]);
}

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

macro_rules! variants {
    ($($type:ident: $passes:literal, $n:literal, $q:literal, $sigma1:ident, $sigma2:literal, $sigma3:ident, $tau:literal;)*) => {$(
        impl Variant for $type {
            const SET: &'static Set = &Set {
                passes: $passes,
                ring: Ring::prime::<$q, $n>(),
                static_noise: $sigma1,
                ephemeral_sigma: Sigma::thousandths($sigma2),
                hash_noise: $sigma3,
                tau: $tau,
            };

            fn sampler() -> &'static LazyZiggurat {
                static SAMPLER: LazyZiggurat = LazyZiggurat::new(<$type>::SET.ephemeral_sigma);
                &SAMPLER
            }
        }
    )*};
}

// Passes, n, q, σ₁, σ₂ in thousandths, σ₃, τ.
variants! {
    Zzdsd2_100: 2, 1024, 14_186_338_877_441, SIGMA_3_192, 62_914_560, SIGMA_3_397, 12;
    Zzdsd2_210: 2, 2048, 1_125_899_906_949_121, SIGMA_3_397, 425_396_146, SIGMA_3_397, 36;
    Zzdsd1_81: 1, 512, 255_111_169, SIGMA_3_2, 31_457_280, SIGMA_3_192, 12;
    Zzdsd1_160: 1, 1024, 721_563_649, SIGMA_3_2, 62_914_560, SIGMA_3_192, 12;
    ZzdsdIA: 2, 1024, 18_015_760_654_337, SIGMA_3_397, 70_899_358, SIGMA_3_397, 12;
    ZzdsdIB: 2, 1024, 72_063_042_465_793, SIGMA_3_397, 141_798_715, SIGMA_3_397, 24;
    ZzdsdIiA: 2, 2048, 101_912_532_140_033, SIGMA_3_397, 141_798_715, SIGMA_3_397, 12;
    ZzdsdIiB: 2, 2048, 917_212_788_019_201, SIGMA_3_397, 425_396_146, SIGMA_3_397, 36;
    ZzdsdIiiA: 1, 1024, 863_205_377, SIGMA_3_397, 70_899_358, SIGMA_3_397, 12;
    ZzdsdIiiB: 1, 1024, 2_589_577_217, SIGMA_3_397, 212_698_073, SIGMA_3_397, 36;
    ZzdsdIvA: 1, 2048, 2_441_490_433, SIGMA_3_397, 141_798_715, SIGMA_3_397, 12;
    ZzdsdIvB: 1, 2048, 7_324_413_953, SIGMA_3_397, 425_396_146, SIGMA_3_397, 36;
}
