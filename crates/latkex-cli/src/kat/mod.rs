//! `latkex kat`: known-answer vectors, one JSON object a line.

mod vector;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use latkex_arith::backend::Backend;

use self::vector::Vector;
use crate::files::{self, Lines};
use crate::output;

/// Check known-answer vectors, or answer them
#[derive(clap::Args)]
#[command(after_help = "\
Each line is {\"scheme\": NAME, \"op\": OP, \"in\": {...}, \"out\": {...}}, with bytes in hex.
OP is keygen, encaps, decaps, check-ek, check-dk or exchange.

Examples:
  latkex kat ml-kem-768.jsonl newhope.jsonl
  latkex kat --respond requests.jsonl > responses.jsonl")]
pub(crate) struct Args {
    /// Vector files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print each line back with the "out" that was computed
    #[arg(long)]
    respond: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    if args.respond {
        return args.files.iter().try_for_each(|path| respond(path));
    }
    if let [path] = &args.files[..] {
        return check(path);
    }
    let mut failed = 0;
    for path in &args.files {
        match check(path) {
            Ok(()) => {}
            Err(error) if error.is::<output::Closed>() && failed == 0 => return Err(error),
            // A reader that leaves must not turn a failure into a success.
            Err(error) if error.is::<output::Closed>() => break,
            Err(error) => {
                output::note(format_args!("error: {error:#}"));
                failed += 1;
            }
        }
    }
    ensure!(failed == 0, "{failed} of {} files failed", args.files.len());
    Ok(())
}

/// Reads a file in both modes. Whatever is answered must then pass the check.
#[cfg(feature = "fuzzing")]
pub fn fuzz(file: &[u8]) {
    let _ = each_vector("", files::as_utf8(file).unwrap(), |_, vector| {
        let _ = vector.wrong_fields();
        let answer = vector.answered()?;
        let answer = Vector::parse(&answer).unwrap();
        assert!(answer.wrong_fields().unwrap().is_empty());
        Ok(())
    });
}

fn check(path: &Path) -> Result<()> {
    let (name, input) = (files::name(path), files::open_text(path)?);
    let mut failed = 0;
    let count = each_vector(&name, input, |line, vector| {
        let wrong = vector.wrong_fields()?;
        if !wrong.is_empty() {
            failed += 1;
            let fields = wrong.join(", ");
            output::note(format_args!(
                "{name}:{line}: {vector}: mismatch in {fields}"
            ));
        }
        Ok(())
    })?;
    ensure!(failed == 0, "{name}: {failed} of {count} vectors failed");
    let backend = Backend::active().name();
    output::line(format_args!("{name}: {count} passed ({backend})"))
}

fn respond(path: &Path) -> Result<()> {
    let (name, input) = (files::name(path), files::open_text(path)?);
    each_vector(&name, input, |_, vector| output::line(vector.answered()?)).map(drop)
}

/// Visits each vector with its line number, and counts them. A broken line ends the file.
fn each_vector(
    name: &str,
    input: impl Read,
    mut visit: impl FnMut(u64, Vector) -> Result<()>,
) -> Result<u64> {
    let mut count = 0;
    for (number, line) in (1..).zip(Lines::new(input)) {
        let place = || format!("{name}:{number}");
        let line = line.with_context(place)?;
        if !line.trim().is_empty() {
            (Vector::parse(&line).and_then(|vector| visit(number, vector))).with_context(place)?;
            count += 1;
        }
    }
    ensure!(count > 0, "{name} holds no vectors");
    Ok(count)
}
