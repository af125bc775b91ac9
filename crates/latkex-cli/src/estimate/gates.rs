//! An estimate in gates, as text.

use latkex_estimate::gates::{Cost, Method, Search};
use latkex_estimate::{Error, GateCount, GatePart};

use super::layout::{Fact, heading, tenths};
use super::options::Scale;
use super::subject::Subject;
use crate::output::{self, joined, or_blank};

pub(super) fn count(subject: &Subject, search: Search) -> Result<GateCount, Error> {
    let given = match subject {
        Subject::Scheme(entry) => return GateCount::of(entry, search),
        Subject::Given(given) => given,
    };
    let mut count = GateCount::of_instance(given.instance, search)?;
    (count.key_bits, count.failure) = (given.key_bits, given.failure);
    Ok(count)
}

/// The attacks on each part.
pub(super) fn tables(count: &GateCount) -> Vec<String> {
    count.parts.iter().map(part_text).collect()
}

pub(super) fn facts(count: &GateCount) -> Vec<Fact> {
    let Some(weakest) = count.parts.first() else {
        return Vec::new();
    };
    let Cost {
        method, log2_rop, ..
    } = weakest.costs.cheapest();
    let mut facts = vec![(
        "Security",
        format!("{} bits in gates, by {method}", tenths(log2_rop)),
    )];
    if let Some(bits) = count.key_bits.filter(|&bits| f64::from(bits) < log2_rop) {
        facts.push((
            "Key",
            format!("that level is capped by a key of {bits} bits: 2^{bits} guesses"),
        ));
    }
    if let (Some(entry), [_, _, ..]) = (weakest.entry, &count.parts[..]) {
        facts.push(("Weakest part", entry.name().into()));
    }
    facts.push(("Scale", Scale::Gates(count.search).to_string()));
    facts
}

fn part_text(part: &GatePart) -> String {
    let bits = |cost: Option<Cost>| cost.map_or("fails".into(), |cost| tenths(cost.log2_rop));
    let row = |&method: &Method| {
        let cost = part.costs.get(method);
        let mut row = vec![method.to_string(), bits(cost)];
        row.extend(
            part.other
                .as_ref()
                .map(|(_, other)| bits(other.get(method))),
        );
        row.push(or_blank(cost.map(|cost| cost.beta)));
        row.push(or_blank(cost.map(|cost| cost.d)));
        row.push(or_blank(cost.map(settings)));
        row
    };
    let other = (part.other.as_ref()).map(|(search, _)| format!(">by {} search", search.name()));
    let mut headings = vec!["attack", ">log2 gates"];
    headings.extend(other.as_deref());
    headings.extend([">beta", ">d", "settings"]);
    let table = output::table(&headings, Method::ALL.iter().map(row));
    format!("{}\n\n{table}\n", heading(part.entry, &part.instance))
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
