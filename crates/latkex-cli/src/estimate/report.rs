//! An estimate as text or JSON.

use anyhow::Result;
use latkex::catalog::{Entry, Kind};
use latkex_estimate::renyi::Divergence;
use latkex_estimate::{
    Attack, Attacker, Attacks, Error, Failure, Lwe, Model, Noise, WEAK_BELOW_BLOCK_SIZE,
};
use serde_json::{Value, json};

use super::simulate::Simulation;
use super::values::Whole;
use crate::output;
use crate::security::{Chance, Security, log2_failure};

pub(super) struct Report {
    model: Model,
    entry: Option<&'static Entry>,
    /// The weakest first. A classical baseline has none.
    problems: Vec<Problem>,
    security: Option<Security>,
    failure: Option<Failure>,
    simulation: Option<Simulation>,
}

impl Report {
    pub(super) fn of_parameters(model: Model, problem: Problem) -> Self {
        let failure = problem.failure;
        let security = Security::new(
            problem.attacks,
            failure.unwrap_or(Failure::AtMost(0.0)),
            None,
        );
        Self {
            model,
            entry: None,
            problems: vec![problem],
            security: Some(security),
            failure,
            simulation: None,
        }
    }

    pub(super) fn of_scheme(
        model: Model,
        entry: &'static Entry,
        security: Option<Security>,
        mut problems: Vec<Problem>,
        simulation: Option<Simulation>,
    ) -> Self {
        let level = |problem: &Problem| problem.attacks.bits(Attacker::Classical);
        problems.sort_by(|a, b| level(a).total_cmp(&level(b)));
        let failure = security.map(|security| security.failure);
        Self {
            model,
            entry: Some(entry),
            problems,
            security,
            failure,
            simulation,
        }
    }

    pub(super) fn print(&self, json: bool) -> Result<()> {
        if json {
            return output::json(&self.json());
        }
        for problem in &self.problems {
            output::line(problem.text())?;
        }
        output::line(facts(self.summary()))
    }
}

/// One lattice problem, and the exchange built on it.
pub(super) struct Problem {
    entry: Option<&'static Entry>,
    lwe: Lwe,
    q: Whole,
    noise: Noise,
    attacks: Attacks,
    failure: Option<Failure>,
    /// For post-reduction levels: the table's divergence, and how many draws it counts for.
    reduction: Option<(Divergence, u32)>,
}

impl Problem {
    pub(super) fn new(
        entry: Option<&'static Entry>,
        lwe: Lwe,
        q: Whole,
        noise: Noise,
        attacks: Attacks,
        failure: Option<Failure>,
    ) -> Self {
        Self {
            entry,
            lwe,
            q,
            noise,
            attacks,
            failure,
            reduction: None,
        }
    }

    /// For an exchange of matrices that agrees on `entries` values.
    pub(super) fn add_post_reduction(&mut self, entries: u32) -> Result<(), Error> {
        // Frodo counts n·(n̄ + m̄) + n̄·m̄ draws, and the two sides are as equal as they can be.
        let sides = (2.0 * f64::from(entries).sqrt()).ceil() as u32;
        let divergence = Divergence::new(&self.noise, self.lwe.sigma())?;
        self.reduction = Some((divergence, self.lwe.n() * sides + entries));
        Ok(())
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
    let mut json = json!({ "m": attack.samples(), "b": attack.block_size() });
    for (name, attacker) in ATTACKERS {
        json[name] = json!(attack.bits(attacker) as u32);
    }
    json
}

pub(super) fn model_name(model: Model) -> &'static str {
    if model == Model::Frodo {
        "frodo"
    } else {
        "newhope"
    }
}

const ATTACKERS: [(&str, Attacker); 3] = [
    ("classical", Attacker::Classical),
    ("quantum", Attacker::Quantum),
    ("plausible", Attacker::Plausible),
];

/// Above this, a failure probability is also given as "once in so many".
const LOG2_NOTICEABLE: f64 = -30.0;

impl Report {
    fn json(&self) -> Value {
        let (weakest, security) = (self.problems.first(), self.security);
        let simulation = self.simulation.as_ref().map(|simulation| {
            json!({
                "runs": simulation.runs,
                "failures": simulation.failures,
                "rate": simulation.rate(),
                "interval": [simulation.interval.start(), simulation.interval.end()],
                "computed_rate": self.failure.map(|failure| failure.log2().exp2()),
                "seed": simulation.seed,
            })
        });
        json!({
            "name": self.entry.map(Entry::name),
            "model": model_name(self.model),
            "primal": weakest.map(|problem| problem.attack_json(problem.attacks.primal())),
            "dual": weakest.map(|problem| problem.attack_json(problem.attacks.dual())),
            "log2_failure": self.failure.and_then(log2_failure),
            "failure_kind": self.failure.map(failure_kind),
            "classical_bits": security.map(|security| security.classical_bits()),
            "quantum_bits": security.map(|security| security.quantum_bits()),
            "capping_key_bits": security.and_then(|security| security.capping_key_bits()),
            "weak": security.map(|security| security.is_weak()),
            "nist_category": self.entry.and_then(Entry::nist_category),
            "warning": self.entry.and_then(Entry::warning),
            "parts": self.problems.iter().map(Problem::json).collect::<Vec<_>>(),
            "simulation": simulation,
        })
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let mut facts = Vec::new();
        match self.security {
            Some(security) => facts.extend(self.security_facts(security)),
            None => facts.push(("Security", "no lattice problem to rate".into())),
        }
        if let Some(category) = self.entry.and_then(Entry::nist_category) {
            facts.push(("NIST category", category.to_string()));
        }
        match self.failure {
            Some(failure) => facts.push(("Failure", failure_text(failure))),
            None if self.entry.is_none() => facts.push(("Failure", "needs --decoding".into())),
            None => {}
        }
        if let Some(simulation) = &self.simulation {
            facts.extend(self.simulation_facts(simulation));
        }
        facts.extend(
            self.entry
                .and_then(Entry::warning)
                .map(|text| ("Warning", text.into())),
        );
        facts
    }

    fn security_facts(&self, security: Security) -> Vec<(&'static str, String)> {
        let (classical, quantum) = (security.classical_bits(), security.quantum_bits());
        let mut level = format!("{classical} bits classical, {quantum} quantum");
        if let Some(bits) = security.capping_key_bits() {
            level += &format!(", capped by a key of {bits} bits");
        }
        let mut facts = vec![("Security", level)];
        if let [
            Problem {
                entry: Some(weakest),
                ..
            },
            _,
            ..,
        ] = self.problems[..]
        {
            facts.push(("Weakest part", weakest.name().into()));
        }
        if security.is_weak() {
            let why = "which is below the model's range; the real cost may be lower";
            facts.push((
                "Weak",
                format!("block size under {WEAK_BELOW_BLOCK_SIZE}, {why}"),
            ));
        }
        let model = model_name(self.model);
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
        if let Some(computed) = self.failure.map(|failure| failure.log2().exp2()) {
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

impl Problem {
    fn post_reduction(&self, attack: Attack, attacker: Attacker) -> Option<u32> {
        let (divergence, draws) = self.reduction.as_ref()?;
        Some(divergence.post_reduction(attack.bits(attacker), *draws) as u32)
    }

    fn attack_json(&self, attack: Attack) -> Value {
        let mut json = attack_json(attack);
        for (name, attacker) in ATTACKERS {
            if let Some(bits) = self.post_reduction(attack, attacker) {
                json["post_reduction"][name] = json!(bits);
            }
        }
        json
    }

    fn json(&self) -> Value {
        json!({
            "name": self.entry.map(Entry::name),
            "n": self.lwe.n(),
            "q": self.q.exact.and_then(|q| u64::try_from(q).ok()),
            "log2_q": self.q.size.log2(),
            "sigma": self.lwe.sigma(),
            "samples": self.lwe.samples(),
            "primal": self.attack_json(self.attacks.primal()),
            "dual": self.attack_json(self.attacks.dual()),
            "log2_failure": self.failure.and_then(log2_failure),
        })
    }

    fn text(&self) -> String {
        let (n, q, sigma, samples) = (self.lwe.n(), &self.q, self.lwe.sigma(), self.lwe.samples());
        let mut text = self
            .entry
            .map_or_else(String::new, |entry| format!("{}: ", entry.name()));
        text += &format!("n = {n}, q = {q}, sigma = {sigma:.3}, {samples} samples");
        if self
            .entry
            .is_some_and(|entry| entry.kind() == Kind::Signature)
        {
            text += " (key recovery only, not forgery)";
        }

        let mut rows = Vec::new();
        for (name, attack) in [
            ("primal", self.attacks.primal()),
            ("dual", self.attacks.dual()),
        ] {
            let settings = [attack.samples(), attack.block_size()];
            let bits = ATTACKERS.map(|(_, attacker)| attack.bits(attacker) as u32);
            let cells = settings.iter().chain(&bits).map(u32::to_string);
            rows.push([name.to_owned()].into_iter().chain(cells).collect());
            if self.reduction.is_some() {
                let bits = ATTACKERS
                    .iter()
                    .filter_map(|&(_, who)| self.post_reduction(attack, who));
                let label = ["  post-reduction", "", ""].map(String::from);
                rows.push(
                    label
                        .into_iter()
                        .chain(bits.map(|bits| bits.to_string()))
                        .collect(),
                );
            }
        }
        let headings = ["attack", ">m", ">b", ">classical", ">quantum", ">plausible"];
        format!("{text}\n\n{}\n", output::table(&headings, rows))
    }
}

fn failure_kind(failure: Failure) -> &'static str {
    match failure {
        Failure::Never => "never",
        Failure::About(_) => "computed",
        _ => "upper bound",
    }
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
