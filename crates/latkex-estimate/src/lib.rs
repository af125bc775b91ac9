//! What a lattice key exchange costs to break and how often it fails, from its numbers alone.
//!
//! - [`Instance`]: an LWE problem, and the core-SVP cost of the primal and dual attacks on it.
//!   [`Lwe`] is the short form for one whose secret is drawn as its error is.
//! - [`gates`]: the cost of four attacks in logic gates, as the lattice estimator counts it.
//! - [`sizing`]: the largest modulus or the least dimension for a security level.
//! - [`Exchange`]: the chance that two honest parties end with different keys.
//! - [`renyi`]: how far a noise table is from a Gaussian, and the closest table for a bit budget.
//! - [`search`]: the parameters with the least bandwidth for a goal.
//! - [`parse`]: numbers and distributions from text.
//! - `Estimate`, `GateCount` and `Rating`, with the feature `catalog`: all of this for a scheme of `latkex`.
//!
//! Core-SVP counts one call to a sieve and nothing else. It is a conservative scale for comparing
//! schemes, not a NIST category. Both scales leave out primal hybrid, algebraic and combinatorial
//! attacks.
//!
//! ```
//! use latkex_estimate::{Attacker, Decoding, Exchange, Lwe, Model, Noise};
//!
//! // NewHope: n = 1024, q = 12289, noise ψ16, one key bit from every four coefficients.
//! let noise = Noise::binomial(16)?;
//! let attacks = Lwe::new(1024, 12289.0, noise.sigma(), 2048)?.attacks(Model::NewHope)?;
//! assert_eq!(attacks.bits(Attacker::Classical).floor(), 281.0);
//!
//! let failure = Exchange::new(1024, 12289, noise, Decoding::Groups { size: 4 }, 1024)?.failure();
//! assert_eq!(failure.log2().round(), -112.0);
//! # Ok::<(), latkex_estimate::Error>(())
//! ```

mod attack;
mod caveat;
mod core_svp;
mod distribution;
mod error;
mod failure;
pub mod gates;
mod instance;
mod interval;
mod lwe;
mod noise;
pub mod parse;
#[cfg(feature = "catalog")]
mod rating;
pub mod renyi;
pub mod search;
pub mod sizing;

pub use attack::{Attack, Attacker, Attacks, Model, WEAK_BELOW_BLOCK_SIZE};
pub use caveat::Caveat;
pub use distribution::Distribution;
pub use error::Error;
pub use failure::{Decoding, Exchange, Failure};
pub use instance::{Instance, Modulus};
pub use interval::wilson_interval;
pub use lwe::Lwe;
pub use noise::Noise;
#[cfg(feature = "catalog")]
pub use rating::{Estimate, GateCount, GatePart, Part, Rating, entry_to_json};

/// The largest dimension `n` of an [`Lwe`] or an [`Exchange`].
pub const MAX_DIMENSION: u32 = 32_768;
