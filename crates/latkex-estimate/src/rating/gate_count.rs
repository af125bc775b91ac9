//! A scheme's cost in gates, with the parts that it comes from.

use latkex::catalog::Entry;

use super::estimate::Estimate;
use crate::attack::Model;
use crate::error::Error;
use crate::failure::Failure;
use crate::gates::{Costs, Method, Search};
use crate::instance::Instance;

/// All that `latkex estimate --model gates` knows of a scheme.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GateCount {
    /// The scheme, unless a bare instance was rated.
    pub entry: Option<&'static Entry>,
    /// How each attack's settings were chosen.
    pub search: Search,
    /// Its lattice problems, the weakest first. A classical baseline has none.
    pub parts: Vec<GatePart>,
    /// The bits of its shortest raw key, if that is known.
    pub key_bits: Option<u32>,
    /// The failure rate of a whole run, if that is known.
    pub failure: Option<Failure>,
}

impl GateCount {
    /// Rates a scheme. A hybrid or an authenticated exchange takes its weakest lattice part.
    pub fn of(entry: &'static Entry, search: Search) -> Result<Self, Error> {
        let estimate = Estimate::of(entry, Model::NewHope)?;
        let mut parts = (estimate.parts().iter())
            .map(|part| GatePart::new(part.entry(), part.instance(), search))
            .collect::<Result<Vec<_>, _>>()?;
        parts.sort_by(|a, b| a.bits().total_cmp(&b.bits()));
        Ok(Self {
            entry: Some(entry),
            search,
            parts,
            key_bits: estimate.rating().and_then(|rating| rating.key_bits),
            failure: estimate.failure(),
        })
    }

    /// Rates a problem that is not in the catalog. Set `key_bits` and `failure` if you know them.
    pub fn of_instance(instance: Instance, search: Search) -> Result<Self, Error> {
        Ok(Self {
            entry: None,
            search,
            parts: vec![GatePart::new(None, instance, search)?],
            key_bits: None,
            failure: None,
        })
    }
}

/// One lattice problem with its attacks in gates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GatePart {
    /// The scheme whose problem it is.
    pub entry: Option<&'static Entry>,
    /// The problem.
    pub instance: Instance,
    /// Its attacks.
    pub costs: Costs,
    /// What the other search finds, if that differs by over a bit on some attack.
    pub other: Option<(Search, Costs)>,
}

impl GatePart {
    fn new(
        entry: Option<&'static Entry>,
        instance: Instance,
        search: Search,
    ) -> Result<Self, Error> {
        let costs = instance.gates(search)?;
        let other_search = if search == Search::Wide {
            Search::Reference
        } else {
            Search::Wide
        };
        let differs = |other: &Costs| {
            Method::ALL
                .iter()
                .any(|&method| match (costs.get(method), other.get(method)) {
                    (Some(ours), Some(theirs)) => (ours.log2_rop - theirs.log2_rop).abs() > 1.0,
                    (ours, theirs) => ours.is_some() != theirs.is_some(),
                })
        };
        let other = instance.gates(other_search).ok().filter(differs);
        Ok(Self {
            entry,
            instance,
            costs,
            other: other.map(|costs| (other_search, costs)),
        })
    }

    pub(super) fn bits(&self) -> f64 {
        self.costs.cheapest().log2_rop
    }
}
