use alloc::vec;
use alloc::vec::Vec;

use super::density::ONE;
use super::*;
use crate::aes::Stream;
use crate::testing::on_each_backend;

pub(super) const NARROW: Sigma = Sigma::thousandths(3190);
const WIDE: Sigma = Sigma::thousandths(425_396_000);
pub(super) const SIGMAS: [Sigma; 3] = [NARROW, Sigma::thousandths(215_000), WIDE];
const SAMPLES: usize = 400_000;

fn stream() -> Stream {
    Stream::new(&[17; 32])
}

pub(super) fn coins() -> Coins {
    Coins::new(stream())
}

/// The least 32-bit word that scales to `x` or more.
pub(super) fn first_word(x: u32, bound: u32) -> u64 {
    (u64::from(x) << 32).div_ceil(bound.into())
}

/// The probability of each magnitude, in units of 2⁻¹²⁷.
pub(super) fn chances(sigma: Sigma) -> Vec<u128> {
    let mut chances = vec![0; sigma.bound() as usize + 1];
    Density::new(sigma).tabulate(&mut chances);
    chances
}

fn draw(sampler: &impl VartimeSampler, count: usize) -> Vec<i32> {
    let mut samples = vec![0; count];
    sampler.fill_vartime(&mut coins(), &mut samples);
    samples
}

/// Pearson's statistic against floats, in standard deviations above its mean. The bins are single
/// values or eighths of `σ`, and the outermost take all beyond about `3.75σ`.
fn misfit(sigma: Sigma, samples: &[i32]) -> f64 {
    let (s, bound) = (sigma.value(), sigma.bound() as i32);
    let width = (s as i32 / 8).max(1);
    let reach = (3.75 * s) as i32 / width;
    let bin = |x: i32| (x.div_euclid(width).clamp(-reach, reach) + reach) as usize;
    let mut bins = vec![[0.0; 2]; 2 * reach as usize + 1];
    let stride = (width as usize / 1000).max(1);
    for x in (-bound..=bound).step_by(stride) {
        bins[bin(x)][0] += (-f64::from(x).powi(2) / (2.0 * s * s)).exp();
    }
    for &x in samples {
        assert!(x.abs() <= bound);
        bins[bin(x)][1] += 1.0;
    }
    let scale = samples.len() as f64 / bins.iter().map(|[weight, _]| weight).sum::<f64>();
    let terms = bins
        .iter()
        .map(|[weight, seen]| (seen - weight * scale).powi(2) / (weight * scale));
    let freedom = bins.len() as f64 - 1.0;
    (terms.sum::<f64>() - freedom) / (2.0 * freedom).sqrt()
}

fn check<S: VartimeSampler>(new: fn(Sigma) -> S) {
    for sigma in SIGMAS {
        check_samples(sigma, &draw(&new(sigma), SAMPLES));
    }
}

fn check_samples(sigma: Sigma, samples: &[i32]) {
    let fit = misfit(sigma, samples);
    assert!(fit < 3.5, "{sigma:?}: {fit}");
    // The same test must notice a width that is 2% off.
    assert!(
        misfit(Sigma(sigma.0 + sigma.0 / 50), samples) > 10.0,
        "{sigma:?}"
    );
    // Wide bins cannot see the low bits. 44 is the 99.99% point for 15 degrees of freedom.
    if sigma.value() > 100.0 {
        let (mut residues, expected) = ([0.0; 16], samples.len() as f64 / 16.0);
        samples
            .iter()
            .for_each(|x| residues[(x & 15) as usize] += 1.0);
        assert!(
            residues
                .iter()
                .map(|seen| (seen - expected).powi(2) / expected)
                .sum::<f64>()
                < 44.0
        );
    }
}

#[test]
fn rejection_fits() {
    check(Rejection::new);
}

#[test]
fn knuth_yao_fits() {
    check(KnuthYao::new);
}

#[test]
fn ziggurat_fits() {
    check(Ziggurat::new);
}

#[test]
fn bernoulli_fits() {
    check(Bernoulli::new);
}

#[test]
fn inverse_cdf_fits_and_its_scan_equals_its_search() {
    for (sigma, scanned) in [(NARROW, SAMPLES), (WIDE, 16)] {
        let sampler = InverseCdf::new(sigma);
        let searched = draw(&sampler, SAMPLES);
        check_samples(sigma, &searched);
        on_each_backend(|| {
            let mut samples = vec![0; scanned];
            sampler.fill(&mut stream(), &mut samples);
            assert!(samples == searched[..scanned]);
        });
    }
}

#[test]
fn the_compiled_table_gives_the_same_samples() {
    let mut samples = vec![0; 4096];
    const { NarrowCdf::new(NARROW) }.fill(&mut stream(), &mut samples);
    assert_eq!(samples, draw(&InverseCdf::new(NARROW), 4096));
}

#[test]
fn the_density_is_right_to_118_bits() {
    // ⌊2¹²⁷·ρ(x)⌋, from Python's `decimal` at 80 digits.
    for (sigma, x, expected) in [
        (NARROW, 1, 0x79dcde1aa07ff5cc83afaa8098ac1809),
        (NARROW, 7, 0xb862215b85032ab9fccea78315db8b7),
        (NARROW, 40, 0x2fe4),
        (WIDE, 1, 0x7ffffffffe7b23e72f1e8d6a345de235),
        (WIDE, 54_321, 0x7ef5ed868f5684abf6e4c7694d647a11),
        (WIDE, 2_000_003, 0x84fe17627cf348101bbc667f6390),
    ] {
        let error = Density::new(sigma).rho_vartime(x).abs_diff(expected);
        assert!(error < 1 << 9, "{sigma:?} at {x}: {error}");
    }
    assert!(ONE - chances(NARROW).iter().sum::<u128>() < 1 << 7);
}

#[test]
fn coins_have_their_bias() {
    let (density, mut coins) = (Density::new(Sigma::thousandths(215_000)), coins());
    for m in [0, 1000, 46_479, 92_450, 500_001, u64::MAX] {
        let t = m as f64 / 92_450.0;
        let tosses = [Density::exp_coin_vartime, Density::cosh_coin_vartime];
        for (toss, bias) in tosses.into_iter().zip([(-t).exp(), 1.0 / t.cosh()]) {
            let heads = (0..100_000)
                .filter(|_| toss(&density, m, &mut coins))
                .count() as f64;
            assert!(
                (heads - 1e5 * bias).abs() <= 4.0 * (1e5 * bias * (1.0 - bias)).sqrt(),
                "{m}"
            );
        }
    }
}
