//! Reading a key: in any form, and from under a passphrase.

use anyhow::{Context, Result, anyhow, bail, ensure};
use latkex::ake::{AnyIdentity, AnyPublicIdentity};
use latkex::catalog::{Entry, Kind};
use latkex::keyfile::{self, AnyKey, KeyFile};
use latkex::{AnyPublicKey, AnySecretKey, SecretBytes};
use zeroize::Zeroizing;

use super::age::{container, keys, passphrase};
use super::guard::looks_like_key;
use super::list::{self, Item};
use super::{digits, text};
use crate::{output, schemes};

/// A key file's contents, unlocked. Every error starts with the file's name.
pub(crate) struct KeySource {
    name: String,
    file: Zeroizing<Vec<u8>>,
    /// The scheme that the user named, which a raw key needs.
    scheme: Option<&'static Entry>,
}

impl KeySource {
    /// Asks on the terminal if the file is under a passphrase.
    pub(crate) fn new(name: String, file: &[u8], scheme: Option<&'static Entry>) -> Result<Self> {
        let file = match container::is_container(file) {
            true => passphrase::unlock(file, &name).context(name.clone())?,
            false => Zeroizing::new(file.to_vec()),
        };
        Ok(Self { name, file, scheme })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The one key that the file holds.
    pub(crate) fn decode<K: KeyFile>(&self) -> Result<K> {
        self.try_decode().context(self.name.clone())
    }

    pub(crate) fn public_kem_key(&self) -> Result<AnyPublicKey> {
        self.decode().map_err(|error| {
            let why = "a private key, but a public key is needed; `latkex pubkey` gives it";
            self.wrong_sort(why).unwrap_or(error)
        })
    }

    pub(crate) fn secret_kem_key(&self) -> Result<AnySecretKey> {
        self.decode().map_err(|error| {
            let why = "a public key, but a private key is needed";
            self.wrong_sort(why).unwrap_or(error)
        })
    }

    /// The file as a list. A binary file has no items.
    pub(crate) fn items(&self) -> Vec<Item> {
        let text = text::decode_text(&self.file).map(Zeroizing::new);
        text.map(|text| list::items(&text)).unwrap_or_default()
    }

    /// Why a sound key was not the KEM key that was wanted.
    fn wrong_sort(&self, otherwise: &str) -> Option<anyhow::Error> {
        let (name, entry) = (&self.name, self.try_decode::<AnyKey>().ok()?.entry());
        Some(match entry.kind() {
            Kind::Ake => anyhow!(
                "{name}: the file holds an identity key ({}), which is only for `latkex agree`: \
                 decapsulating with it would let the sender impersonate its owner. Use a {} key",
                entry.name(),
                schemes::hybrid_like(entry)
            ),
            _ => anyhow!("{name}: the file holds {otherwise}"),
        })
    }

    fn try_decode<K: KeyFile>(&self) -> Result<K> {
        let decode = |file: &[u8]| {
            if let Some(wanted) = self.scheme {
                let found = AnyKey::decode_among(schemes::all(), file)?.entry();
                let (found, wanted) = (found.name(), wanted.name());
                ensure!(found == wanted, "the key is for {found}, not for {wanted}");
            }
            Ok(K::decode_among(schemes::all(), file)?)
        };
        let error = match decode(&self.file) {
            Ok(key) => return Ok(key),
            Err(error) => error,
        };
        match error.downcast_ref() {
            Some(keyfile::Error::Malformed { .. } | keyfile::Error::Truncated) => {}
            Some(keyfile::Error::Encrypted) => {
                bail!("{error}; decrypt it with `openssl pkey -in FILE`")
            }
            _ => return Err(error),
        }
        match self.in_another_form()? {
            Some(file) => decode(&file),
            None => Err(error),
        }
    }

    /// A file that the library reads, if this one holds age's keys, a raw key, or DER in digits.
    fn in_another_form(&self) -> Result<Option<Zeroizing<Vec<u8>>>> {
        let items = self.items();
        let mut age = items
            .iter()
            .map(|item| &item.text)
            .filter(|text| keys::is_key(text));
        if age.clone().any(|text| keys::is_ours(text)) {
            let ours = age.filter(|text| keys::is_ours(text));
            let pems: Result<Vec<_>> = ours
                .map(|text| Ok(keys::Key::parse(text)?.to_pem()))
                .collect();
            let joined = Vec::from_iter(pems?.iter().map(SecretBytes::as_bytes)).concat();
            return Ok(Some(Zeroizing::new(joined)));
        }
        if let (Some(text), None) = (age.next(), self.scheme) {
            keys::Key::parse(text)?;
        }
        let sizes = self.scheme.map(raw_sizes).unwrap_or_default();
        match (self.scheme, digits::decode(&self.file, "key", &sizes)) {
            (_, Ok(der)) if looks_like_key(&der) => Ok(Some(der)),
            _ if looks_like_key(&self.file) => Ok(None),
            (Some(scheme), raw) => Ok(Some(from_raw(scheme, &raw?)?.as_bytes().to_vec().into())),
            (None, Ok(raw)) => suggest_scheme(raw.len()).map(|()| None),
            (None, Err(_)) => Ok(None),
        }
    }
}

/// Of the public key, the private key and the seed. No two differ in meaning and agree in size.
fn raw_sizes(scheme: &'static Entry) -> [usize; 3] {
    let [public, secret] = [scheme.public_key_bytes(), scheme.secret_key_bytes()];
    let seed = scheme.kem().map(|kem| kem.seed_bytes()).or(secret);
    [public, secret, seed].map(Option::unwrap_or_default)
}

fn from_raw(scheme: &'static Entry, raw: &[u8]) -> Result<SecretBytes> {
    let [public, secret, seed] = raw_sizes(scheme);
    Ok(match (scheme.kem(), raw.len()) {
        (Some(kem), len) if len == public => kem.public_key_from_bytes(raw)?.to_der(),
        (Some(kem), len) if len == seed => kem.secret_key_from_seed(raw)?.to_der(),
        (Some(kem), len) if len == secret => kem.secret_key_from_bytes(raw)?.to_der(),
        (None, len) if len == public => AnyPublicIdentity::from_bytes(scheme, raw)?.to_der(),
        (None, len) if len == secret => AnyIdentity::from_bytes(scheme, raw)?.to_der(),
        (_, len) => {
            let mut private = vec![seed, secret];
            private.dedup();
            bail!(
                "the key has {len} bytes, but {} takes {public} for a public key, and {} for a \
                 private one",
                scheme.name(),
                output::joined(private, " or ")
            )
        }
    })
}

/// Fails if `len` is the size of some KEM's raw key.
fn suggest_scheme(len: usize) -> Result<()> {
    let kems = schemes::all().filter(|entry| entry.kind() == Kind::Kem);
    let names = Vec::from_iter(
        kems.filter(|kem| raw_sizes(kem).contains(&len))
            .map(Entry::name),
    );
    ensure!(
        names.is_empty(),
        "the file holds no key in PEM or DER. Its {len} bytes may be a raw key of {}: name its \
         scheme with --scheme",
        names.join(" or ")
    );
    Ok(())
}
