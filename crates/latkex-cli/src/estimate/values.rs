//! The forms of values that only the command line has.

use latkex_estimate::Decoding;
use latkex_estimate::parse::whole;

pub(super) type Parsed<T> = Result<T, String>;

pub(super) fn reason(error: impl std::error::Error) -> String {
    error.to_string()
}

/// How many equations an attacker sees; `None` for any number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Samples(pub(super) Option<u64>);

pub(super) fn samples(text: &str) -> Parsed<Samples> {
    match text.trim().to_lowercase().as_str() {
        "unlimited" | "inf" | "infinity" | "oo" | "∞" => Ok(Samples(None)),
        _ => match whole(text) {
            Ok(count) => Ok(Samples(Some(count))),
            Err(problem) => Err(format!("{problem}; or give \"unlimited\"")),
        },
    }
}

/// The weights of a noise table, as one argument.
#[derive(Clone, Debug)]
pub(super) struct Weights(pub(super) Vec<u32>);

/// Whole numbers between commas, semicolons or blanks, in brackets or not.
pub(super) fn weights(text: &str) -> Parsed<Weights> {
    let list = text
        .trim()
        .trim_matches(['[', ']', '(', ')', '{', '}'])
        .trim()
        .trim_end_matches(',');
    let mut weights = Vec::new();
    for field in list.split([',', ';']) {
        // Skipping an empty field would shift every later weight to another value.
        if field.trim().is_empty() {
            return Err("a weight is missing; expected a list such as 88,61,20,3".into());
        }
        for word in field.split_whitespace() {
            weights.push(whole(word).map_err(|problem| format!("weight {word:?}: {problem}"))?);
        }
    }
    Ok(Weights(weights))
}

/// As `--decoding` takes it.
pub(super) fn decoding_name(decoding: Decoding) -> String {
    match decoding {
        Decoding::CrossRounding { bits } => format!("cross-rounding:{bits}"),
        Decoding::Rounding { bits } => format!("rounding:{bits}"),
        Decoding::Groups { size } => format!("groups:{size}"),
        Decoding::Compressed { u_bits, v_bits } => format!("compressed:{u_bits},{v_bits}"),
        other => format!("{other:?}").to_lowercase(),
    }
}
