//! Schemes and estimates as plain data. Scripts rely on the fields' names.

use latkex::catalog::Entry;
use serde_json::{Value, json};

use super::estimate::Estimate;
use super::gate_count::{GateCount, GatePart};
use super::part::Part;
use crate::attack::{ATTACKERS, Attack, Attacker};
use crate::caveat::Caveat;
use crate::failure::Failure;
use crate::gates::{Cost, Costs, Method};
use crate::instance::Instance;

/// What the catalog says of a scheme: its object in `latkex list --json`.
pub fn entry_to_json(entry: &Entry) -> Value {
    let promise = entry.authentication();
    json!({
        "name": entry.name(),
        "kind": entry.kind().to_string(),
        "tier": entry.tier().to_string(),
        "message_bytes": entry.message_bytes(),
        "aliases": entry.aliases(),
        "public_key_bytes": entry.public_key_bytes(),
        "secret_key_bytes": entry.secret_key_bytes(),
        "nist_category": entry.nist_category(),
        "constant_time": entry.is_constant_time(),
        "passes": promise.map(|_| entry.message_bytes().len()),
        "forward_secrecy": promise.map(|promise| promise.forward_secrecy),
        "model": promise.map(|promise| promise.model),
        "assumption": promise.map(|promise| promise.assumption),
        "broken": entry.is_broken(),
        "warning": entry.warning(),
    })
}

impl Estimate {
    /// The object that `latkex estimate --json` prints.
    pub fn to_json(&self) -> Value {
        let (entry, rating, weakest) = (self.entry(), self.rating(), self.parts().first());
        let mut json = json!({
            "name": entry.map(Entry::name),
            "model": self.model().name(),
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
        });
        let instances: Vec<_> = self.parts().iter().map(Part::instance).collect();
        add_caveats(&mut json, &Caveat::of(&instances, false));
        json
    }
}

impl GateCount {
    /// The object that `latkex estimate --model gates --json` prints.
    pub fn to_json(&self) -> Value {
        let (entry, parts) = (self.entry, Vec::from_iter(self.parts.iter().map(gate_part)));
        let weakest = |field| parts.first().map(|part| &part[field]);
        let mut json = json!({
            "name": entry.map(Entry::name),
            "model": "gates",
            "search": self.search.name(),
            "gate_bits": weakest("gate_bits"),
            "log2_rop": weakest("log2_rop"),
            "cheapest": weakest("cheapest"),
            "attacks": weakest("attacks"),
            "other_search": weakest("other_search"),
            "key_bits": self.key_bits,
            "parts": parts,
            "log2_failure": self.failure.and_then(log2_failure),
            "broken": entry.map(Entry::is_broken),
            "nist_category": entry.and_then(Entry::nist_category),
            "warning": entry.and_then(Entry::warning),
        });
        let instances: Vec<_> = self.parts.iter().map(|part| part.instance).collect();
        add_caveats(&mut json, &Caveat::of(&instances, true));
        json
    }
}

/// Only the program simulates, or assumes a secret.
fn add_caveats(json: &mut Value, caveats: &[Caveat]) {
    json["simulation"] = Value::Null;
    json["upper_bound"] = caveats.contains(&Caveat::HybridAttacks).into();
    json["secret_assumed"] = false.into();
    json["notes"] = caveats.iter().map(Caveat::to_string).collect();
}

fn gate_part(part: &GatePart) -> Value {
    let (cheapest, attacks) = (
        part.costs.cheapest().method.to_string(),
        part.costs.to_json(),
    );
    let other = (part.other.as_ref())
        .map(|(search, costs)| json!({ "search": search.name(), "attacks": costs.to_json() }));
    let mut json = part.instance.to_json();
    json["name"] = part.entry.map(Entry::name).into();
    json["gate_bits"] = (part.bits() as u32).into();
    json["log2_rop"] = attacks[&cheapest]["log2_rop"].clone();
    json["cheapest"] = cheapest.into();
    json["attacks"] = attacks;
    json["other_search"] = other.into();
    json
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
