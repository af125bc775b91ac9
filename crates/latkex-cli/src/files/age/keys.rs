//! Keys as age writes them: recipients and identities, in Bech32.
//!
//! X-Wing has age's own forms. Any other KEM has its plugin's, which start with its id in HPKE.

use age_core::primitives::{bech32_decode, bech32_encode};
use anyhow::{Context, Result, anyhow, bail};
use bech32::Hrp;
use latkex::catalog::{AnyKem, Entry};
use latkex::keyfile::KeyFile;
use latkex::{AnyPublicKey, AnySecretKey, Exchange, SecretBytes, XWing, hpke};
use zeroize::Zeroizing;

use crate::schemes;

const RECIPIENT: &str = "age1pq";
const IDENTITY: &str = "age-secret-key-pq-";
const PLUGIN_RECIPIENT: &str = "age1latkex";
const PLUGIN_IDENTITY: &str = "age-plugin-latkex-";

pub(crate) enum Key {
    Public(AnyPublicKey),
    Secret(AnySecretKey),
}

impl Key {
    /// No error quotes `text`, which may be a secret.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let prefix = prefix(text);
        if !is_ours(text) {
            match &*prefix {
                "age" | "age1tag" | "age-secret-key-" => bail!(CLASSICAL),
                _ => bail!("it is damaged, or is a key of another age plugin"),
            }
        }
        let damaged = |_| anyhow!("the age key is damaged or truncated");
        let bytes = bech32_decode(
            text,
            damaged,
            |_| Ok(()),
            |_, bytes| Ok(Vec::from_iter(bytes)),
        );
        let bytes = Zeroizing::new(bytes?);
        let (kem, raw) = match &*prefix {
            RECIPIENT | IDENTITY => (XWing::entry().kem(), &bytes[..]),
            _ => match bytes.split_first_chunk() {
                Some((&id, raw)) => (with_id(u16::from_be_bytes(id)), raw),
                None => (None, &[][..]),
            },
        };
        let kem = kem.context("the age key is of a KEM that this version does not know")?;
        Ok(match &*prefix {
            RECIPIENT | PLUGIN_RECIPIENT => Self::Public(kem.public_key_from_bytes(raw)?),
            _ => Self::Secret(kem.secret_key_from_seed(raw)?),
        })
    }

    /// One line, with its end.
    pub(crate) fn to_line(&self) -> Result<Zeroizing<Vec<u8>>> {
        let (entry, raw, [own, plugin]) = match self {
            Self::Public(key) => (key.entry(), key.as_bytes(), [RECIPIENT, PLUGIN_RECIPIENT]),
            Self::Secret(key) => {
                let seed = key.seed();
                let seed = seed.context("an age identity is a seed, and this key has none")?;
                (key.entry(), seed.as_bytes(), [IDENTITY, PLUGIN_IDENTITY])
            }
        };
        let (prefix, id) = match is_native(entry) {
            true => (own, &[][..]),
            false => (plugin, &required_id(entry)?.to_be_bytes()[..]),
        };
        let bytes = Zeroizing::new([id, raw].concat());
        let mut text = Zeroizing::new(bech32_encode(Hrp::parse_unchecked(prefix), &bytes));
        if matches!(self, Self::Secret(_)) {
            text.make_ascii_uppercase();
        }
        Ok(Zeroizing::new([text.as_bytes(), b"\n"].concat()))
    }

    pub(crate) fn to_pem(&self) -> SecretBytes {
        match self {
            Self::Public(key) => key.to_pem(),
            Self::Secret(key) => key.to_pem(),
        }
    }
}

pub(crate) const CLASSICAL: &str = "it is a classical key, which a quantum computer would break";

/// Whether age has this KEM without a plugin.
pub(crate) fn is_native(entry: &Entry) -> bool {
    entry == XWing::entry()
}

pub(crate) fn required_id(entry: &Entry) -> Result<u16> {
    hpke::kem_id(entry).with_context(|| {
        let (name, hybrid) = (entry.name(), schemes::hybrid_like(entry));
        format!("{name} has no id in HPKE, so it cannot encrypt files; use a {hybrid} key")
    })
}

/// Whether `text` starts as any recipient or identity of age does.
pub(crate) fn is_key(text: &str) -> bool {
    let starts = ["age1", "AGE-SECRET-KEY-", "AGE-PLUGIN-"];
    starts.iter().any(|start| text.starts_with(start))
}

/// Whether `text` is of a sort that [`Key::parse`] reads.
pub(crate) fn is_ours(text: &str) -> bool {
    [RECIPIENT, IDENTITY, PLUGIN_RECIPIENT, PLUGIN_IDENTITY].contains(&&*prefix(text))
}

/// Bech32's digits have no `1`, so the last one ends the prefix.
fn prefix(text: &str) -> String {
    let (prefix, _) = text.rsplit_once('1').unwrap_or_default();
    prefix.to_ascii_lowercase()
}

fn with_id(id: u16) -> Option<AnyKem> {
    (schemes::all().find(|entry| hpke::kem_id(entry) == Some(id)))?.kem()
}
