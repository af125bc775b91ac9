//! The parameter sets.

use latkex_arith::gaussian::{LazyZiggurat, Sigma};

use super::{Bliss, Set};
use crate::model::entry::Tier::Study;
use crate::sets::parameter_sets;

const WARNING: &str = "Cache and branch side channels give away the signing key: never sign on \
    hardware that an attacker shares. The level covers key recovery only, not forgery.";

static SIGMA_215: LazyZiggurat = LazyZiggurat::new(Sigma::thousandths(215_000));
static SIGMA_271: LazyZiggurat = LazyZiggurat::new(Sigma::thousandths(271_000));

parameter_sets! {
    pub(crate) Bliss1: signature {
        scheme: Bliss<Self> = Set {
            kappa: 23, weights: [154, 0], n_max: 46_479, d: 10, b_2: 12_872, b_infinity: 2100,
            max_bytes: 784, sampler: || &SIGMA_215,
        },
        name: "bliss-1",
        tier: Study,
        warning: Some(WARNING),
        constant_time: false,
    }

    pub(crate) Bliss4: signature {
        scheme: Bliss<Self> = Set {
            kappa: 39, weights: [231, 31], n_max: 244_669, d: 8, b_2: 9901, b_infinity: 1613,
            max_bytes: 912, sampler: || &SIGMA_271,
        },
        name: "bliss-4",
        tier: Study,
        warning: Some(WARNING),
        constant_time: false,
    }
}
