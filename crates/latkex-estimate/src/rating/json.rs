//! Estimates as plain data. Scripts rely on the fields' names.

use latkex::catalog::Entry;
use serde_json::{Value, json};

use super::estimate::Estimate;
use super::part::Part;
use crate::attack::{ATTACKERS, Attack, Attacker, Model};
use crate::failure::Failure;
use crate::gates::{Cost, Costs, Method};
use crate::instance::Instance;

impl Estimate {
    /// The object that `latkex estimate --json` prints, without what only the program can add.
    pub fn to_json(&self) -> Value {
        let (entry, rating, weakest) = (self.entry(), self.rating(), self.parts().first());
        json!({
            "name": entry.map(Entry::name),
            "model": if self.model() == Model::Frodo { "frodo" } else { "newhope" },
            "primal": weakest.map(|part| attack(part, part.attacks().primal())),
            "dual": weakest.map(|part| attack(part, part.attacks().dual())),
            "log2_failure": self.failure().and_then(log2_failure),
            "failure_kind": self.failure().map(failure_kind),
            "classical_bits": rating.map(|rating| rating.classical_bits()),
            "quantum_bits": rating.map(|rating| rating.quantum_bits()),
            "capping_key_bits": rating.and_then(|rating| rating.capping_key_bits()),
            "lattice_classical_bits": rating.map(|rating| rating.lattice_bits(Attacker::Classical)),
            "lattice_quantum_bits": rating.map(|rating| rating.lattice_bits(Attacker::Quantum)),
            "key_bits": rating.and_then(|rating| rating.key_bits),
            "gate_bits": rating.and_then(|rating| rating.gate_bits),
            "post_reduction": levels(|attacker| self.post_reduction_bits(attacker)),
            "weak": rating.map(|rating| rating.is_weak()),
            "broken": entry.map(Entry::is_broken),
            "nist_category": entry.and_then(Entry::nist_category),
            "warning": entry.and_then(Entry::warning),
            "parts": self.parts().iter().map(part).collect::<Value>(),
        })
    }
}

impl Instance {
    /// Its numbers, under the names that each of an estimate's `parts` has.
    pub fn to_json(&self) -> Value {
        json!({
            "n": self.n(),
            "q": self.q().exact().and_then(|q| u64::try_from(q).ok()),
            "log2_q": self.q().log2(),
            "sigma": self.error_sigma(),
            "secret_sigma": self.secret_sigma(),
            "samples": self.samples(),
        })
    }
}

impl Costs {
    /// Each attack under its name, with `null` for one that does not work.
    pub fn to_json(&self) -> Value {
        let named = |&method: &Method| (method.to_string(), self.get(method).map(cost));
        Method::ALL.iter().map(named).collect()
    }
}

fn cost(cost: Cost) -> Value {
    let log2_rop = (cost.log2_rop * 1e4).round() / 1e4;
    let mut json = json!({ "log2_rop": log2_rop, "beta": cost.beta, "d": cost.d });
    for (name, setting) in [
        ("eta", cost.eta),
        ("m", cost.m),
        ("zeta", cost.zeta),
        ("t", cost.t),
        ("p", cost.p),
    ] {
        if let Some(setting) = setting {
            json[name] = setting.into();
        }
    }
    json
}

fn part(part: &Part) -> Value {
    let mut json = part.instance().to_json();
    json["name"] = part.entry().map(Entry::name).into();
    json["primal"] = attack(part, part.attacks().primal());
    json["dual"] = attack(part, part.attacks().dual());
    json["log2_failure"] = part.failure().and_then(log2_failure).into();
    json
}

impl Attack {
    /// `{m, b, classical, quantum, plausible}`, with the bits rounded down.
    pub fn to_json(&self) -> Value {
        let mut json = json!({ "m": self.samples(), "b": self.block_size() });
        for (name, attacker) in ATTACKER_NAMES.into_iter().zip(ATTACKERS) {
            json[name] = (self.bits(attacker) as u32).into();
        }
        json
    }
}

fn attack(part: &Part, attack: Attack) -> Value {
    let mut json = attack.to_json();
    let reduced = |attacker| Some(part.post_reduction(attack.bits(attacker))? as u32);
    if let Some(levels) = levels(reduced) {
        json["post_reduction"] = levels;
    }
    json
}

const ATTACKER_NAMES: [&str; 3] = ["classical", "quantum", "plausible"];

fn levels(bits: impl Fn(Attacker) -> Option<u32>) -> Option<Value> {
    let named = ATTACKER_NAMES.into_iter().zip(ATTACKERS);
    named
        .map(|(name, attacker)| Some((name, bits(attacker)?)))
        .collect()
}

/// To two decimals, which is as far as the method is good; `None` for "never".
fn log2_failure(failure: Failure) -> Option<f64> {
    (failure != Failure::Never).then(|| (failure.log2() * 100.0).round() / 100.0)
}

fn failure_kind(failure: Failure) -> &'static str {
    match failure {
        Failure::Never => "never",
        Failure::About(_) => "computed",
        Failure::AtMost(_) => "upper bound",
    }
}
