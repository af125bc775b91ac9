//! Running the built program.

#![allow(dead_code, reason = "each test binary uses some of these")]

pub(crate) mod folder;

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

/// The program with these arguments, and nothing on standard input.
pub(crate) fn latkex(args: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_latkex"));
    command.args(args).stdin(Stdio::null());
    command
}

/// A file or folder among the outside vectors. A test that calls this carries
/// `#[cfg_attr(not(outside_vectors), ignore = "LATKEX_VECTORS is not set")]`.
pub(crate) fn vectors(name: &str) -> PathBuf {
    let folder = std::env::var_os("LATKEX_VECTORS").expect("LATKEX_VECTORS is not set");
    let path = PathBuf::from(folder).join(name);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

pub(crate) trait Run {
    fn run(&mut self) -> Ran;

    /// Runs with `input` on standard input.
    fn feed(&mut self, input: impl AsRef<[u8]>) -> Ran;

    /// Runs with a standard output whose reader has already gone.
    fn run_unheard(&mut self) -> Ran;
}

impl Run for Command {
    fn run(&mut self) -> Ran {
        Ran(self.output().unwrap())
    }

    fn feed(&mut self, input: impl AsRef<[u8]>) -> Ran {
        self.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = self.stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        std::thread::scope(|scope| {
            // The program may refuse the input before it has read it all.
            scope.spawn(move || stdin.write_all(input).ok());
            Ran(child.wait_with_output().unwrap())
        })
    }

    fn run_unheard(&mut self) -> Ran {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        self.stdout(writer).run()
    }
}

/// A finished run.
#[must_use = "assert its exit code"]
pub(crate) struct Ran(pub(crate) Output);

impl Ran {
    /// Asserts success, and gives standard output.
    #[track_caller]
    pub(crate) fn ok(&self) -> String {
        assert_eq!(self.0.status.code(), Some(0), "{}", self.stderr());
        self.stdout()
    }

    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts the exit code, and that standard error says `cause`.
    #[track_caller]
    pub(crate) fn fails(&self, code: i32, cause: &str) -> &Self {
        let stderr = self.stderr();
        assert_eq!(self.0.status.code(), Some(code), "{stderr}");
        assert!(stderr.contains(cause), "no {cause:?} in: {stderr}");
        self
    }

    pub(crate) fn stdout(&self) -> String {
        String::from_utf8_lossy(&self.0.stdout).into()
    }

    pub(crate) fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.0.stderr).into()
    }
}
