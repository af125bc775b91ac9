//! A scratch folder to run the program in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::{Ran, Run, latkex};

/// A folder that holds the key pair `key` and `pub`.
pub(crate) struct Folder(pub(crate) tempfile::TempDir);

impl Folder {
    pub(crate) fn with(scheme: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder
            .run(&format!("keygen {scheme} --out key --pub pub"))
            .ok();
        folder
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = latkex(line.split(' '));
        command.current_dir(&self.0);
        command
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        self.command(line).run()
    }

    /// Runs a line of shell, in which `latkex` is the program.
    pub(crate) fn shell(&self, line: &str) -> Ran {
        let script = format!("latkex() {{ \"$0\" \"$@\"; }}; {line}");
        let args = ["-c", &script, env!("CARGO_BIN_EXE_latkex")];
        Command::new("sh").args(args).current_dir(&self.0).run()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}
