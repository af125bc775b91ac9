//! Failure rates, computed and simulated, as text and JSON.

use latkex_estimate::Failure;
use serde_json::{Value, json};

use super::layout::Fact;
use super::simulate::Simulation;
use crate::security::Chance;

pub(super) fn simulation_json(simulation: &Simulation, computed: Option<Failure>) -> Value {
    json!({
        "runs": simulation.runs,
        "failures": simulation.failures,
        "rate": simulation.rate(),
        "interval": [simulation.interval.start(), simulation.interval.end()],
        "computed_rate": computed.map(|failure| failure.log2().exp2()),
        "seed": simulation.seed,
    })
}

pub(super) fn simulation_facts(simulation: &Simulation, computed: Option<Failure>) -> Vec<Fact> {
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
    if let Some(computed) = computed.map(|failure| failure.log2().exp2()) {
        let verdict = if interval.contains(&computed) {
            "inside the interval"
        } else {
            "outside the interval (by chance alone, one simulation in 20 misses)"
        };
        facts.push(("Computed rate", format!("{computed:.2e}, {verdict}")));
    }
    facts
}

pub(super) fn failure_text(failure: Failure) -> String {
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

/// Above this, a failure probability is also given as "once in so many".
const LOG2_NOTICEABLE: f64 = -30.0;
