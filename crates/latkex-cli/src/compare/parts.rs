//! `latkex compare --parts`: the building blocks, as in Tables 2-6 and 8 of Bindel et al.

use std::hint::black_box;
use std::rc::Rc;

use anyhow::Result;
use latkex::catalog::{self, Decoding, Entry, Kind, Noise};
use latkex_arith::aes::Stream;
use latkex_arith::gaussian::{
    Bernoulli, Coins, InverseCdf, KnuthYao, Rejection, Sigma, VartimeSampler, Ziggurat,
};
use latkex_arith::keccak::{SHA3_256, SHAKE128, SHAKE256};
use latkex_arith::ring::Poly;
use latkex_arith::wide::Ring;
use sha2::{Digest, Sha256};

use super::print::Format;
use super::timing::{self, Job, Stopwatch};
use report::{ARITHMETIC, HASHING, RECONCILIATION, Record, SAMPLING, SIGNING};

mod report;

pub(super) fn run(rounds: Option<u32>, format: Format) -> Result<()> {
    let mut parts = Parts::default();
    let mut scans = Parts::default();
    for sigma in [3190, 425_396_000].map(Sigma::thousandths) {
        parts.add_samplers(sigma, &mut scans);
    }
    for (name, ring) in &RINGS {
        parts.add_wide_ring(catalog::find(catalog::study(), name)?, ring);
    }
    parts.add_newhope::<512>("newhope-106", 24);
    parts.add_newhope::<1024>("newhope", 16);
    parts.add_hashes();
    for entry in catalog::study().filter(|entry| entry.kind() == Kind::Signature) {
        parts.add_signature(entry)?;
    }

    let mut records = parts.measure(rounds)?;
    records.extend(scans.measure(rounds.map(|rounds| rounds.min(MAX_SCANS)))?);
    report::print(&records, format)
}

/// As in Bindel et al.'s Table 2.
const SAMPLES: usize = 2048;
/// One scan of a table of 88 MB serves this many samples, and takes tens of milliseconds.
const SCANNED_SAMPLES: usize = 16;
const MAX_SCANS: u32 = 16;
/// Quick parts are timed this many at once, so that reading the clock does not show.
const REPEATS: u32 = 8;

static RINGS: [(&str, Ring); 12] = [
    ("dxl-76", Ring::prime::<536_881_153, 512>()),
    ("dxl-150", Ring::prime::<2_147_493_889, 1024>()),
    ("ding12-p30", Ring::prime::<1_073_479_681, 1024>()),
    ("bcns-91", Ring::composite::<46_565_383, 512>()),
    ("bcns-180", Ring::composite::<131_964_963, 1024>()),
    ("bcns15", Ring::composite::<0xffff_ffff, 1024>()),
    ("lpr-100", Ring::prime::<12_865_537, 512>()),
    ("lpr-192", Ring::prime::<52_457_473, 1024>()),
    ("zzdsd2-100", Ring::prime::<14_186_338_877_441, 1024>()),
    ("zzdsd2-210", Ring::prime::<1_125_899_906_949_121, 2048>()),
    ("zzdsd1-81", Ring::prime::<255_111_169, 512>()),
    ("zzdsd1-160", Ring::prime::<721_563_649, 1024>()),
];

#[derive(Default)]
struct Parts(Vec<Part>);

struct Part {
    group: &'static str,
    /// The scheme, or the size of the input.
    setting: String,
    operations: Vec<&'static str>,
    repeats: u32,
    work: Box<Work>,
}

type Work = dyn FnMut(&mut Stopwatch) -> Result<()>;

impl Job for Part {
    fn name(&self) -> &str {
        &self.setting
    }

    fn run(&mut self, watch: &mut Stopwatch) -> Result<()> {
        (self.work)(watch)
    }
}

impl Parts {
    fn add_samplers(&mut self, sigma: Sigma, scans: &mut Self) {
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

    fn add_sampler(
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

    fn add_wide_ring(&mut self, entry: &Entry, ring: &'static Ring) {
        let (name, n) = (entry.name(), ring.degree());
        let Some(&catalog::Parameters {
            noise: Noise::Gaussian { sigma },
            decoding,
            ..
        }) = entry.parameters()
        else {
            return;
        };
        let exactly = |sigma: f64| Sigma::thousandths((1000.0 * sigma).round() as u32);
        let (table, mut random, mut small) =
            (InverseCdf::new(exactly(sigma)), stream(), vec![0; n]);
        table.fill(&mut random, &mut small);
        let uniform = || ring.uniform_vartime(stream());
        let poly = || uniform().inverse_ntt();

        let mut noise = small.clone();
        self.add(ARITHMETIC, name, "noise", move || {
            table.fill(&mut random, black_box(&mut noise))
        });
        if let Decoding::WideSignal { sigma, .. } = decoding {
            self.add_sampler(
                ARITHMETIC,
                name,
                "wide noise",
                Rc::new(Ziggurat::new(exactly(sigma))),
                n,
            );
        }
        let (mut sum, addend) = (poly(), small.clone());
        self.add(ARITHMETIC, name, "sum", move || {
            black_box(&mut sum).add_small(2, &addend)
        });
        let (a, s) = (poly().centred(), small.clone());
        self.add(ARITHMETIC, name, "product", move || {
            (&ring.poly(&a).ntt() * &ring.ntt(1, &s)).inverse_ntt()
        });
        self.add(ARITHMETIC, name, "transform", move || ring.ntt(1, &small));

        let bits = || (poly(), vec![0x5a; n / 8], vec![0; n / 8]);
        let ((mut v, random, mut hint), (w, received, mut key)) = (bits(), bits());
        match decoding {
            Decoding::CrossRounding => {
                let mut rounded = key.clone();
                self.add(RECONCILIATION, name, "hint", move || {
                    v.cross_round([&random; 2], black_box(&mut hint), black_box(&mut rounded))
                });
                self.add(RECONCILIATION, name, "key", move || {
                    w.reconcile(&received, black_box(&mut key))
                });
            }
            Decoding::HalfModulus => {
                let ciphertext = poly();
                self.add(RECONCILIATION, name, "hint", move || {
                    black_box(&mut v).add_message(&random)
                });
                self.add(RECONCILIATION, name, "key", move || {
                    ciphertext.read_message(&w, black_box(&mut key))
                });
            }
            _ => {
                self.add(RECONCILIATION, name, "hint", move || {
                    v.signal(&random, black_box(&mut hint))
                });
                self.add(RECONCILIATION, name, "key", move || {
                    w.parity(&received, black_box(&mut key))
                });
            }
        }
    }

    fn add_newhope<const N: usize>(&mut self, name: &str, k: usize) {
        let mut stream = stream();
        let mut noise = move || Poly::<12289, N>::wide_binomial(k, |run| stream.fill(run));
        let [mut sum, addend, a, s, small, v, w] = std::array::from_fn(|_| noise());
        self.add(ARITHMETIC, name, "noise", noise);
        self.add(ARITHMETIC, name, "sum", move || {
            *black_box(&mut sum) += &addend
        });
        self.add(ARITHMETIC, name, "product", move || {
            (&a.ntt() * &s.ntt()).inverse_ntt()
        });
        self.add(ARITHMETIC, name, "transform", move || small.ntt());

        let (dither, mut hint) = (vec![0x5a; N / 32], vec![0; N / 4]);
        let (mut key, received) = (dither.clone(), hint.clone());
        self.add(RECONCILIATION, name, "hint", move || {
            v.help_rec::<4>(&dither, black_box(&mut hint))
        });
        self.add(RECONCILIATION, name, "key", move || {
            w.rec::<4>(&received, black_box(&mut key))
        });
    }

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
                Sha256::digest(black_box(&input))
            });
            self.add(HASHING, &setting, "AES stream", move || {
                stream.fill(black_box(&mut output))
            });
        }
    }

    fn add_signature(&mut self, entry: &Entry) -> Result<()> {
        let mut trial = entry.trial(&mut getrandom::SysRng)?;
        self.0.push(Part {
            group: SIGNING,
            setting: entry.name().into(),
            operations: entry.steps().into(),
            repeats: 1,
            work: Box::new(move |watch| {
                let report = trial.run(&mut getrandom::SysRng, || watch.lap())?;
                anyhow::ensure!(report.agreed, "a signature did not verify");
                Ok(())
            }),
        });
        Ok(())
    }

    fn add<T>(
        &mut self,
        group: &'static str,
        setting: &str,
        operation: &'static str,
        work: impl FnMut() -> T + 'static,
    ) {
        self.add_repeated(group, setting, operation, REPEATS, work);
    }

    fn add_repeated<T>(
        &mut self,
        group: &'static str,
        setting: &str,
        operation: &'static str,
        repeats: u32,
        mut work: impl FnMut() -> T + 'static,
    ) {
        self.0.push(Part {
            group,
            setting: setting.into(),
            operations: vec![operation],
            repeats,
            work: Box::new(move |watch| {
                (0..repeats).for_each(|_| drop(black_box(work())));
                watch.lap();
                Ok(())
            }),
        });
    }

    fn measure(mut self, rounds: Option<u32>) -> Result<Vec<Record>> {
        let mut jobs: Vec<_> = self.0.iter_mut().map(|job| job as &mut dyn Job).collect();
        let timings = timing::interleave(&mut jobs, rounds)?;
        let records = self.0.iter().zip(&timings).flat_map(|(part, timing)| {
            (part.operations.iter().zip(&timing.steps)).map(|(&operation, step)| Record {
                group: part.group,
                setting: part.setting.clone(),
                operation,
                rounds: timing.rounds,
                median_ns: step.median_ns / u64::from(part.repeats),
                mean_ns: step.mean_ns / u64::from(part.repeats),
            })
        });
        Ok(records.collect())
    }
}

/// These inputs protect nothing.
fn stream() -> Stream {
    Stream::new(&[0; 32])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_timed_rings_are_those_of_the_catalog() {
        for (name, ring) in &RINGS {
            let entry = catalog::find(catalog::study(), name).unwrap();
            let parameters = entry.parameters().unwrap();
            assert_eq!(
                (parameters.dimension, parameters.modulus),
                (ring.degree(), ring.modulus())
            );
        }
    }
}
