//! A core-SVP estimate as text or JSON.

use anyhow::Result;
use latkex::catalog::{Entry, Kind};
use latkex_estimate::{
    Attack, Attacker, Estimate, Failure, Model, Part, Rating, WEAK_BELOW_BLOCK_SIZE,
};
use serde_json::{Value, json};

use super::simulate::Simulation;
use crate::output;
use crate::security::Chance;

pub(super) struct Report {
    pub(super) estimate: Estimate,
    pub(super) simulation: Option<Simulation>,
}

impl Report {
    pub(super) fn print(&self, json: bool) -> Result<()> {
        if json {
            return output::json(&self.json());
        }
        for part in self.estimate.parts() {
            output::line(part_text(part))?;
        }
        output::line(facts(self.summary()))
    }
}

/// Labelled lines, with the values aligned.
pub(super) fn facts(facts: Vec<(&str, String)>) -> String {
    let width = facts
        .iter()
        .map(|(label, _)| label.len())
        .max()
        .unwrap_or(0);
    let lines = facts
        .iter()
        .map(|(label, value)| format!("{label:width$}  {value}"));
    lines.collect::<Vec<_>>().join("\n")
}

pub(super) fn attack_json(attack: Attack) -> Value {
    attack.to_json()
}

pub(super) fn model_name(model: Model) -> &'static str {
    if model == Model::Frodo {
        "frodo"
    } else {
        "newhope"
    }
}

const ATTACKERS: [Attacker; 3] = [Attacker::Classical, Attacker::Quantum, Attacker::Plausible];

/// Above this, a failure probability is also given as "once in so many".
const LOG2_NOTICEABLE: f64 = -30.0;

impl Report {
    fn json(&self) -> Value {
        let simulation = self.simulation.as_ref().map(|simulation| {
            json!({
                "runs": simulation.runs,
                "failures": simulation.failures,
                "rate": simulation.rate(),
                "interval": [simulation.interval.start(), simulation.interval.end()],
                "computed_rate": self.estimate.failure().map(|failure| failure.log2().exp2()),
                "seed": simulation.seed,
            })
        });
        let mut json = self.estimate.to_json();
        json["simulation"] = simulation.into();
        json
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let mut facts = Vec::new();
        match self.estimate.rating() {
            Some(security) => facts.extend(self.security_facts(security)),
            None => facts.push(("Security", "no lattice problem to rate".into())),
        }
        if let Some(category) = self.estimate.entry().and_then(Entry::nist_category) {
            facts.push(("NIST category", category.to_string()));
        }
        match self.estimate.failure() {
            Some(failure) => facts.push(("Failure", failure_text(failure))),
            None if self.estimate.entry().is_none() => {
                facts.push(("Failure", "needs --decoding".into()))
            }
            None => {}
        }
        if let Some(simulation) = &self.simulation {
            facts.extend(self.simulation_facts(simulation));
        }
        facts.extend(
            self.estimate
                .entry()
                .and_then(Entry::warning)
                .map(|text| ("Warning", text.into())),
        );
        facts
    }

    fn security_facts(&self, security: Rating) -> Vec<(&'static str, String)> {
        let (classical, quantum) = (security.classical_bits(), security.quantum_bits());
        let mut level = format!("{classical} bits classical, {quantum} quantum");
        if let Some(bits) = security.capping_key_bits() {
            level += &format!(", capped by a key of {bits} bits");
        }
        let mut facts = vec![("Security", level)];
        if let [weakest, _, ..] = self.estimate.parts() {
            facts.extend(
                weakest
                    .entry()
                    .map(|entry| ("Weakest part", entry.name().into())),
            );
        }
        if security.is_weak() {
            let why = "which is below the model's range; the real cost may be lower";
            facts.push((
                "Weak",
                format!("block size under {WEAK_BELOW_BLOCK_SIZE}, {why}"),
            ));
        }
        let model = model_name(self.estimate.model());
        let caveat = "conservative, and not NIST's categories";
        facts.push(("Scale", format!("core-SVP ({model} model): {caveat}")));
        facts
    }

    fn simulation_facts(&self, simulation: &Simulation) -> Vec<(&'static str, String)> {
        let Simulation {
            runs,
            failures,
            interval,
            seed,
        } = simulation;
        let (rate, low, high) = (simulation.rate(), interval.start(), interval.end());
        let mut facts = vec![
            (
                "Simulated",
                format!("{failures} of {runs} runs failed (seed {seed})"),
            ),
            (
                "Observed rate",
                format!("{rate:.2e}; 95% interval {low:.2e} to {high:.2e}"),
            ),
        ];
        if let Some(computed) = self.estimate.failure().map(|failure| failure.log2().exp2()) {
            let verdict = if interval.contains(&computed) {
                "inside the interval"
            } else {
                "outside the interval (by chance alone, one simulation in 20 misses)"
            };
            facts.push(("Computed rate", format!("{computed:.2e}, {verdict}")));
        }
        facts
    }
}

fn part_text(part: &Part) -> String {
    let instance = part.instance();
    let (n, q, sigma) = (instance.n(), instance.q(), instance.error_sigma());
    let samples = instance
        .samples()
        .map_or("unlimited".into(), |m| m.to_string());
    let mut text = (part.entry()).map_or_else(String::new, |entry| format!("{}: ", entry.name()));
    text += &format!("n = {n}, q = {q}, sigma = {sigma:.3}, {samples} samples");
    if part
        .entry()
        .is_some_and(|entry| entry.kind() == Kind::Signature)
    {
        text += " (key recovery only, not forgery)";
    }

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

fn failure_text(failure: Failure) -> String {
    match failure {
        Failure::Never => "never: even the worst noise is tolerated".into(),
        Failure::About(log2) if log2 > LOG2_NOTICEABLE => {
            let runs = (-log2).exp2();
            let third_digit = 10f64.powf(runs.log10().floor() - 2.0);
            let rounded = (runs / third_digit).round() * third_digit;
            let decimals = usize::from(runs < 10.0);
            format!("{}, or once in {rounded:.decimals$}", Chance(failure))
        }
        _ if failure.log2() >= 0.0 => {
            format!("{}: the parties will often disagree", Chance(failure))
        }
        _ => Chance(failure).to_string(),
    }
}
