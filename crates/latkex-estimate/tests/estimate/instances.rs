//! Instances whose secret and error differ, under core-SVP; and seeded instances for other tests.

use std::f64::consts::{E, PI};

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use latkex_estimate::Attacker::Classical;
use latkex_estimate::Distribution::{self, Binomial, Gaussian, Sparse, Uniform};
use latkex_estimate::{Error, Instance, Model, Modulus};

use crate::assert_near;

pub(crate) struct Draws(ChaCha8Rng);

impl Draws {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Of the sizes that schemes have.
    pub(crate) fn usable(&mut self) -> Instance {
        let n = self.between(100.0, 1500.0) as u32;
        let q = Modulus::from_log2(self.between(9.0, 60.0));
        let [secret, error] = [(); 2].map(|()| self.distribution(n, 0.5, 12.0));
        let n64 = u64::from(n);
        let any = self.between(0.6 * n as f64, 3.0 * n as f64) as u64;
        let samples = self.pick([None, Some(n64), Some(2 * n64), Some(any)]);
        Instance::new(n, q, secret, error, samples).unwrap()
    }

    /// From anywhere in the accepted ranges, and from just outside them.
    pub(crate) fn extreme(&mut self) -> Result<Instance, Error> {
        let n = self.between(0.9, 140_000.0) as u32;
        let q = Modulus::from_log2(self.between(0.9, 70_000.0));
        let widest = self.pick([2.0, 1e3, 1e20, 1e160]);
        let [secret, error] = [(); 2].map(|()| self.distribution(n, 0.09, widest));
        let any = self.between(0.9, 1e7) as u64;
        let samples = self.pick([None, Some(n.into()), Some(any), Some(u64::MAX)]);
        Instance::new(n, q, secret, error, samples)
    }

    /// With a larger `n`, a smaller `q`, and wider noise. The samples stay in proportion, since the
    /// normal form changes at `n` and `2n` of them.
    pub(crate) fn harder(&mut self, instance: &Instance) -> [Instance; 4] {
        let (n, q, samples) = (instance.n(), instance.q(), instance.samples());
        let noise = |by: f64| {
            [instance.secret_sigma(), instance.error_sigma()]
                .map(|sigma| Gaussian { sigma: sigma * by })
        };
        let larger = n + self.between(1.0, 30.0) as u32;
        let in_proportion = samples.map(|m| m * u64::from(larger) / u64::from(n));
        let smaller = Modulus::from_log2(q.log2() - self.between(0.001, 1.0));
        // With some numbers of samples the gate model has a step where the error passes the secret.
        let [secret, _] = noise(1.0);
        let [wider_secret, wider_error] = noise(self.between(1.001, 2.0));
        let is_smooth = samples.is_none_or(|m| m == u64::from(n));
        [
            (
                n,
                q,
                [if is_smooth { secret } else { wider_secret }, wider_error],
                samples,
            ),
            (larger, q, noise(1.0), in_proportion),
            (n, smaller, noise(1.0), samples),
            (n, q, noise(1.0 + self.between(0.001, 0.5)), samples),
        ]
        .map(|(n, q, [secret, error], samples)| {
            Instance::new(n, q, secret, error, samples).unwrap()
        })
    }

    fn distribution(&mut self, n: u32, narrowest: f64, widest: f64) -> Distribution {
        let sigma = self.between(narrowest, widest);
        let [plus, minus] =
            [(); 2].map(|()| self.between(0.15 * f64::from(n), 0.5 * f64::from(n)) as u32);
        self.pick([
            Gaussian { sigma },
            Binomial {
                eta: 1 + sigma.min(1e9) as u32,
            },
            Uniform {
                lo: -1,
                hi: sigma as i128,
            },
            Sparse { plus, minus },
            Distribution::BINARY,
        ])
    }

    /// Uniform in its logarithm.
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(f64::from(self.0.next_u32()) / f64::from(u32::MAX))
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.0.next_u32() as usize % N]
    }
}

#[test]
fn each_distribution_has_its_deviation() {
    for (secret, variance) in [
        (Distribution::BINARY, 0.25),
        (Distribution::TERNARY, 2.0 / 3.0),
        (Uniform { lo: -4, hi: 3 }, 5.25),
        (Binomial { eta: 3 }, 1.5),
        (
            Sparse {
                plus: 32,
                minus: 32,
            },
            0.0625,
        ),
        (
            Sparse {
                plus: 256,
                minus: 0,
            },
            0.1875,
        ),
    ] {
        let instance = Instance::new(1024, 12289.into(), secret, secret, None).unwrap();
        assert_near(
            &secret.to_string(),
            instance.secret_sigma().powi(2),
            variance,
            1e-12,
        );
        assert_eq!(instance.admits_hybrid_attacks(), variance < 1.0);
    }
}

#[test]
fn a_binary_secret_takes_tfhe_from_311_bits_to_97() {
    let error = Gaussian { sigma: 131072.0 };
    for (secret, expected) in [(error, 311), (Distribution::BINARY, 97)] {
        let instance = Instance::new(630, (1 << 32).into(), secret, error, Some(1260)).unwrap();
        assert_eq!(
            instance.attacks(Model::NewHope).unwrap().bits(Classical) as u32,
            expected
        );
    }
}

/// The least block size over every choice of how many coordinates of secret and error to keep.
fn brute_force(n: u32, q: f64, [secret, error]: [f64; 2], samples: u32) -> Option<u32> {
    (50..=n + samples).find(|&block| {
        let b = f64::from(block);
        let delta = ((PI * b).powf(1.0 / b) * b / (2.0 * PI * E)).powf(1.0 / (2.0 * b - 2.0));
        let kept = (0..=n).flat_map(|s| (0..=samples).map(move |e| (s, e)));
        kept.filter(|(s, e)| s + e >= block.max(n + 1))
            .any(|(s, e)| {
                // With every coordinate scaled to size 1.
                let [s, e, d] = [s, e, s + e].map(f64::from);
                let ln_volume = (d - f64::from(n)) * q.ln() - s * secret.ln() - e * error.ln();
                b.ln() / 2.0 < (2.0 * b - d - 1.0) * delta.ln() + ln_volume / d
            })
    })
}

#[test]
fn stretching_the_narrower_side_agrees_with_trying_everything() {
    for sigmas in [[0.5, 6.0], [6.0, 1.5], [3.0, 2.0], [70.0, 2.0]] {
        for samples in [70, 100, 160, 300] {
            let [secret, error] = sigmas.map(|sigma| Gaussian { sigma });
            let instance =
                Instance::new(100, 257.into(), secret, error, Some(samples.into())).unwrap();
            let found = instance
                .attacks(Model::NewHope)
                .ok()
                .map(|attacks| attacks.primal());
            let expected = brute_force(100, 257.0, sigmas, samples);
            assert_eq!(
                found.map(|primal| primal.block_size()),
                expected,
                "{instance:?}"
            );
            assert!(found.is_none_or(|primal| primal.samples() <= samples));
        }
    }
}

#[test]
fn core_svp_never_falls_on_a_harder_problem() {
    let (mut draws, mut compared) = (Draws::new(4), 0);
    let bits = |instance: &Instance| Some(instance.attacks(Model::NewHope).ok()?.bits(Classical));
    for _ in 0..200 {
        let instance = draws.usable();
        for harder in draws.harder(&instance) {
            if let Some((before, after)) = bits(&instance).zip(bits(&harder)) {
                assert!(after >= before - 0.3, "{instance:?} to {harder:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 500, "{compared}");
}

#[test]
fn core_svp_is_finite_or_refused_on_any_input() {
    let (mut draws, mut answers) = (Draws::new(5), 0);
    for _ in 0..100 {
        let instance = draws.extreme();
        if let Ok(attacks) = instance.clone().and_then(|it| it.attacks(Model::Frodo)) {
            assert!(attacks.bits(Classical).is_finite(), "{instance:?}");
            answers += 1;
        }
    }
    assert!(answers > 20, "{answers}");
}

#[test]
fn a_distribution_that_cannot_be_drawn_is_refused_by_its_role() {
    for (secret, cause) in [
        (
            Uniform { lo: 1, hi: 0 },
            "secret uniform:1:0 must give its least value first",
        ),
        (Uniform { lo: 3, hi: 3 }, "always draws the same value"),
        (Binomial { eta: 0 }, "always draws the same value"),
        (Sparse { plus: 0, minus: 0 }, "always draws the same value"),
        (
            Sparse {
                plus: 512,
                minus: 0,
            },
            "always draws the same value",
        ),
        (
            Sparse {
                plus: 300,
                minus: u32::MAX,
            },
            "more non-zero entries than n = 512",
        ),
        (Gaussian { sigma: f64::NAN }, "sigma must be from 0.1"),
    ] {
        let refusal = Instance::new(512, 3329.into(), secret, Distribution::TERNARY, None);
        let refusal = refusal.unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
