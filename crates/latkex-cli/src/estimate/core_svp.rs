//! A core-SVP estimate as text.

use latkex_estimate::{Attacker, Error, Estimate, Model, Part, Rating, WEAK_BELOW_BLOCK_SIZE};

use super::layout::{Fact, heading};
use super::options::Scale;
use super::subject::Subject;
use crate::output;

pub(super) fn estimate(subject: &Subject, model: Model) -> Result<Estimate, Error> {
    let given = match subject {
        Subject::Scheme(entry) => return Estimate::of(entry, model),
        Subject::Given(given) => given,
    };
    let mut part = Part::new(given.instance, model)?;
    if let Some(failure) = given.failure {
        part = part.with_failure(failure);
    }
    if let (Some((table, draws)), Model::Frodo) = (&given.table, model) {
        part = part.with_table(table, *draws)?;
    }
    Ok(Estimate::of_part(part, given.key_bits))
}

/// The attacks on each part.
pub(super) fn tables(estimate: &Estimate) -> Vec<String> {
    estimate.parts().iter().map(part_text).collect()
}

pub(super) fn facts(estimate: &Estimate) -> Vec<Fact> {
    let Some(rating) = estimate.rating() else {
        return Vec::new();
    };
    let mut facts = levels(estimate, rating);
    if let [weakest, _, ..] = estimate.parts() {
        facts.extend(
            weakest
                .entry()
                .map(|entry| ("Weakest part", entry.name().into())),
        );
    }
    if rating.is_weak() {
        let why = "which is below the model's range; the real cost may be lower";
        facts.push((
            "Weak",
            format!("block size under {WEAK_BELOW_BLOCK_SIZE}, {why}"),
        ));
    }
    facts.push(("Scale", Scale::CoreSvp(estimate.model()).to_string()));
    if let Some(bits) = rating.gate_bits {
        facts.push((
            "Gates",
            format!("{bits} bits; --model gates shows the attacks"),
        ));
    }
    facts
}

fn levels(estimate: &Estimate, rating: Rating) -> Vec<Fact> {
    let pair =
        |[classical, quantum]: [u32; 2]| format!("{classical} bits classical, {quantum} quantum");
    let attackers = [Attacker::Classical, Attacker::Quantum];
    let lattice = pair(attackers.map(|attacker| rating.lattice_bits(attacker)));
    let mut facts = match attackers.map(|attacker| estimate.post_reduction_bits(attacker)) {
        [Some(classical), Some(quantum)] => vec![
            (
                "Security",
                format!("{}, after the reduction", pair([classical, quantum])),
            ),
            ("Before it", format!("{lattice}, with true Gaussian noise")),
        ],
        _ => vec![("Security", lattice)],
    };
    if let Some(bits) = rating.capping_key_bits() {
        let guessing = format!("2^{bits} guesses, or 2^{} Grover steps in a row", bits / 2);
        facts.push((
            "Key",
            format!("that level is capped by a key of {bits} bits: {guessing}"),
        ));
    }
    facts
}

const ATTACKERS: [Attacker; 3] = [Attacker::Classical, Attacker::Quantum, Attacker::Plausible];

fn part_text(part: &Part) -> String {
    let text = heading(part.entry(), &part.instance());
    let mut rows = Vec::new();
    for (name, attack) in [
        ("primal", part.attacks().primal()),
        ("dual", part.attacks().dual()),
    ] {
        let bits = ATTACKERS.map(|attacker| attack.bits(attacker));
        let whole = |bits: f64| (bits as u32).to_string();
        let settings = [
            name.into(),
            attack.samples().to_string(),
            attack.block_size().to_string(),
        ];
        rows.push([settings, bits.map(whole)].concat());
        let reduced: Option<Vec<_>> = bits
            .iter()
            .map(|&bits| part.post_reduction(bits).map(whole))
            .collect();
        let label = ["  post-reduction", "", ""].map(String::from);
        rows.extend(reduced.map(|reduced| [label.into(), reduced].concat()));
    }
    let headings = ["attack", ">m", ">b", ">classical", ">quantum", ">plausible"];
    format!("{text}\n\n{}\n", output::table(&headings, rows))
}
