//! The twelve parameter sets.

use latkex_arith::matrix::Generator;

use super::{FrodoKem, SIZE_640, SIZE_976, SIZE_1344, Size, Variant};

macro_rules! sets {
    ($($type:ident: $kind:ident = $name:literal, $alias:literal, $size:ident, $generator:ident, $doc:literal;)*) => {
        crate::exchange::parameter_sets! {$(
            #[doc = $doc]
            $type: $kind<FrodoKem<$type>> = $name
                .also_named(&[$alias])
                .on(FrodoKem::<$type>::PARAMETERS)
                .in_category($size.category);
        )*}

        $(impl Variant for $type {
            const SIZE: Size = $size;
            const GENERATOR: Generator = Generator::$generator;
            const SALTED: bool = sets!(@salted $kind);
        })*
    };
    (@salted reusable) => { true };
    (@salted ephemeral) => { false };
}

sets! {
    FrodoKem640Aes: reusable = "frodokem-640-aes", "frodo640aes", SIZE_640, Aes,
        "FrodoKEM-640-AES, NIST category 1.";
    FrodoKem640Shake: reusable = "frodokem-640-shake", "frodo640shake", SIZE_640, Shake,
        "FrodoKEM-640-SHAKE, NIST category 1.";
    FrodoKem976Aes: reusable = "frodokem-976-aes", "frodo976aes", SIZE_976, Aes,
        "FrodoKEM-976-AES, NIST category 3.";
    FrodoKem976Shake: reusable = "frodokem-976-shake", "frodo976shake", SIZE_976, Shake,
        "FrodoKEM-976-SHAKE, NIST category 3.";
    FrodoKem1344Aes: reusable = "frodokem-1344-aes", "frodo1344aes", SIZE_1344, Aes,
        "FrodoKEM-1344-AES, NIST category 5.";
    FrodoKem1344Shake: reusable = "frodokem-1344-shake", "frodo1344shake", SIZE_1344, Shake,
        "FrodoKEM-1344-SHAKE, NIST category 5.";
    EFrodoKem640Aes: ephemeral = "efrodokem-640-aes", "efrodo640aes", SIZE_640, Aes,
        "eFrodoKEM-640-AES, NIST category 1, for one-time keys.";
    EFrodoKem640Shake: ephemeral = "efrodokem-640-shake", "efrodo640shake", SIZE_640, Shake,
        "eFrodoKEM-640-SHAKE, NIST category 1, for one-time keys.";
    EFrodoKem976Aes: ephemeral = "efrodokem-976-aes", "efrodo976aes", SIZE_976, Aes,
        "eFrodoKEM-976-AES, NIST category 3, for one-time keys.";
    EFrodoKem976Shake: ephemeral = "efrodokem-976-shake", "efrodo976shake", SIZE_976, Shake,
        "eFrodoKEM-976-SHAKE, NIST category 3, for one-time keys.";
    EFrodoKem1344Aes: ephemeral = "efrodokem-1344-aes", "efrodo1344aes", SIZE_1344, Aes,
        "eFrodoKEM-1344-AES, NIST category 5, for one-time keys.";
    EFrodoKem1344Shake: ephemeral = "efrodokem-1344-shake", "efrodo1344shake", SIZE_1344, Shake,
        "eFrodoKEM-1344-SHAKE, NIST category 5, for one-time keys.";
}
