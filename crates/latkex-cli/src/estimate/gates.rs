//! An estimate in gates, as text or JSON.

use latkex::catalog::Entry;
use latkex_estimate::gates::{Cost, Costs, Method, Search};
use latkex_estimate::{Error, Estimate, Failure, Instance, Model};
use serde_json::{Value, json};

use super::layout::{Fact, heading, search_name, tenths};
use super::options::Scale;
use super::subject::Subject;
use crate::output::{self, joined, or_blank};

pub(super) struct GateCount {
    search: Search,
    /// The weakest first. A classical baseline has none.
    problems: Vec<Problem>,
    key_bits: Option<u32>,
    pub(super) failure: Option<Failure>,
}

impl GateCount {
    pub(super) fn new(subject: &Subject, search: Search) -> Result<Self, Error> {
        let (instances, key_bits, failure) = match subject {
            Subject::Given(given) => (vec![(None, given.instance)], given.key_bits, given.failure),
            Subject::Scheme(entry) => {
                let estimate = Estimate::of(entry, Model::NewHope)?;
                let parts = estimate
                    .parts()
                    .iter()
                    .map(|part| (part.entry(), part.instance()));
                let key_bits = estimate.rating().and_then(|rating| rating.key_bits);
                (parts.collect(), key_bits, estimate.failure())
            }
        };
        let rate = |(entry, instance)| Problem::new(entry, instance, search);
        let mut problems = instances
            .into_iter()
            .map(rate)
            .collect::<Result<Vec<_>, _>>()?;
        problems.sort_by(|a, b| a.bits().total_cmp(&b.bits()));
        Ok(Self {
            search,
            problems,
            key_bits,
            failure,
        })
    }

    pub(super) fn instances(&self) -> Vec<Instance> {
        self.problems
            .iter()
            .map(|problem| problem.instance)
            .collect()
    }

    pub(super) fn json(&self) -> Value {
        let parts: Vec<_> = self.problems.iter().map(Problem::json).collect();
        let mut json =
            json!({ "name": null, "model": "gates", "search": search_name(self.search) });
        for field in [
            "gate_bits",
            "log2_rop",
            "cheapest",
            "attacks",
            "other_search",
        ] {
            json[field] = parts.first().map(|weakest| weakest[field].clone()).into();
        }
        json["key_bits"] = self.key_bits.into();
        json["parts"] = parts.into();
        json
    }

    /// The attacks on each part.
    pub(super) fn tables(&self) -> Vec<String> {
        self.problems.iter().map(Problem::text).collect()
    }

    pub(super) fn facts(&self) -> Vec<Fact> {
        let Some(weakest) = self.problems.first() else {
            return Vec::new();
        };
        let Cost {
            method, log2_rop, ..
        } = weakest.costs.cheapest();
        let mut facts = vec![(
            "Security",
            format!("{} bits in gates, by {method}", tenths(log2_rop)),
        )];
        if let Some(bits) = self.key_bits.filter(|&bits| f64::from(bits) < log2_rop) {
            facts.push((
                "Key",
                format!("that level is capped by a key of {bits} bits: 2^{bits} guesses"),
            ));
        }
        if let (Some(entry), [_, _, ..]) = (weakest.entry, &self.problems[..]) {
            facts.push(("Weakest part", entry.name().into()));
        }
        facts.push(("Scale", Scale::Gates(self.search).to_string()));
        facts
    }
}

struct Problem {
    entry: Option<&'static Entry>,
    instance: Instance,
    costs: Costs,
    /// What the other search finds, if that differs by over a bit on some attack.
    other: Option<(Search, Costs)>,
}

impl Problem {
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

    fn bits(&self) -> f64 {
        self.costs.cheapest().log2_rop
    }

    fn json(&self) -> Value {
        let (cheapest, attacks) = (
            self.costs.cheapest().method.to_string(),
            self.costs.to_json(),
        );
        let other = (self.other.as_ref()).map(
            |(search, costs)| json!({ "search": search_name(*search), "attacks": costs.to_json() }),
        );
        let mut json = self.instance.to_json();
        json["name"] = self.entry.map(Entry::name).into();
        json["gate_bits"] = (self.bits() as u32).into();
        json["log2_rop"] = attacks[&cheapest]["log2_rop"].clone();
        json["cheapest"] = cheapest.into();
        json["attacks"] = attacks;
        json["other_search"] = other.into();
        json
    }

    fn text(&self) -> String {
        let bits = |cost: Option<Cost>| cost.map_or("fails".into(), |cost| tenths(cost.log2_rop));
        let row = |&method: &Method| {
            let cost = self.costs.get(method);
            let mut row = vec![method.to_string(), bits(cost)];
            row.extend(
                self.other
                    .as_ref()
                    .map(|(_, other)| bits(other.get(method))),
            );
            row.push(or_blank(cost.map(|cost| cost.beta)));
            row.push(or_blank(cost.map(|cost| cost.d)));
            row.push(or_blank(cost.map(settings)));
            row
        };
        let other =
            (self.other.as_ref()).map(|(search, _)| format!(">by {} search", search_name(*search)));
        let mut headings = vec!["attack", ">log2 gates"];
        headings.extend(other.as_deref());
        headings.extend([">beta", ">d", "settings"]);
        let table = output::table(&headings, Method::ALL.iter().map(row));
        format!("{}\n\n{table}\n", heading(self.entry, &self.instance))
    }
}

fn settings(cost: Cost) -> String {
    let named = [
        ("eta", cost.eta),
        ("m", cost.m),
        ("zeta", cost.zeta),
        ("t", cost.t),
        ("p", cost.p),
    ];
    joined(
        named
            .iter()
            .filter_map(|(name, value)| Some(format!("{name} = {}", (*value)?))),
        ", ",
    )
}
