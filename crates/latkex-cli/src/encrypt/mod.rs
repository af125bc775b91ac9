//! `latkex encrypt` and `latkex decrypt`: files in the age format.

#[cfg(feature = "fuzzing")]
pub(crate) mod fuzz;
mod header;
mod identities;
pub(crate) mod plugin;
mod recipients;
mod stanza;

use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use age::armor::{ArmoredWriter, Format};
use anyhow::{Context, Result};
use indicatif::ProgressBar;

use self::identities::Identities;
use self::recipients::Recipients;
use crate::failure::usage;
use crate::files::age::container::{Container, damaged};
use crate::files::{self, Access, Output};
use crate::output;
use crate::schemes::RawScheme;

const MAX_SHOWN_BYTES: usize = 1 << 20;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Encrypt(Encrypt),
    Decrypt(Decrypt),
}

/// Encrypt a file to public keys, in the age format
///
/// Anyone can encrypt to a public key, so the file does not show who made it.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("to").required(true).multiple(true),
    after_help = "\
Examples:
  latkex encrypt -r alice.pub -o notes.age notes.txt
  tar c photos | latkex encrypt -R family.txt > photos.tar.age"
)]
pub(crate) struct Encrypt {
    /// A public key's file, or one of age's post-quantum recipients. May be repeated
    #[arg(long, short, value_name = "PUB", group = "to")]
    recipient: Vec<PathBuf>,
    /// A file of public keys: PEM blocks, and age's recipients one a line. May be repeated
    #[arg(long, short = 'R', value_name = "FILE", group = "to")]
    recipients_file: Vec<PathBuf>,
    /// Write text instead of binary
    #[arg(long, short, alias = "armour")]
    armor: bool,
    #[command(flatten)]
    ends: Ends,
}

/// Decrypt an age file with a private key
#[derive(clap::Args)]
#[command(after_help = "Example:\n  latkex decrypt -i alice.key -o notes.txt notes.age")]
pub(crate) struct Decrypt {
    /// A private key's file, or a file of age's identities. May be repeated
    #[arg(long, short, value_name = "KEY", required = true)]
    identity: Vec<PathBuf>,
    #[command(flatten)]
    ends: Ends,
}

#[derive(clap::Args)]
struct Ends {
    /// Where to write; a file appears only if all goes well. - is standard output
    #[arg(long, short, alias = "out", value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// What to read; - is standard input
    #[arg(value_name = "IN", default_value = "-")]
    input: PathBuf,
    #[command(flatten)]
    scheme: RawScheme,
}

pub(crate) fn run(command: Command) -> Result<()> {
    match command {
        Command::Encrypt(args) => encrypt(args),
        Command::Decrypt(args) => decrypt(args),
    }
}

fn encrypt(args: Encrypt) -> Result<()> {
    let (ends, singles, lists) = (&args.ends, &args.recipient, &args.recipients_file);
    let (input, output, bar) = ends.open(singles.iter().chain(lists), Access::Anyone)?;
    if output.is_terminal() && !args.armor {
        return Err(usage(
            "binary output would garble the terminal; pass -a or -o FILE",
        ));
    }
    let recipients = Recipients::gather(singles, lists, ends.scheme.entry()?)?;
    let (start, mut payload) = header::start(recipients.iter(), bar.wrap_read(input))?;
    let format = match args.armor {
        true => Format::AsciiArmor,
        false => Format::Binary,
    };

    let failure = output.failure();
    let (unreadable, unwritable) = (|| files::cannot_read(&ends.input), || failure.clone());
    let mut writer = ArmoredWriter::wrap_output(output, format).with_context(unwritable)?;
    writer.write_all(&start).with_context(unwritable)?;
    while let Some(chunk) = payload.seal_next().with_context(unreadable)? {
        writer.write_all(chunk).with_context(unwritable)?;
    }
    writer.finish().with_context(unwritable)?.finish()
}

fn decrypt(args: Decrypt) -> Result<()> {
    let (ends, name) = (&args.ends, files::name(&args.ends.input));
    let (input, mut output, bar) = ends.open(&args.identity, Access::Owner)?;
    let identities = Identities::gather(&args.identity, ends.scheme.entry()?)?;
    let payload = Container::open(bar.wrap_read(input)).and_then(|file| identities.open(file));
    let mut payload = payload.context(name.clone())?;

    let failure = output.failure();
    let (unreadable, unwritable) = (
        |error| damaged(error).context(name.clone()),
        || failure.clone(),
    );
    if output.is_terminal() {
        let shown = payload.open_all(MAX_SHOWN_BYTES).map_err(unreadable)?;
        let shown = (shown.filter(|text| is_harmless(text))).context(
            "the plaintext is binary or over 1 MiB, so not for a terminal; pass -o FILE",
        )?;
        return output.write_all(&shown).with_context(unwritable);
    }
    while let Some(chunk) = payload.open_next().map_err(unreadable)? {
        output.write_all(chunk).with_context(unwritable)?;
    }
    output.finish()
}

impl Ends {
    /// The input, the output, and a bar for the input's bytes.
    fn open<'a>(
        &'a self,
        keys: impl IntoIterator<Item = &'a PathBuf>,
        access: Access,
    ) -> Result<(Box<dyn Read>, Output, ProgressBar)> {
        let inputs = keys.into_iter().chain([&self.input]);
        let inputs: Vec<&Path> = inputs.map(PathBuf::as_path).collect();
        files::check_distinct(&inputs, &[&self.output])?;
        let (input, size) = files::open_input(&self.input)?;
        let output = Output::create(&self.output, access)?;
        let is_typed = files::is_standard(&self.input) && io::stdin().is_terminal();
        let bar = match is_typed || output.is_terminal() {
            true => ProgressBar::hidden(),
            false => output::byte_progress(size),
        };
        Ok((input, output, bar))
    }
}

/// Whether a terminal would show `bytes`, and obey none of them.
fn is_harmless(bytes: &[u8]) -> bool {
    let is_shown = |c: char| !c.is_control() || "\t\r\n".contains(c);
    str::from_utf8(bytes).is_ok_and(|text| text.chars().all(is_shown))
}
