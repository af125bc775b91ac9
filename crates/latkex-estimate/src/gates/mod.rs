//! The cost of four lattice attacks in logic gates, as the lattice estimator of Albrecht, Player
//! and Scott counts it by default: the sieve costs of MATZOV 2022, and the geometric series
//! assumption.
//!
//! ```
//! use latkex_estimate::gates::{Method, Search};
//! use latkex_estimate::{Distribution, Instance};
//!
//! // ML-KEM-512
//! let noise = Distribution::Binomial { eta: 3 };
//! let instance = Instance::new(512, 3329.into(), noise, noise, Some(512))?;
//! let costs = instance.gates(Search::Reference)?;
//! assert_eq!(costs.cheapest().method, Method::DualHybrid);
//! assert_eq!(format!("{:.1}", costs.cheapest().log2_rop), "139.7");
//! # Ok::<(), latkex_estimate::Error>(())
//! ```
//!
//! Both dual attacks rest on a disputed heuristic, no attack is charged for memory, and
//! [hybrid attacks](Instance::admits_hybrid_attacks) on small secrets are left out.

mod babai;
mod bdd;
mod branch;
#[cfg(test)]
mod brute_force;
mod cost;
mod descent;
mod dual;
mod dual_hybrid;
mod problem;
mod reduction;
mod usvp;

pub use cost::{Cost, Costs, Method, Search};

use self::problem::Problem;
use crate::error::{Error, invalid};
use crate::instance::Instance;

impl Instance {
    /// Each attack at the best settings that `search` finds.
    ///
    /// Refuses a problem on which none of them works.
    pub fn gates(&self, search: Search) -> Result<Costs, Error> {
        // Such an error is all but uniform, and the formulas would price a guess that cannot be checked.
        if self.error_sigma().log2() >= self.q().log2() - 1.0 {
            return Err(self.too_noisy());
        }
        let problem = Problem::new(self);
        match search {
            Search::Wide => Costs::of([
                usvp::wide(&problem),
                bdd::wide(&problem),
                dual::wide(&problem),
                dual_hybrid::wide(&problem),
            ])
            .ok_or_else(|| self.too_noisy()),
            Search::Reference => Costs::of([
                usvp::reference(&problem),
                bdd::reference(&problem),
                dual::reference(&problem),
                dual_hybrid::reference(&problem),
            ])
            .ok_or_else(|| {
                let most = descent::BLOCK_SIZE_CAP;
                let why = format!(
                    "\"reference\" finds no attack with a block size below the number of samples \
                     and below {most}; the wide search has neither limit"
                );
                invalid("search", why)
            }),
        }
    }
}
