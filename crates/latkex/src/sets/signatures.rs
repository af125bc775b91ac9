//! ML-DSA (FIPS 204), for Peikert's exchange.

use super::parameter_sets;
use crate::schemes::ml_dsa::MlDsa;

parameter_sets! {
    pub(crate) MlDsa65: signature {
        scheme: MlDsa<ml_dsa::MlDsa65>,
        name: "ml-dsa-65",
        category: Some(3),
    }

    pub(crate) MlDsa87: signature {
        scheme: MlDsa<ml_dsa::MlDsa87>,
        name: "ml-dsa-87",
        category: Some(5),
    }
}
