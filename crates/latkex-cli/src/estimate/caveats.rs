//! What a figure assumes and leaves out, to be printed beside it.

use latkex_estimate::Instance;

use super::layout::Fact;

pub(super) fn of(instances: &[Instance], secret_is_assumed: bool, in_gates: bool) -> Vec<Fact> {
    let any = |holds: fn(&Instance) -> bool| instances.iter().any(holds);
    let caveats = [
        (
            secret_is_assumed && any(|instance| instance.error_sigma() > WIDE_ERROR),
            "Assumed",
            "a secret as wide as the error. A narrower one is weaker: name it with --secret",
        ),
        (
            any(Instance::admits_hybrid_attacks),
            "Upper bound",
            HYBRID_ATTACKS,
        ),
        (
            in_gates && any(keeps_a_wide_secret),
            "Wide secret",
            "with this many samples the gate model overstates usvp and bdd; see core-SVP too",
        ),
        (!instances.is_empty(), "Disputed", DUAL_HEURISTIC),
    ];
    let applying = caveats.into_iter().filter(|&(applies, ..)| applies);
    applying
        .map(|(_, label, text)| (label, text.into()))
        .collect()
}

/// The same for JSON, or for an image.
pub(super) fn notes(caveats: Vec<Fact>) -> Vec<String> {
    caveats
        .iter()
        .map(|(label, text)| format!("{label}: {text}"))
        .collect()
}

pub(super) const HYBRID_ATTACKS: &str =
    "a sparse or very small secret admits hybrid attacks, which are not modelled";

pub(super) const DUAL_HEURISTIC: &str =
    "dual attacks rest on a disputed heuristic (Ducas and Pulles 2023)";

/// Key exchanges draw secrets up to about this wide. Beyond it, FHE's small secrets are likelier.
const WIDE_ERROR: f64 = 3.0;

/// The normal form takes `n` or at least `2n` samples. Otherwise the model only shortens the lattice.
fn keeps_a_wide_secret(instance: &Instance) -> bool {
    let n = u64::from(instance.n());
    instance.secret_sigma() > instance.error_sigma()
        && instance.samples().is_some_and(|m| m != n && m < 2 * n)
}
