//! A scheme's rating, with the parts that it comes from.

use latkex::catalog::Entry;

use super::level::Rating;
use super::parameters::{lattice_parts, shortest_key};
use super::part::Part;
use crate::attack::{Attacker, Model};
use crate::error::Error;
use crate::failure::Failure;

/// All that `latkex estimate` knows of a scheme.
///
/// ```
/// use latkex::catalog;
/// use latkex_estimate::{Attacker, Estimate, Model};
///
/// let entry = catalog::find(catalog::standard(), "frodokem-976-aes")?;
/// let estimate = Estimate::of(entry, Model::NewHope)?;
/// let rating = estimate.rating().ok_or("a classical scheme has no rating")?;
/// assert_eq!((rating.lattice_bits(Attacker::Classical), rating.key_bits), (205, Some(192)));
/// assert_eq!(estimate.to_json()["primal"]["b"], 706);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Estimate {
    entry: Option<&'static Entry>,
    model: Model,
    parts: Vec<Part>,
    rating: Option<Rating>,
}

impl Estimate {
    /// Rates a scheme. A hybrid or an authenticated exchange takes its weakest lattice part.
    pub fn of(entry: &'static Entry, model: Model) -> Result<Self, Error> {
        let mut parts: Vec<Part> = Vec::new();
        for (part, parameters) in lattice_parts(entry) {
            let known = parts
                .iter()
                .find(|known| known.entry() == Some(part))
                .cloned();
            parts.push(known.map_or_else(|| Part::of(part, parameters, model), Ok)?);
        }
        let rating = Rating::of_parts(parts.iter(), shortest_key(entry));
        let name = |part: &Part| part.entry().map(Entry::name);
        parts.sort_by(|a, b| a.by_level(b).then(name(a).cmp(&name(b))));
        parts.dedup_by_key(|part| part.entry());
        Ok(Self {
            entry: Some(entry),
            model,
            parts,
            rating,
        })
    }

    /// Rates a scheme that is not in the catalog, and whose raw key has `key_bits`.
    pub fn of_part(part: Part, key_bits: Option<u32>) -> Self {
        Self {
            entry: None,
            model: part.model,
            rating: Rating::of_parts([&part].into_iter(), key_bits),
            parts: vec![part],
        }
    }

    /// The scheme, unless the estimate was made from a bare [`Part`].
    pub fn entry(&self) -> Option<&'static Entry> {
        self.entry
    }

    /// The convention that its costs are in.
    pub fn model(&self) -> Model {
        self.model
    }

    /// Its lattice problems, the weakest first. A classical baseline has none.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// `None` for a classical baseline.
    pub fn rating(&self) -> Option<Rating> {
        self.rating
    }

    /// The failure rate of a whole run, if that is known.
    pub fn failure(&self) -> Option<Failure> {
        let is_known = self.parts.iter().all(|part| part.failure().is_some());
        Some(self.rating.filter(|_| is_known)?.failure)
    }

    /// The lattice level after Frodo's reduction, if any part [has one](Part::post_reduction).
    pub fn post_reduction_bits(&self, attacker: Attacker) -> Option<u32> {
        let reduced = |part: &Part| part.post_reduction(part.attacks().bits(attacker));
        let least_reduced = self.parts.iter().filter_map(reduced).reduce(f64::min)?;
        Some((least_reduced as u32).min(self.rating?.lattice_bits(attacker)))
    }
}
