//! The key derivation functions, with HPKE's labels.

use core::str::FromStr;

use hkdf::HkdfExtract;
use latkex_arith::keccak::{SHAKE128, SHAKE256};
use latkex_arith::secret::wipe;
use sha2::{Sha256, Sha384, Sha512};
use turboshake::digest::ExtendableOutput;
use turboshake::{TurboShake128, TurboShake256};

use crate::{Error, Result, SecretBytes};

const VERSION: &[u8] = b"HPKE-v1";

/// A key derivation function. `parse` takes its [name](Self::name), in either case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kdf {
    /// `hkdf-sha256`
    #[default]
    HkdfSha256 = 0x01,
    /// `hkdf-sha384`
    HkdfSha384 = 0x02,
    /// `hkdf-sha512`
    HkdfSha512 = 0x03,
    /// `shake128`
    Shake128 = 0x10,
    /// `shake256`
    Shake256 = 0x11,
    /// `turboshake128`
    TurboShake128 = 0x12,
    /// `turboshake256`
    TurboShake256 = 0x13,
}

impl Kdf {
    /// Every one.
    pub const ALL: &[Self] = &[
        Self::HkdfSha256,
        Self::HkdfSha384,
        Self::HkdfSha512,
        Self::Shake128,
        Self::Shake256,
        Self::TurboShake128,
        Self::TurboShake256,
    ];

    /// Its id in HPKE.
    pub const fn id(self) -> u16 {
        self as u16
    }

    /// Its name, such as `hkdf-sha256`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::HkdfSha256 => "hkdf-sha256",
            Self::HkdfSha384 => "hkdf-sha384",
            Self::HkdfSha512 => "hkdf-sha512",
            Self::Shake128 => "shake128",
            Self::Shake256 => "shake256",
            Self::TurboShake128 => "turboshake128",
            Self::TurboShake256 => "turboshake256",
        }
    }

    /// `Nh`.
    pub(super) const fn secret_bytes(self) -> usize {
        match self {
            Self::HkdfSha256 | Self::Shake128 | Self::TurboShake128 => 32,
            Self::HkdfSha384 => 48,
            Self::HkdfSha512 | Self::Shake256 | Self::TurboShake256 => 64,
        }
    }

    /// Whether it extracts and then expands, rather than deriving in one stage.
    pub(super) const fn is_hkdf(self) -> bool {
        matches!(self, Self::HkdfSha256 | Self::HkdfSha384 | Self::HkdfSha512)
    }
}

impl FromStr for Kdf {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = (Self::ALL.iter()).find(|kdf| kdf.name().eq_ignore_ascii_case(name));
        found.copied().ok_or(Error::Invalid {
            what: "KDF's name",
            why: "use hkdf-sha256, hkdf-sha384, hkdf-sha512, shake128, shake256, turboshake128 \
                  or turboshake256",
        })
    }
}

/// Runs `$body` with `$hash` as the hash of an HKDF.
macro_rules! with_hash {
    ($kdf:expr, $hash:ident => $body:expr) => {
        match $kdf {
            Kdf::HkdfSha256 => {
                type $hash = Sha256;
                $body
            }
            Kdf::HkdfSha384 => {
                type $hash = Sha384;
                $body
            }
            Kdf::HkdfSha512 => {
                type $hash = Sha512;
                $body
            }
            _ => unreachable!("callers ask `is_hkdf`"),
        }
    };
}

/// A KDF whose every output is bound to one suite.
pub(super) struct Labelled<'a> {
    kdf: Kdf,
    suite_id: &'a [u8],
}

impl<'a> Labelled<'a> {
    pub(super) fn new(kdf: Kdf, suite_id: &'a [u8]) -> Self {
        Self { kdf, suite_id }
    }

    /// `LabeledExtract`, RFC 9180 §4.
    pub(super) fn extract(&self, salt: &[u8], label: &str, input: &[u8]) -> SecretBytes {
        with_hash!(self.kdf, Hash => {
            let mut extractor = HkdfExtract::<Hash>::new(Some(salt));
            for part in [VERSION, self.suite_id, label.as_bytes(), input] {
                extractor.input_ikm(part);
            }
            let (mut key, _) = extractor.finalize();
            let secret = SecretBytes::joined(&[&key]);
            wipe(&mut key);
            secret
        })
    }

    /// `LabeledExpand`, RFC 9180 §4. `key` is an output of this KDF.
    pub(super) fn expand(
        &self,
        key: &[u8],
        label: &str,
        info: &[u8],
        len: usize,
    ) -> Result<SecretBytes> {
        if len > 255 * self.kdf.secret_bytes() {
            return Err(Error::Invalid {
                what: OUTPUT,
                why: "HKDF gives at most 255 times the size of its hash",
            });
        }
        let length = two_bytes(OUTPUT, len)?;
        let info = [&length, VERSION, self.suite_id, label.as_bytes(), info];
        let mut output = SecretBytes::zeroed(len);
        with_hash!(self.kdf, Hash => {
            let hkdf = hkdf::Hkdf::<Hash>::from_prk(key).expect("the key has the hash's size");
            hkdf.expand_multi_info(&info, output.as_mut()).expect("the length was checked");
        });
        Ok(output)
    }

    /// `LabeledDerive`, for the one-stage KDFs. `input` and `context` come in pieces.
    pub(super) fn derive(
        &self,
        input: &[&[u8]],
        label: &str,
        context: &[&[u8]],
        len: usize,
    ) -> Result<SecretBytes> {
        let (label_len, length) = (two_bytes("label", label.len())?, two_bytes(OUTPUT, len)?);
        let middle = [
            VERSION,
            self.suite_id,
            &label_len,
            label.as_bytes(),
            &length,
        ];
        let parts = [input, &middle, context].concat();
        let mut output = SecretBytes::zeroed(len);
        match self.kdf {
            Kdf::Shake128 => SHAKE128.hash(&parts, output.as_mut()),
            Kdf::Shake256 => SHAKE256.hash(&parts, output.as_mut()),
            Kdf::TurboShake128 => squeeze::<TurboShake128>(&parts, output.as_mut()),
            Kdf::TurboShake256 => squeeze::<TurboShake256>(&parts, output.as_mut()),
            _ => unreachable!("callers ask `is_hkdf`"),
        }
        Ok(output)
    }
}

const OUTPUT: &str = "export length";

/// A length as HPKE writes it.
pub(super) fn two_bytes(what: &'static str, len: usize) -> Result<[u8; 2]> {
    let len = u16::try_from(len).map_err(|_| Error::Invalid {
        what,
        why: "this KDF's limit is 65,535 bytes",
    });
    len.map(u16::to_be_bytes)
}

fn squeeze<X: ExtendableOutput + Default>(parts: &[&[u8]], output: &mut [u8]) {
    let mut sponge = X::default();
    parts.iter().for_each(|part| sponge.update(part));
    sponge.finalize_xof_into(output);
}
