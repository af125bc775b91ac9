//! Sums of independent terms, known by their transforms `M(z) = E[e^(zX)]`.
//!
//! Convolving laws multiplies their transforms, so a thousand equal terms cost no more than one.
//! A transform that diverges or overflows comes back infinite or NaN.

use std::f64::consts::PI;

use num_complex::Complex64;

use crate::noise::{MAX_TABLE_MAGNITUDE, Noise};

/// Terms, each with its number of independent copies.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sum(Vec<(Term, u32)>);

impl Sum {
    pub(super) fn new(terms: Vec<(Term, u32)>) -> Self {
        Self(terms)
    }

    pub(super) fn ln_transform(&self, z: Complex64) -> Complex64 {
        (self.0.iter())
            .map(|(term, copies)| term.ln_transform(z) * f64::from(*copies))
            .sum()
    }

    /// No outcome has a larger magnitude.
    pub(super) fn worst(&self) -> u128 {
        (self.0.iter())
            .map(|(term, copies)| term.worst() * u128::from(*copies))
            .sum()
    }

    /// The root mean square.
    pub(super) fn spread(&self) -> f64 {
        let squares = (self.0.iter()).map(|(term, copies)| term.variance() * f64::from(*copies));
        squares.sum::<f64>().sqrt()
    }

    /// Roughly how many multiplications one transform takes.
    pub(super) fn work(&self) -> u64 {
        self.0.iter().map(|(term, _)| term.work()).sum()
    }

    pub(super) fn negated(&self) -> Self {
        let mut negated = self.clone();
        for (term, _) in &mut negated.0 {
            // The other terms have a symmetric factor.
            match term {
                Term::Sample(Law::Table(chances)) => chances.reverse(),
                Term::Sample(Law::Uniform { mean, .. }) => *mean = -*mean,
                _ => {}
            }
        }
        negated
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    Sample(Law),
    /// A symmetric sample times a sum of others.
    Product(Law, Vec<Law>),
    /// The sum of the coefficients of a product in `Z[X]/(X^g + 1)`, for `g` = 2 or 4. Any other
    /// choice of signs for the coefficients gives the same law.
    Block(Law, Law, u32),
}

impl Term {
    fn ln_transform(&self, z: Complex64) -> Complex64 {
        match self {
            Self::Sample(Law::Wide { sigma, .. }) => (z * sigma).powi(2) / 2.0,
            Self::Sample(law) => law.transform(z).ln(),
            Self::Product(Law::Table(chances), others) => {
                let given = |x: f64| others.iter().map(move |law| law.transform(z * x));
                let terms = values(chances).map(|(x, p)| p * given(x).product::<Complex64>());
                terms.sum::<Complex64>().ln()
            }
            Self::Product(..) => ln_gaussian_product(z, self.variance()),
            Self::Block(Law::Table(chances), other, size) => block(chances, other, *size, z).ln(),
            // Multiplying by 1 + X + … + X^(g−1) stretches g axes, each by 1/sin of its angle.
            Self::Block(left, right, size) => (0..*size)
                .map(|j| (PI * f64::from(2 * j + 1) / f64::from(2 * size)).sin())
                .map(|sin| ln_gaussian_product(z / sin, left.variance() * right.variance()))
                .sum(),
        }
    }

    fn work(&self) -> u64 {
        match self {
            Self::Sample(law) => law.work(),
            Self::Product(law, others) => law.work() * others.iter().map(Law::work).sum::<u64>(),
            Self::Block(law, _, g) => law.work().pow(g / 2 + 1),
        }
    }

    fn worst(&self) -> u128 {
        match self {
            Self::Sample(law) => law.bound(),
            Self::Product(law, others) => law.bound() * others.iter().map(Law::bound).sum::<u128>(),
            // The signed sums of one factor's coefficients add up to at most g²/2 times its bound.
            Self::Block(left, right, g) => left.bound() * right.bound() * u128::from(g * g / 2),
        }
    }

    fn variance(&self) -> f64 {
        match self {
            Self::Sample(law) => law.variance(),
            Self::Product(law, others) => {
                law.variance() * others.iter().map(Law::variance).sum::<f64>()
            }
            Self::Block(left, right, g) => left.variance() * right.variance() * f64::from(g * g),
        }
    }
}

/// The law of one integer.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Law {
    /// The chances of `−k, …, k`.
    Table(Vec<f64>),
    /// Too wide to tabulate, and taken as a continuous Gaussian.
    Wide { sigma: f64, bound: u64 },
    /// Uniform on `count` integers in a row, whose middle is `mean`.
    Uniform { count: u64, mean: f64 },
}

impl Law {
    pub(super) fn of(noise: &Noise) -> Self {
        let (sigma, bound) = (noise.sigma(), noise.bound());
        if bound > MAX_TABLE_MAGNITUDE as u64 {
            return Self::Wide { sigma, bound };
        }
        let chances = noise.chances();
        Self::Table(chances[1..].iter().rev().chain(&chances).copied().collect())
    }

    /// The error of keeping `bits` bits of a uniform value modulo `q` (FIPS 203, §4.2.1).
    pub(super) fn compression(q: u64, bits: u32) -> Self {
        let errors = (0..q).map(|x| {
            let compressed = ((x << (bits + 1)) + q) / (2 * q);
            let restored = (compressed * q + (1 << (bits - 1))) >> bits;
            restored as i64 - x as i64
        });
        let bound = errors.clone().map(i64::abs).fold(0, i64::max);
        let mut chances = vec![0.0; 2 * bound as usize + 1];
        errors.for_each(|error| chances[(error + bound) as usize] += 1.0 / q as f64);
        Self::Table(chances)
    }

    /// Uniform on `0..2^bits`.
    pub(super) fn low_bits(bits: u32) -> Self {
        let count = 1 << bits;
        let mean = (count - 1) as f64 / 2.0;
        Self::Uniform { count, mean }
    }

    /// The error of rounding a uniform value to a multiple of `2^bits`, halves up; and its negation.
    pub(super) fn rounding(bits: u32) -> [Self; 2] {
        let count = 1 << bits;
        [0.5, -0.5].map(|mean| Self::Uniform { count, mean })
    }

    fn transform(&self, z: Complex64) -> Complex64 {
        match self {
            Self::Uniform { .. } if z == Complex64::ZERO => Complex64::ONE,
            // A geometric series, by sinh because 1 − e^z cancels for a tiny z.
            &Self::Uniform { count, mean } => {
                let (count, half) = (count as f64, z / 2.0);
                (z * mean).exp() * (half * count).sinh() / (half.sinh() * count)
            }
            Self::Wide { sigma, .. } => ((z * sigma).powi(2) / 2.0).exp(),
            Self::Table(chances) => {
                // Horner's rule from both ends, so that only negligible terms can underflow.
                let (negative, rest) = chances.split_at(chances.len() / 2);
                let horner = |ratio: Complex64| move |sum, chance| (sum + chance) * ratio;
                let below = (negative.iter()).fold(Complex64::ZERO, horner((-z).exp()));
                let above = (rest[1..].iter().rev()).fold(Complex64::ZERO, horner(z.exp()));
                below + rest[0] + above
            }
        }
    }

    fn work(&self) -> u64 {
        match self {
            Self::Table(chances) => chances.len() as u64,
            Self::Wide { .. } | Self::Uniform { .. } => 1,
        }
    }

    fn bound(&self) -> u128 {
        match self {
            Self::Table(chances) => chances.len() as u128 / 2,
            Self::Wide { bound, .. } => u128::from(*bound),
            Self::Uniform { count, mean } => ((count - 1) as f64 / 2.0 + mean.abs()) as u128,
        }
    }

    fn variance(&self) -> f64 {
        match self {
            Self::Table(chances) => values(chances).map(|(x, chance)| chance * x * x).sum(),
            Self::Wide { sigma, .. } => sigma * sigma,
            Self::Uniform { count, mean } => ((*count as f64).powi(2) - 1.0) / 12.0 + mean * mean,
        }
    }
}

/// Each value of a table with its chance.
fn values(chances: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    let bound = (chances.len() / 2) as f64;
    (chances.iter().enumerate()).map(move |(i, &chance)| (i as f64 - bound, chance))
}

/// Two Gaussians whose product has this variance: `M(z) = (1 − variance·z²)^(−½)`.
fn ln_gaussian_product(z: Complex64, variance: f64) -> Complex64 {
    if variance * z.re * z.re >= 1.0 {
        return Complex64::from(f64::INFINITY);
    }
    -(1.0 - variance * z * z).ln() / 2.0
}

/// The transform of [`Term::Block`], with `s` drawn from `chances` and `e` from `other`.
///
/// The block is `Σ eⱼ·tⱼ`, where `t₀ = Σ sⱼ` and `tⱼ₊₁ = tⱼ − 2sⱼ`: a walk that ends at `t_g = −t₀`.
/// Its second half is a first half mirrored, so for noise up to `k` it takes `k³` steps, not `k⁸`.
fn block(chances: &[f64], other: &Law, size: u32, z: Complex64) -> Complex64 {
    let k = (chances.len() / 2) as isize;
    let farthest = k * size as isize;
    let transforms: Vec<_> = (0..=farthest)
        .map(|t| other.transform(z * t as f64))
        .collect();
    // A walk that strays farther cannot end at −t₀.
    let visit = |t: isize| {
        transforms
            .get(t.unsigned_abs())
            .copied()
            .unwrap_or_default()
    };

    let reach = farthest / 2;
    let mut total = Complex64::ZERO;
    let mut half = vec![Complex64::ZERO; 2 * reach as usize + 1];
    for start in 0..=farthest {
        // half[reach + j] is the weight of arriving at start − 2j after g/2 steps.
        half.fill(Complex64::ZERO);
        for (i, &first) in chances.iter().enumerate() {
            if size == 2 {
                half[i] = first.into();
                continue;
            }
            let weight = first * visit(start - 2 * (i as isize - k));
            for (slot, second) in half[i..].iter_mut().zip(chances) {
                *slot += weight * second;
            }
        }
        let arrive = |j: isize| half[(reach + j) as usize];
        let walks: Complex64 = (start - reach..=reach)
            .map(|j| arrive(j) * visit(start - 2 * j) * arrive(start - j))
            .sum();
        // Walks from −start mirror these.
        total += walks * visit(start) * if start == 0 { 1.0 } else { 2.0 };
    }
    total
}
