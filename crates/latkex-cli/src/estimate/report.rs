//! One estimate on either scale, as text or JSON.

use anyhow::Result;
use latkex::catalog::Entry;
use latkex_estimate::{Estimate, Failure, GateCount, Instance};
use serde_json::{Value, json};

use super::layout::{Fact, facts};
use super::options::{Scale, refusal};
use super::simulate::Simulation;
use super::subject::Subject;
use super::{caveats, core_svp, failures, gates};
use crate::security::log2_failure;

pub(super) struct Report {
    name: Option<String>,
    entry: Option<&'static Entry>,
    secret_is_assumed: bool,
    figures: Figures,
    pub(super) simulation: Option<Simulation>,
}

enum Figures {
    CoreSvp(Estimate),
    Gates(GateCount),
    Unrated { failure: Failure, why: String },
}

impl Report {
    pub(super) fn new(subject: Subject, scale: Scale) -> Result<Self> {
        let figures = match scale {
            Scale::CoreSvp(model) => core_svp::estimate(&subject, model).map(Figures::CoreSvp),
            Scale::Gates(search) => gates::count(&subject, search).map(Figures::Gates),
        };
        Ok(Self {
            figures: figures.map_err(refusal)?,
            name: subject.name().map(String::from),
            entry: subject.entry(),
            secret_is_assumed: subject.secret_is_assumed(),
            simulation: None,
        })
    }

    /// For a set that has a failure rate, but no level.
    pub(super) fn unrated(name: &str, failure: Failure, why: String) -> Self {
        Self {
            name: Some(name.into()),
            entry: None,
            secret_is_assumed: false,
            figures: Figures::Unrated { failure, why },
            simulation: None,
        }
    }

    pub(super) fn json(&self) -> Value {
        let mut json = match &self.figures {
            Figures::CoreSvp(estimate) => estimate.to_json(),
            Figures::Gates(count) => count.to_json(),
            Figures::Unrated { why, failure } => json!({
                "unrated": why,
                "name": null,
                "log2_failure": log2_failure(*failure),
                "broken": null,
                "nist_category": null,
                "warning": null,
                "upper_bound": false,
            }),
        };
        let failure = self.failure();
        let simulation =
            (self.simulation.as_ref()).map(|it| failures::simulation_json(it, failure));
        json["name"] = self.name.as_deref().into();
        json["simulation"] = simulation.into();
        json["secret_assumed"] = self.secret_is_assumed.into();
        json["notes"] = caveats::notes(self.caveats()).into();
        json
    }

    pub(super) fn text(&self) -> String {
        let (mut blocks, mut lines) = match &self.figures {
            Figures::CoreSvp(estimate) => (core_svp::tables(estimate), core_svp::facts(estimate)),
            Figures::Gates(count) => (gates::tables(count), gates::facts(count)),
            Figures::Unrated { why, .. } => {
                (Vec::new(), vec![("Security", format!("no level: {why}"))])
            }
        };
        if let (Some(spec), None) = (&self.name, self.entry) {
            blocks.insert(0, spec.clone());
        }
        if lines.is_empty() {
            lines.push(("Security", "no lattice problem to rate".into()));
        }
        let (entry, failure) = (self.entry, self.failure());
        if entry.is_some_and(Entry::is_broken) {
            lines.insert(
                0,
                (
                    "Broken",
                    "a published attack defeats it, whatever the level below".into(),
                ),
            );
        }
        lines.extend(self.caveats());
        if let Some(category) = entry.and_then(Entry::nist_category) {
            lines.push(("NIST category", category.to_string()));
        }
        match (failure, &self.figures) {
            (Some(failure), _) => lines.push(("Failure", failures::failure_text(failure))),
            (None, Figures::CoreSvp(_)) if entry.is_none() => {
                lines.push(("Failure", "needs --decoding".into()))
            }
            _ => {}
        }
        if let Some(simulation) = &self.simulation {
            lines.extend(failures::simulation_facts(simulation, failure));
        }
        lines.extend(
            entry
                .and_then(Entry::warning)
                .map(|text| ("Warning", text.into())),
        );
        blocks.push(facts(lines));
        blocks.join("\n")
    }

    fn caveats(&self) -> Vec<Fact> {
        let in_gates = matches!(self.figures, Figures::Gates(_));
        caveats::of(&self.instances(), self.secret_is_assumed, in_gates)
    }

    fn instances(&self) -> Vec<Instance> {
        match &self.figures {
            Figures::CoreSvp(estimate) => estimate
                .parts()
                .iter()
                .map(|part| part.instance())
                .collect(),
            Figures::Gates(count) => count.parts.iter().map(|part| part.instance).collect(),
            Figures::Unrated { .. } => Vec::new(),
        }
    }

    fn failure(&self) -> Option<Failure> {
        match &self.figures {
            Figures::CoreSvp(estimate) => estimate.failure(),
            Figures::Gates(count) => count.failure,
            Figures::Unrated { failure, .. } => Some(*failure),
        }
    }
}
