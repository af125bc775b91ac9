//! The record of a config's sinks, from which the next start learns who has left. It holds no key.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::agree::sink::{self, Record, Sink};
use crate::agree::state::StateFiles;
use crate::agree::{log, system};
use crate::files;

#[derive(Deserialize, Serialize)]
struct Contents {
    config: PathBuf,
    /// The path of a file under the config's folder starts from there, so the folder can be moved.
    sinks: Vec<Record>,
}

pub(super) struct Ledger {
    config: PathBuf,
    places: Vec<PathBuf>,
    failing: bool,
}

impl Ledger {
    pub(super) fn new(state: &StateFiles) -> Self {
        Self {
            config: state.config.clone(),
            places: state.records(),
            failing: false,
        }
    }

    /// What is in any of the places, and a warning for each that cannot be used.
    pub(super) fn read(&self) -> (Vec<Record>, Vec<String>) {
        let (mut records, mut warnings) = (Vec::new(), Vec::new());
        for place in &self.places {
            match self.read_one(place) {
                Ok(found) => records.extend(found),
                Err(cause) => warnings.push(format!(
                    "cannot use {} ({cause:#}): a peer that left since the last run keeps its key",
                    files::name(place)
                )),
            }
        }
        (records, warnings)
    }

    /// Writes to the first place that takes it, and clears the others.
    pub(super) fn write(&mut self, mut sinks: Vec<Record>) {
        sinks.sort_by(|a, b| a.target.cmp(&b.target));
        sinks.dedup_by(|a, b| a.target == b.target);
        let folder = self.folder();
        rebase(&mut sinks, |path| {
            path.strip_prefix(&folder).unwrap_or(path).into()
        });
        let config = self.config.clone();
        let outcome = serde_json::to_string(&Contents { config, sinks })
            .context("a path is not text")
            .and_then(|text| self.store(&(text + "\n")));
        if let (Err(cause), false) = (&outcome, self.failing) {
            log::line(format_args!(
                "warning: cannot record the sinks ({cause:#}): a peer that leaves the config while \
                 this is stopped will keep its key. Set STATE_DIRECTORY to a folder that can be written"
            ));
        }
        self.failing = outcome.is_err();
    }

    fn store(&self, text: &str) -> Result<()> {
        let mut outcome = Ok(());
        for place in &self.places {
            outcome = sink::replace(place, text).with_context(|| files::name(place));
            if outcome.is_ok() {
                for other in self.places.iter().filter(|other| *other != place) {
                    let _ = fs::remove_file(other);
                }
                break;
            }
        }
        outcome
    }

    fn read_one(&self, place: &Path) -> Result<Vec<Record>> {
        let is_missing = |error: &io::Error| {
            matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
        };
        match fs::metadata(place) {
            Err(error) if is_missing(&error) => return Ok(Vec::new()),
            found => ensure!(found?.is_file(), "it is not a file"),
        }
        let (mut file, mut text) = (File::open(place)?, String::new());
        // It names programs to run and files to replace.
        ensure!(
            system::is_ours_alone(&file.metadata()?),
            "another user can write it"
        );
        file.read_to_string(&mut text)?;
        let Contents { config, mut sinks } = serde_json::from_str(&text)?;
        if config != self.config && config.exists() && !files::is_same_file(&config, &self.config) {
            // It was copied with its folder, and the sinks are still the other config's.
            return Ok(Vec::new());
        }
        let folder = self.folder();
        rebase(&mut sinks, |path| folder.join(path));
        Ok(sinks)
    }

    fn folder(&self) -> PathBuf {
        self.config.with_file_name("")
    }
}

fn rebase(records: &mut [Record], change: impl Fn(&Path) -> PathBuf) {
    for record in records {
        if let Sink::File(path) = &record.target.sink {
            record.target.sink = Sink::File(change(path));
        }
    }
}
