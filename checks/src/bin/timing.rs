//! Looks for a dependence of time on secrets, on the real CPU. Valgrind cannot run AVX-512 or VAES.
//!
//! Each test times a step on one fixed secret and on random ones, in random order, and compares the
//! two sets of times by Welch's t-test. This is the method of Reparaz, Balasch and Verbauwhede's
//! "Dude, is my code constant time?". The argument is the seconds for each test, or `backend` to
//! print only the name of the back end.
//!
//! It ends with a planted branch on a secret, and fails unless that is caught.

use std::convert::Infallible;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use chacha20::ChaCha20Rng;
use latkex::rand_core::{Rng, SeedableRng, TryCryptoRng, TryRng, utils};
use latkex::{FrodoKem640Aes, FrodoKem640Shake, Kem, MlKem512, MlKem768, MlKem1024};
use latkex_arith::backend::Backend;

/// Far beyond chance, even over every test and every cut-off.
const THRESHOLD: f64 = 10.0;

/// A leak in the code shows every time. A Zen 4 has spells in which it runs a repeated input a few
/// nanoseconds faster than fresh ones, so a difference is printed, and then measured again.
const ATTEMPTS: usize = 3;

fn main() -> ExitCode {
    let argument = std::env::args().nth(1).unwrap_or("10".into());
    println!("{}", Backend::active().name());
    if argument == "backend" {
        return ExitCode::SUCCESS;
    }
    let mut bench = Bench {
        rng: ChaCha20Rng::from_seed([1; 32]),
        budget: Duration::from_secs(
            argument
                .parse()
                .expect("the argument is a number of seconds"),
        ),
        leaks: 0,
    };

    // An ML-KEM key starts with its secret vector. Its seed also makes the public matrix, whose time
    // may vary, so only the steps that key generation shares with encryption are tested.
    bench.kem::<MlKem512>(0..768);
    bench.kem::<MlKem768>(0..1152);
    bench.kem::<MlKem1024>(0..1536);
    // Sᵀ follows `s` and the public key.
    let s_transposed = 16 + 9616..16 + 9616 + 10240;
    bench.kem::<FrodoKem640Aes>(s_transposed.clone());
    bench.kem::<FrodoKem640Shake>(s_transposed);
    bench.test("frodokem-640-aes, seed", &[0; 64], random, |seed| {
        black_box(FrodoKem640Aes::from_seed(seed)).expect("the seed fits");
    });

    let leaks = bench.leaks;
    bench.plant();
    let caught = bench.leaks > leaks;
    println!(
        "leaks: {leaks}; the planted one was {}",
        if caught { "caught" } else { "MISSED" }
    );
    ExitCode::from(u8::from(leaks > 0 || !caught))
}

struct Bench {
    rng: ChaCha20Rng,
    budget: Duration,
    leaks: usize,
}

impl Bench {
    /// `secret` is where the lattice secret lies in an encoded key.
    fn kem<K: Kem>(&mut self, secret: std::ops::Range<usize>) {
        let key = K::generate_with_rng(&mut self.rng).expect("the generator works");
        let encapsulate = |coins: &[u8]| {
            let sent = key.public_key().encapsulate_with_rng(&mut Replay(coins));
            sent.expect("the generator works").0
        };
        let decapsulate = |c: &[u8]| drop(black_box(key.decapsulate(c)).expect("the length fits"));
        let (name, coins) = (K::entry().name(), [0; 64]);
        let ciphertext = encapsulate(&coins);

        self.test(&format!("{name}, message"), &coins, random, |coins| {
            drop(black_box(encapsulate(coins)))
        });
        self.test(
            &format!("{name}, ciphertext"),
            &ciphertext,
            random,
            decapsulate,
        );
        let damage = |_: &mut _, c: &mut [u8]| c[0] ^= 1;
        self.test(
            &format!("{name}, rejection"),
            &ciphertext,
            damage,
            decapsulate,
        );
        let mut zero_key = key.to_bytes().as_bytes().to_vec();
        zero_key[secret.clone()].fill(0);
        self.test(
            &format!("{name}, secret key"),
            &zero_key,
            |rng, key| rng.fill_bytes(&mut key[secret.clone()]),
            |key| {
                drop(
                    black_box(K::decapsulate(key, &ciphertext)).expect("the public part is intact"),
                )
            },
        );
    }

    /// A decapsulation, then a branch on sixteen bits of its result.
    fn plant(&mut self) {
        let key = MlKem768::generate_with_rng(&mut self.rng).expect("the generator works");
        self.test("planted branch", &[0; 1088], random, |ciphertext| {
            let shared = key.decapsulate(ciphertext).expect("the length fits");
            for byte in &shared.as_bytes()[..16] {
                if byte & 1 == 1 {
                    black_box(byte);
                }
            }
        });
    }

    /// Times `step` on copies of `fixed`, half of which `vary` has changed.
    fn test(
        &mut self,
        name: &str,
        fixed: &[u8],
        vary: impl Fn(&mut ChaCha20Rng, &mut [u8]),
        step: impl Fn(&[u8]),
    ) {
        let leaks = (0..ATTEMPTS).all(|_| {
            let (samples, t) = self.measure(fixed, &vary, &step);
            let verdict = if t > THRESHOLD { "  DIFFERS" } else { "" };
            println!("{name:32}{samples:9} samples, |t| = {t:.1}{verdict}");
            t > THRESHOLD
        });
        self.leaks += usize::from(leaks);
    }

    /// The number of samples, and the largest `|t|` over several cut-offs.
    fn measure(
        &mut self,
        fixed: &[u8],
        vary: impl Fn(&mut ChaCha20Rng, &mut [u8]),
        step: impl Fn(&[u8]),
    ) -> (usize, f64) {
        // Inputs are made a batch ahead, so that making them leaves no trace in the times.
        let mut batch = vec![(false, fixed.to_vec()); 64];
        let (mut samples, start) = (Vec::new(), Instant::now());
        while start.elapsed() < self.budget {
            for (is_varied, input) in &mut batch {
                *is_varied = self.rng.next_u32() & 1 == 1;
                input.copy_from_slice(fixed);
                if *is_varied {
                    vary(&mut self.rng, input);
                }
            }
            let times: Vec<f64> = batch
                .iter()
                .map(|(_, input)| nanoseconds(|| step(input)))
                .collect();
            // Measured from its batch's median, a time is free of the machine's slow drift.
            let mut sorted = times.clone();
            sorted.sort_by(f64::total_cmp);
            let median = sorted[sorted.len() / 2];
            samples.extend(
                times
                    .iter()
                    .zip(&batch)
                    .map(|(time, input)| (time - median, input.0)),
            );
        }
        // Interruptions make a long tail, which would drown a small difference.
        samples.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
        let cuts = [50, 75, 90, 99].map(|percent| welch(&samples[..samples.len() * percent / 100]));
        assert!(cuts.iter().all(|t| t.is_finite()), "too few samples");
        (samples.len(), cuts.into_iter().fold(0.0, f64::max))
    }
}

fn random(rng: &mut ChaCha20Rng, input: &mut [u8]) {
    rng.fill_bytes(input);
}

fn nanoseconds(step: impl FnOnce()) -> f64 {
    let start = Instant::now();
    step();
    start.elapsed().as_nanos() as f64
}

/// The distance between the means of the two classes, in standard errors.
fn welch(samples: &[(f64, bool)]) -> f64 {
    let [(mean_a, error_a), (mean_b, error_b)] = [false, true].map(|class| {
        let times = samples
            .iter()
            .filter(|sample| sample.1 == class)
            .map(|sample| sample.0);
        let count = times.clone().count() as f64;
        let mean = times.clone().sum::<f64>() / count;
        let variance = times.map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0);
        (mean, variance / count)
    });
    (mean_a - mean_b).abs() / (error_a + error_b).sqrt()
}

/// A generator that hands out given bytes.
struct Replay<'a>(&'a [u8]);

impl TryRng for Replay<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(
            self.0
                .split_off(..bytes.len())
                .expect("there are enough coins"),
        );
        Ok(())
    }
}

impl TryCryptoRng for Replay<'_> {}
