//! The parameter sets.

use super::{Reconciled, Set, parse_by_network, parse_by_rejection};
use crate::model::entry::Tier::Study;
use crate::sets::parameter_sets;
use crate::study::ONE_TIME;

parameter_sets! {
    /// NewHope as published in 2016, not the later NIST submission.
    pub NewHope: one_time {
        scheme: Reconciled<Self, 1024> = Set<1024> { k: 16, group: 4, parse: parse_by_rejection },
        name: "newhope",
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// NewHope whose time does not depend on the public seed either.
    pub NewHopeTor: one_time {
        scheme: Reconciled<Self, 1024> = Set<1024> { k: 16, group: 4, parse: parse_by_network },
        name: "newhope-tor",
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// Bindel et al.'s NewHope at n = 512, with a 128-bit raw key.
    pub NewHope106: one_time {
        scheme: Reconciled<Self, 512> = Set<512> { k: 24, group: 4, parse: parse_by_rejection },
        name: "newhope-106",
        key_bits: Some(128),
        tier: Study,
        warning: Some(ONE_TIME),
    }

    /// NewHope's smaller sibling, which reconciles pairs of coefficients.
    pub JarJar: one_time {
        scheme: Reconciled<Self, 512> = Set<512> { k: 24, group: 2, parse: parse_by_rejection },
        name: "jarjar",
        tier: Study,
        warning: Some(ONE_TIME),
    }
}
