//! The Gaussian samplers.

use std::hint::black_box;
use std::rc::Rc;

use latkex_arith::gaussian::{InverseCdf, Sigma};
use latkex_arith::workloads::{self, stream};

use super::report::SAMPLING;
use super::set::Parts;

/// As in Bindel et al.'s Table 2.
const SAMPLES: usize = 2048;
/// One scan of a table of 88 MB serves this many samples, and takes tens of milliseconds.
const SCANNED_SAMPLES: usize = 16;

impl Parts {
    pub(super) fn add_samplers(&mut self, sigma: Sigma, scans: &mut Self) {
        let setting = format!("sigma {}, {SAMPLES} samples", sigma.value());
        let table = Rc::new(InverseCdf::new(sigma));
        for (name, work) in workloads::samplers(sigma, table.clone(), SAMPLES) {
            self.add_repeated(SAMPLING, &setting, name, 1, work);
        }

        let (parts, count) = if sigma.value() < 10.0 {
            (self, SAMPLES)
        } else {
            (scans, SCANNED_SAMPLES)
        };
        let setting = format!("sigma {}, {count} samples", sigma.value());
        let (mut stream, mut samples) = (stream(), vec![0; count]);
        parts.add_repeated(SAMPLING, &setting, "CDF scan", 1, move || {
            table.fill(&mut stream, black_box(&mut samples))
        });
    }
}
