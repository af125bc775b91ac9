//! From an error to one message and an exit code.

use std::fmt::{self, Display};
use std::process::ExitCode;

use crate::output::{self, Closed};

/// An error in how the program was called, which exits with 2.
pub(crate) fn usage(message: impl Display) -> anyhow::Error {
    Usage(message.to_string()).into()
}

pub(crate) fn report(error: anyhow::Error) -> ExitCode {
    if error.is::<Closed>() {
        return ExitCode::SUCCESS;
    }
    // A library's error may show its source's text as its own.
    let mut causes = Vec::from_iter(error.chain().map(ToString::to_string));
    causes.dedup();
    output::note(format_args!("error: {}", causes.join(": ")));
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

#[derive(Debug)]
struct Usage(String);

impl Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}
