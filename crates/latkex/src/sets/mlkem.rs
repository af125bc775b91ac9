//! ML-KEM (FIPS 203).

use super::parameter_sets;
use crate::schemes::mlkem::MlKem;

parameter_sets! {
    /// ML-KEM-512 (FIPS 203), NIST category 1.
    pub MlKem512: reusable {
        scheme: MlKem<2>,
        name: "ml-kem-512",
        category: Some(1),
    }

    /// ML-KEM-768 (FIPS 203), NIST category 3.
    pub MlKem768: reusable {
        scheme: MlKem<3>,
        name: "ml-kem-768",
        category: Some(3),
    }

    /// ML-KEM-1024 (FIPS 203), NIST category 5.
    pub MlKem1024: reusable {
        scheme: MlKem<4>,
        name: "ml-kem-1024",
        category: Some(5),
    }
}
