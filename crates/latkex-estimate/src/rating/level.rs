//! A scheme's level in a few numbers.

use latkex::catalog::Entry;
use rayon::prelude::*;

use super::parameters::{lattice_parts, shortest_key};
use super::part::{Part, gate_bits};
use crate::attack::{Attacker, Attacks, Model};
use crate::error::Error;
use crate::failure::Failure;
use crate::instance::Instance;

/// What a scheme costs to break, and how often it fails.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// On the lattice problem of its weakest part.
    pub attacks: Attacks,
    /// Summed over its parts.
    pub failure: Failure,
    /// The length of the shortest raw key in it, if it agrees on one.
    pub key_bits: Option<u32>,
    /// log₂ of the [gates](crate::gates) of the cheapest attack on any part, by the wide search.
    /// Every lattice scheme in the catalog has one.
    pub gate_bits: Option<u32>,
}

impl Rating {
    /// The rating of a scheme that is not in the catalog.
    pub fn new(attacks: Attacks, failure: Failure, key_bits: Option<u32>) -> Self {
        Self {
            attacks,
            failure,
            key_bits,
            gate_bits: None,
        }
    }

    /// Adds the gate count of its lattice problem, which takes some milliseconds.
    pub fn with_gates(self, instance: &Instance) -> Self {
        Self {
            gate_bits: gate_bits(instance),
            ..self
        }
    }

    /// One for each entry in [`Model::NewHope`], in order; `None` for a classical baseline.
    ///
    /// Entries that share a parameter set share the work, which runs on all cores.
    pub fn of_all(entries: &[&'static Entry]) -> Result<Vec<Option<Self>>, Error> {
        let mut distinct = Vec::new();
        let mut place = |part: (_, _)| {
            let known = distinct
                .iter()
                .position(|&(_, parameters)| parameters == part.1);
            known.unwrap_or_else(|| {
                distinct.push(part);
                distinct.len() - 1
            })
        };
        let places: Vec<Vec<usize>> = (entries.iter())
            .map(|entry| lattice_parts(entry).into_iter().map(&mut place).collect())
            .collect();
        let parts: Vec<Part> = (distinct.into_par_iter())
            .map(|(entry, parameters)| Part::of(entry, parameters, Model::NewHope))
            .collect::<Result<_, _>>()?;
        let rate = |(entry, places): (&&Entry, Vec<usize>)| {
            Self::of_parts(
                places.iter().map(|&place| &parts[place]),
                shortest_key(entry),
            )
        };
        Ok(entries.iter().zip(places).map(rate).collect())
    }

    /// The level of the lattice problem alone, whatever the length of the key.
    pub fn lattice_bits(&self, attacker: Attacker) -> u32 {
        self.attacks.bits(attacker) as u32
    }

    /// The level against a classical attacker, capped by the length of a key under 256 bits.
    pub fn classical_bits(&self) -> u32 {
        self.capped_bits(Attacker::Classical)
    }

    /// The level against a quantum attacker, capped by half the length of a key under 256 bits.
    pub fn quantum_bits(&self) -> u32 {
        self.capped_bits(Attacker::Quantum)
    }

    /// The length of the key, if guessing it is cheaper than the lattice problem for some attacker.
    pub fn capping_key_bits(&self) -> Option<u32> {
        let caps = |attacker| self.capped_bits(attacker) < self.lattice_bits(attacker);
        (self.key_bits).filter(|_| caps(Attacker::Classical) || caps(Attacker::Quantum))
    }

    /// Whether the block size is below the model's range, so that the level may be overstated.
    pub fn is_weak(&self) -> bool {
        self.attacks.is_weak()
    }

    /// `parts` has each part once for each use, since each use can fail.
    pub(super) fn of_parts<'a>(
        parts: impl Iterator<Item = &'a Part> + Clone,
        key_bits: Option<u32>,
    ) -> Option<Self> {
        let weakest = parts.clone().min_by(|a, b| a.by_level(b))?;
        let gate_bits = parts.clone().filter_map(|part| part.gate_bits).min();
        // A failure rate that is not known may be anything up to 1.
        let failures = parts.map(|part| part.failure().unwrap_or(Failure::AtMost(0.0)));
        let failure = failures.fold(Failure::Never, Failure::or);
        Some(Self {
            attacks: weakest.attacks(),
            failure,
            key_bits,
            gate_bits,
        })
    }

    fn capped_bits(&self, attacker: Attacker) -> u32 {
        // Grover's search takes the square root of the number of keys.
        let halvings = u32::from(attacker != Attacker::Classical);
        let short_key = self.key_bits.filter(|&bits| bits < FULL_KEY_BITS);
        let cap = short_key.map_or(u32::MAX, |bits| bits >> halvings);
        self.lattice_bits(attacker).min(cap)
    }
}

/// A key this long is taken to be no target. By convention it is not set against Grover's search.
const FULL_KEY_BITS: u32 = 256;
