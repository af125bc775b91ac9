//! The parameter sets of Bos et al.

use super::{Frodo, Set, cdf};
use crate::model::entry::Tier::Study;
use crate::sets::parameter_sets;
use crate::study::ONE_TIME;

const SQRT_1_25: f64 = 1.118_033_988_749_895;
const SQRT_1_75: f64 = 1.322_875_655_532_295;

parameter_sets! {
    /// Frodo's set that was meant to be broken, with a 64-bit key.
    pub Frodo16Challenge: one_time {
        scheme: Frodo<Self> = Set {
            n: 352, d: 11, b: 1, sigma: SQRT_1_25,
            cdf: &cdf([88, 61, 20, 3]),
        },
        name: "frodo16-challenge",
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// Frodo's set against classical attacks only.
    pub Frodo16Classical: one_time {
        scheme: Frodo<Self> = Set {
            n: 592, d: 12, b: 2, sigma: 1.0,
            cdf: &cdf([1570, 990, 248, 24, 1]),
        },
        name: "frodo16-classical",
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// The set that Frodo's authors recommend.
    pub Frodo16Recommended: one_time {
        scheme: Frodo<Self> = Set {
            n: 752, d: 15, b: 4, sigma: SQRT_1_75,
            cdf: &cdf([1206, 919, 406, 104, 15, 1]),
        },
        name: "frodo16-recommended",
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// Frodo's largest set.
    pub Frodo16Paranoid: one_time {
        scheme: Frodo<Self> = Set {
            n: 864, d: 15, b: 4, sigma: SQRT_1_75,
            cdf: &cdf([19304, 14700, 6490, 1659, 245, 21, 1]),
        },
        name: "frodo16-paranoid",
        tier: Study,
        warning: Some(ONE_TIME),
    }
}
