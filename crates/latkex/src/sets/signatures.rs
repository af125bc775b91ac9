//! ML-DSA (FIPS 204), for Peikert's exchange.

use super::parameter_sets;
use crate::schemes::ml_dsa;

parameter_sets! {
    pub(crate) MlDsa65: signature {
        scheme: ml_dsa::Category3,
        name: "ml-dsa-65",
        category: Some(3),
    }

    pub(crate) MlDsa87: signature {
        scheme: ml_dsa::Category5,
        name: "ml-dsa-87",
        category: Some(5),
    }
}
