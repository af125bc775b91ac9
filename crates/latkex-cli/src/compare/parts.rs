//! `latkex compare --parts`: the building blocks, as in Tables 2-6 and 8 of Bindel et al.

mod options;
mod report;
mod rings;
mod samplers;
mod set;

use std::hint::black_box;

use anyhow::Result;
use latkex::catalog::{self, Entry, Kind};
use latkex_arith::gaussian::Sigma;
use latkex_arith::keccak::{SHA3_256, SHAKE128, SHAKE256};
use latkex_arith::workloads::stream;
use ring::digest::{SHA256, digest};

use self::report::{HASHING, SIGNING};
use self::set::Parts;
use super::print::Format;

pub(super) fn run(rounds: Option<u32>, format: Format) -> Result<()> {
    let mut parts = Parts::default();
    let mut scans = Parts::default();
    for sigma in [3190, 425_396_000].map(Sigma::thousandths) {
        parts.add_samplers(sigma, &mut scans);
    }
    parts.add_options()?;
    parts.add_rings()?;
    parts.add_hashes();
    for entry in catalog::study().filter(|entry| entry.kind() == Kind::Signature) {
        parts.add_signature(entry)?;
    }

    let mut records = parts.measure(rounds)?;
    records.extend(scans.measure(rounds.map(|rounds| rounds.min(MAX_SCANS)))?);
    report::print(&records, format)
}

/// A scan of the largest table takes tens of milliseconds.
const MAX_SCANS: u32 = 16;

impl Parts {
    /// From a raw key to the messages of the larger exchanges.
    fn add_hashes(&mut self) {
        for len in [128, 2048, 16384] {
            let (setting, input) = (format!("{len} bytes"), vec![0x5a; len]);
            for (operation, function) in [
                ("SHA3-256", SHA3_256),
                ("SHAKE128", SHAKE128),
                ("SHAKE256", SHAKE256),
            ] {
                let input = input.clone();
                self.add(HASHING, &setting, operation, move || {
                    function.hash(&[&input], black_box(&mut [0; 32]))
                });
            }
            let (mut stream, mut output) = (stream(), input.clone());
            self.add(HASHING, &setting, "SHA-256", move || {
                digest(&SHA256, black_box(&input))
            });
            self.add(HASHING, &setting, "AES stream", move || {
                stream.fill(black_box(&mut output))
            });
        }
    }

    fn add_signature(&mut self, entry: &Entry) -> Result<()> {
        let mut trial = entry.trial(&mut getrandom::SysRng)?;
        self.add_steps(SIGNING, entry.name(), entry.steps(), move |watch| {
            let report = trial.run(&mut getrandom::SysRng, || watch.lap())?;
            anyhow::ensure!(report.agreed, "a signature did not verify");
            Ok(())
        });
        Ok(())
    }
}
