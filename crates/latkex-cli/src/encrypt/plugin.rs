//! `age-plugin-latkex`, through which age uses our KEMs (c2sp.org/age-plugin).

use std::collections::HashSet;
use std::convert::Infallible;
use std::io::{self, Stdin, Stdout};

use age_core::format::{FileKey, Stanza};
use age_core::plugin::{BidirSend, Connection};
use age_core::secrecy::ExposeSecret;
use anyhow::{Context, Result, bail};
use zeroize::Zeroizing;

use super::stanza::{Identity, LABEL, Recipient};
use crate::files::age::keys::Key;

/// Lets age use the keys of latkex
///
/// age starts this program itself, when it finds it on the PATH.
#[derive(clap::Parser)]
#[command(
    name = "age-plugin-latkex",
    version,
    arg_required_else_help = true,
    after_help = "\
Example:
  latkex keygen frodo976aes-p384 --out alice.key --pub alice.pub
  latkex convert alice.key --to age --out alice.txt
  age -r \"$(latkex convert alice.pub --to age)\" -o notes.age notes.txt
  age -d -i alice.txt notes.age"
)]
pub(crate) struct Args {
    /// The conversation that age will hold on standard input and output
    #[arg(long, value_name = "STATE-MACHINE")]
    age_plugin: Machine,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Machine {
    RecipientV1,
    IdentityV1,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let mut age = Connection::accept();
    let names = match args.age_plugin {
        Machine::RecipientV1 => ["add-recipient", "wrap-file-key"],
        Machine::IdentityV1 => ["recipient-stanza", ""],
    };
    let keep = |command: Stanza| Ok::<_, Infallible>(command);
    let (identities, first, second, labels) = age.unidir_receive(
        ("add-identity", keep),
        (names[0], keep),
        (Some(names[1]), keep),
        (Some("extension-labels"), keep),
    )?;
    let [identities, first, second, labels] = [Some(identities), Some(first), second, labels]
        .map(|commands| commands.and_then(Result::ok).unwrap_or_default());

    let answered = age.bidir_send(|phase| {
        let mut reply = Reply(phase);
        match args.age_plugin {
            Machine::RecipientV1 if labels.is_empty() => {
                let why =
                    "this age could mix a post-quantum recipient with a classical one; upgrade it";
                reply.error(&["internal"], why)
            }
            Machine::RecipientV1 => reply.wrap(&first, &identities, second),
            Machine::IdentityV1 => reply.unwrap(&identities, first),
        }
    });
    Ok(answered?)
}

/// The plugin's half of the conversation. It ends at the first error.
struct Reply<'a>(BidirSend<'a, Stdin, Stdout>);

impl Reply<'_> {
    fn wrap(&mut self, public: &[Stanza], secret: &[Stanza], files: Vec<Stanza>) -> io::Result<()> {
        let mut recipients = Vec::new();
        for (sort, commands) in [("recipient", public), ("identity", secret)] {
            for (index, command) in commands.iter().enumerate() {
                let recipient = key_of(command).and_then(|key| match key {
                    Key::Public(key) => Recipient::new(key),
                    Key::Secret(key) => Recipient::new(key.public_key().clone()),
                });
                match recipient {
                    Ok(recipient) => recipients.push(recipient),
                    Err(error) => return self.error(&[sort, &index.to_string()], error),
                }
            }
        }
        self.send("labels", &[LABEL], b"")?;
        for (file, command) in files.into_iter().enumerate() {
            let Ok(bytes) = <[u8; _]>::try_from(&Zeroizing::new(command.body)[..]) else {
                return self.error(&["internal"], "a file key has the wrong size");
            };
            let file_key = FileKey::new(Box::new(bytes));
            for recipient in &recipients {
                match recipient.wrap(&file_key) {
                    Ok(stanza) => (self.0)
                        .send_stanza("recipient-stanza", &[&file.to_string()], &stanza)?
                        .map_err(io::Error::other)?,
                    Err(error) => return self.error(&["internal"], error),
                };
            }
        }
        Ok(())
    }

    fn unwrap(&mut self, keys: &[Stanza], commands: Vec<Stanza>) -> io::Result<()> {
        let mut identities = Vec::new();
        for (index, command) in keys.iter().enumerate() {
            let identity = key_of(command).and_then(|key| match key {
                Key::Secret(key) => Identity::new(key),
                Key::Public(_) => bail!("it is a public key"),
            });
            match identity {
                Ok(identity) => identities.push(identity),
                Err(error) => return self.error(&["identity", &index.to_string()], error),
            }
        }
        let (mut opened, mut seen) = (HashSet::new(), Vec::new());
        for mut stanza in commands {
            // The command's arguments are the file's number, then the stanza's own words.
            if stanza.args.len() < 2 {
                return self.error(&["internal"], "a stanza has no type");
            }
            let file = stanza.args.remove(0);
            stanza.tag = stanza.args.remove(0);
            seen.push(file.clone());
            let found = (identities.iter().filter(|_| !opened.contains(&file)))
                .find_map(|identity| identity.unwrap(&stanza).transpose());
            match found {
                None => {}
                Some(Ok(file_key)) => {
                    self.send("file-key", &[&file], file_key.expose_secret())?;
                    opened.insert(file);
                }
                Some(Err(error)) => {
                    let index = seen.iter().filter(|other| **other == file).count() - 1;
                    return self.error(&["stanza", &file, &index.to_string()], error);
                }
            }
        }
        Ok(())
    }

    fn error(&mut self, subject: &[&str], why: impl ToString) -> io::Result<()> {
        self.send("error", subject, why.to_string().as_bytes())
    }

    fn send(&mut self, command: &str, args: &[&str], body: &[u8]) -> io::Result<()> {
        let answer = self.0.send(command, args, body)?;
        answer.map(drop).map_err(io::Error::other)
    }
}

fn key_of(command: &Stanza) -> Result<Key> {
    Key::parse(command.args.first().context("the key is missing")?)
}
