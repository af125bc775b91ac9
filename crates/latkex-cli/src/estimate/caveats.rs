//! What a figure assumes and leaves out, to be printed beside it.

use latkex_estimate::{Caveat, Instance};

use super::layout::Fact;

pub(super) fn of(instances: &[Instance], secret_is_assumed: bool, in_gates: bool) -> Vec<Fact> {
    let is_wide = |instance: &Instance| instance.error_sigma() > WIDE_ERROR;
    let assumed = (secret_is_assumed && instances.iter().any(is_wide)).then_some((
        "Assumed",
        "a secret as wide as the error. A narrower one is weaker: name it with --secret",
    ));
    let others = Caveat::of(instances, in_gates).into_iter();
    (assumed.into_iter())
        .chain(others.map(|caveat| (caveat.label(), caveat.text())))
        .map(|(label, text)| (label, text.into()))
        .collect()
}

/// The same for JSON, or for an image.
pub(super) fn notes(caveats: Vec<Fact>) -> Vec<String> {
    caveats
        .iter()
        .map(|(label, text)| format!("{label}: {text}"))
        .collect()
}

/// Key exchanges draw secrets up to about this wide. Beyond it, FHE's small secrets are likelier.
const WIDE_ERROR: f64 = 3.0;
