//! A key file under a passphrase: an age file whose plaintext is the key file.

use std::io::Write;

use age::armor::{ArmoredWriter, Format};
use age::secrecy::{ExposeSecret, SecretString};
use age::{DecryptError, Encryptor, scrypt};
use anyhow::{Context, Result, anyhow, ensure};
use zeroize::Zeroizing;

use super::container::{Container, damaged};

/// log2 of scrypt's cost. These are age's own default and limit: 256 MiB and 4 GiB of memory.
const WORK: u8 = 18;
const MAX_WORK: u8 = 22;

/// Asks for a new passphrase twice, and encrypts `key` with it.
pub(crate) fn lock(key: &[u8], format: Format) -> Result<Vec<u8>> {
    let passphrase = ask("New passphrase: ")?;
    ensure!(
        !passphrase.expose_secret().is_empty(),
        "the passphrase is empty"
    );
    let again = ask("The same again: ")?;
    ensure!(
        again.expose_secret() == passphrase.expose_secret(),
        "the passphrases differ"
    );
    lock_with(key, format, passphrase, WORK)
}

/// Asks for the passphrase of the file called `name`, and decrypts it.
pub(crate) fn unlock(file: &[u8], name: &str) -> Result<Zeroizing<Vec<u8>>> {
    unlock_with(file, || ask(&format!("Passphrase for {name}: ")))
}

fn ask(prompt: &str) -> Result<SecretString> {
    let answer = rpassword::prompt_password(prompt);
    Ok(answer
        .context("cannot ask for the passphrase on a terminal")?
        .into())
}

fn lock_with(key: &[u8], format: Format, passphrase: SecretString, work: u8) -> Result<Vec<u8>> {
    let mut recipient = scrypt::Recipient::new(passphrase);
    recipient.set_work_factor(work);
    let encryptor = Encryptor::with_recipients([&recipient as _].into_iter())?;
    let mut writer = encryptor.wrap_output(ArmoredWriter::wrap_output(Vec::new(), format)?)?;
    writer.write_all(key)?;
    Ok(writer.finish()?.finish()?)
}

fn unlock_with(
    file: &[u8],
    passphrase: impl FnOnce() -> Result<SecretString>,
) -> Result<Zeroizing<Vec<u8>>> {
    let container = Container::open(file)?;
    ensure!(
        container.is_under_passphrase(),
        "the file holds an encrypted message, but a key is needed"
    );
    let mut identity = scrypt::Identity::new(passphrase()?);
    identity.set_max_work_factor(MAX_WORK);
    let payload = container.unlock(&[identity]).map_err(|error| match error {
        DecryptError::DecryptionFailed => anyhow!("the passphrase is wrong"),
        DecryptError::ExcessiveWork { .. } => {
            anyhow!("too costly; the limit for a passphrase's work factor is {MAX_WORK}")
        }
        _ => anyhow!("the file's header is damaged"),
    })?;
    let key = payload.open_all(file.len()).map_err(damaged)?;
    Ok(key.expect("a plaintext is shorter than its file"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::guard::looks_like_key;

    #[test]
    fn only_its_passphrase_unlocks_a_key() {
        for format in [Format::Binary, Format::AsciiArmor] {
            let file = lock_with(b"the key", format, "right".into(), 2).unwrap();
            assert!(looks_like_key(&file));
            assert_eq!(
                *unlock_with(&file, || Ok("right".into())).unwrap(),
                b"the key"
            );
            let error = unlock_with(&file, || Ok("wrong".into())).unwrap_err();
            assert_eq!(error.to_string(), "the passphrase is wrong");
            assert!(unlock_with(&file[..file.len() - 2], || Ok("right".into())).is_err());
        }
    }
}
