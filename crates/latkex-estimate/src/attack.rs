//! The terms in which core-SVP costs are asked for and given.

use std::ops::RangeInclusive;

/// Below this block size enumeration can beat sieving, so the model overstates the cost.
pub const WEAK_BELOW_BLOCK_SIZE: u32 = 200;

/// Whose convention counts the cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// One sieve in dimension `b` costs `2^(c·b)`.
    #[default]
    NewHope,
    /// It costs `b·2^(c·b)`, and a dual vector has four times the advantage.
    Frodo,
}

impl Model {
    /// `newhope` or `frodo`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::NewHope => "newhope",
            Self::Frodo => "frodo",
        }
    }

    /// The samples that its scheme gives away at dimension `n`: `2n` for a ring, `n + 8` for Frodo.
    pub fn usual_samples(self, n: u32) -> u64 {
        match self {
            Self::NewHope => 2 * u64::from(n),
            Self::Frodo => u64::from(n) + 8,
        }
    }
}

/// Which sieve the attacker has: the `c` in `2^(c·b)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attacker {
    /// The best known classical sieve, `c ≈ 0.292`.
    Classical,
    /// The quantum sieve of Laarhoven 2015, `c ≈ 0.265`.
    Quantum,
    /// One that costs only the size of its list, `c ≈ 0.2075`.
    Plausible,
}

/// Both attacks on one problem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attacks {
    pub(crate) primal: Attack,
    pub(crate) dual: Attack,
}

impl Attacks {
    /// Finds the secret as a unique shortest vector.
    pub fn primal(&self) -> Attack {
        self.primal
    }

    /// Tells the samples from random with short vectors of the dual lattice.
    pub fn dual(&self) -> Attack {
        self.dual
    }

    /// The security level: log₂ of the cost of the cheaper attack.
    pub fn bits(&self, attacker: Attacker) -> f64 {
        self.primal.bits(attacker).min(self.dual.bits(attacker))
    }

    /// Whether an attack needs a block size below [`WEAK_BELOW_BLOCK_SIZE`].
    pub fn is_weak(&self) -> bool {
        self.primal.block_size.min(self.dual.block_size) < WEAK_BELOW_BLOCK_SIZE
    }
}

/// One attack at its best settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attack {
    pub(crate) samples: u32,
    pub(crate) block_size: u32,
    pub(crate) bits: [f64; ATTACKERS.len()],
}

impl Attack {
    /// The number of samples `m` that a classical attacker uses.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// The BKZ block size `b` that a classical attacker uses.
    pub fn block_size(&self) -> u32 {
        self.block_size
    }

    /// log₂ of the cost, unrounded, with `m` and `b` chosen afresh for this attacker.
    pub fn bits(&self, attacker: Attacker) -> f64 {
        self.bits[attacker as usize]
    }
}

/// The first of `range` where `holds`, which must hold at the end and never turn false again.
pub(crate) fn first_where(range: RangeInclusive<u32>, holds: impl Fn(u32) -> bool) -> u32 {
    let (mut low, mut high) = range.into_inner();
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

pub(crate) const ATTACKERS: [Attacker; 3] =
    [Attacker::Classical, Attacker::Quantum, Attacker::Plausible];
