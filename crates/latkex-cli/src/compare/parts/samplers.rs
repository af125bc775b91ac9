//! The Gaussian samplers.

use std::hint::black_box;
use std::rc::Rc;

use latkex_arith::gaussian::{
    Bernoulli, Coins, InverseCdf, KnuthYao, Rejection, Sigma, VartimeSampler, Ziggurat,
};

use super::report::SAMPLING;
use super::set::{Parts, stream};

/// As in Bindel et al.'s Table 2.
const SAMPLES: usize = 2048;
/// One scan of a table of 88 MB serves this many samples, and takes tens of milliseconds.
const SCANNED_SAMPLES: usize = 16;

impl Parts {
    pub(super) fn add_samplers(&mut self, sigma: Sigma, scans: &mut Self) {
        let setting = format!("sigma {}, {SAMPLES} samples", sigma.value());
        let table = Rc::new(InverseCdf::new(sigma));
        self.add_sampler(
            SAMPLING,
            &setting,
            "rejection",
            Rc::new(Rejection::new(sigma)),
            SAMPLES,
        );
        self.add_sampler(
            SAMPLING,
            &setting,
            "Knuth-Yao",
            Rc::new(KnuthYao::new(sigma)),
            SAMPLES,
        );
        self.add_sampler(
            SAMPLING,
            &setting,
            "Ziggurat",
            Rc::new(Ziggurat::new(sigma)),
            SAMPLES,
        );
        self.add_sampler(
            SAMPLING,
            &setting,
            "Bernoulli",
            Rc::new(Bernoulli::new(sigma)),
            SAMPLES,
        );
        self.add_sampler(SAMPLING, &setting, "CDF search", table.clone(), SAMPLES);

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

    pub(super) fn add_sampler(
        &mut self,
        group: &'static str,
        setting: &str,
        operation: &'static str,
        sampler: Rc<impl VartimeSampler + 'static>,
        count: usize,
    ) {
        let (mut coins, mut samples) = (Coins::new(stream()), vec![0; count]);
        self.add_repeated(group, setting, operation, 1, move || {
            sampler.fill_vartime(&mut coins, black_box(&mut samples))
        });
    }
}
