//! What a figure leaves out, to be shown beside it.

use std::fmt;

use crate::instance::Instance;

/// A reason to doubt a figure. It displays as its label, a colon and its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caveat {
    /// The instance [admits hybrid attacks](Instance::admits_hybrid_attacks).
    HybridAttacks,
    /// The gate model cannot trade the secret for a narrower error.
    WideSecret,
    /// It holds for every figure.
    DualHeuristic,
}

impl Caveat {
    /// Those that hold for any of `instances`, rated in gates or else in core-SVP.
    pub fn of(instances: &[Instance], in_gates: bool) -> Vec<Self> {
        let any = |holds: fn(&Instance) -> bool| instances.iter().any(holds);
        let caveats = [
            any(Instance::admits_hybrid_attacks).then_some(Self::HybridAttacks),
            (in_gates && any(keeps_a_wide_secret)).then_some(Self::WideSecret),
            (!instances.is_empty()).then_some(Self::DualHeuristic),
        ];
        caveats.into_iter().flatten().collect()
    }

    /// A word or two.
    pub const fn label(self) -> &'static str {
        match self {
            Self::HybridAttacks => "Upper bound",
            Self::WideSecret => "Wide secret",
            Self::DualHeuristic => "Disputed",
        }
    }

    /// The reason, in a line.
    pub const fn text(self) -> &'static str {
        match self {
            Self::HybridAttacks => {
                "a sparse or very small secret admits hybrid attacks, which are not modelled"
            }
            Self::WideSecret => {
                "with this many samples the gate model overstates usvp and bdd; see core-SVP too"
            }
            Self::DualHeuristic => {
                "dual attacks rest on a disputed heuristic (Ducas and Pulles 2023)"
            }
        }
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.label(), self.text())
    }
}

/// The normal form takes `n` or at least `2n` samples. Otherwise the model only shortens the lattice.
fn keeps_a_wide_secret(instance: &Instance) -> bool {
    let n = u64::from(instance.n());
    instance.secret_sigma() > instance.error_sigma()
        && instance.samples().is_some_and(|m| m != n && m < 2 * n)
}
