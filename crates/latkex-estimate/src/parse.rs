//! Numbers and short forms as people type them, for programs that take parameters as text.
//!
//! ```
//! use latkex_estimate::{Distribution, parse};
//!
//! assert_eq!(parse::whole::<u32>("2^32-1")?, u32::MAX);
//! assert_eq!(parse::distribution("uniform:-1:1")?, Distribution::TERNARY);
//! # Ok::<(), latkex_estimate::Error>(())
//! ```

use std::f64::consts::LOG2_10;

use crate::distribution::Distribution;
use crate::error::{Error, unreadable};
use crate::failure::Decoding;
use crate::instance::Modulus;

/// A whole number, such as `12289`, `100_000`, `1e6`, `2^15` or `2^32-1`.
pub fn whole<T: TryFrom<u128>>(text: &str) -> Result<T, Error> {
    let number = modulus(text)?;
    let fits = number.exact().and_then(|exact| exact.try_into().ok());
    fits.ok_or_else(|| match number.exact() {
        None if number.log2() < 127.0 => not_whole(),
        _ => unreadable("it is too large"),
    })
}

/// A whole number of any size in the same forms, or a size such as `2^26.5`.
pub fn modulus(text: &str) -> Result<Modulus, Error> {
    let text = tidy(text);
    let (power, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let (base, exponent) = power.split_once('^').unwrap_or((power, "1"));
    let base = decimal(base).ok_or_else(not_whole)?;
    let exponent: f64 = exponent
        .trim_matches(BRACKETS)
        .parse()
        .map_err(|_| not_whole())?;
    let offset: i128 = match offset {
        "" => 0,
        signed => signed.parse().map_err(|_| not_whole())?,
    };

    let whole_exponent = (exponent as u32 as f64 == exponent).then_some(exponent as u32);
    let power = base
        .exact()
        .zip(whole_exponent)
        .and_then(|(base, exponent)| base.checked_pow(exponent));
    if let Some(exact) = power.and_then(|power| power.checked_add_signed(offset)) {
        return Ok(exact.into());
    }
    let log2_power = base.log2() * exponent;
    match log2_power + (1.0 + offset as f64 / log2_power.exp2()).log2() {
        log2 @ 0.0..=MAX_BITS => Ok(Modulus::from_log2(log2)),
        MAX_BITS.. => Err(unreadable(format!(
            "it is too large; the limit is 2^{MAX_BITS}"
        ))),
        _ => Err(not_whole()),
    }
}

/// A real number, such as `3.19` or `2^17`. Its range is for the estimator to judge.
pub fn real(text: &str) -> Result<f64, Error> {
    let text = tidy(text);
    let number = match text.strip_prefix("2^") {
        Some(exponent) => exponent.trim_matches(BRACKETS).parse().map(f64::exp2),
        None => text.parse(),
    };
    number.map_err(|_| unreadable("expected a number with a decimal point, such as 3.19"))
}

/// `gaussian:SIGMA`, `binomial:ETA`, `uniform:LO:HI`, `binary`, `ternary` or `sparse:PLUS:MINUS`.
pub fn distribution(text: &str) -> Result<Distribution, Error> {
    let text = tidy(text);
    Ok(match text.split(':').collect::<Vec<_>>()[..] {
        ["binary"] => Distribution::BINARY,
        ["ternary"] => Distribution::TERNARY,
        ["gaussian", sigma] => Distribution::Gaussian {
            sigma: real(sigma)?,
        },
        ["binomial", eta] => Distribution::Binomial { eta: whole(eta)? },
        ["uniform", lo, hi] => Distribution::Uniform {
            lo: signed(lo)?,
            hi: signed(hi)?,
        },
        ["sparse", plus, minus] => Distribution::Sparse {
            plus: whole(plus)?,
            minus: whole(minus)?,
        },
        _ => {
            let forms =
                "gaussian:SIGMA, binomial:ETA, uniform:LO:HI, binary, ternary or sparse:PLUS:MINUS";
            return Err(unreadable(format!("expected {forms}")));
        }
    })
}

/// log₂ of a probability, given as `2^-40`, `1e-12` or just `-40`.
pub fn log2_chance(text: &str) -> Result<f64, Error> {
    let text = tidy(text);
    let log2 = match text.strip_prefix("2^") {
        Some(exponent) => exponent.trim_matches(BRACKETS).parse().ok(),
        None => {
            (text.parse().ok()).map(|number: f64| if number < 0.0 { number } else { number.log2() })
        }
    };
    log2.filter(|log2| log2.is_finite() && *log2 < 0.0)
        .ok_or_else(|| unreadable("expected a probability between 0 and 1, such as 2^-40 or 1e-12"))
}

/// `signal`, `cross-rounding[:BITS]`, `rounding[:BITS]`, `groups:SIZE` or `compressed:U,V`.
pub fn decoding(text: &str) -> Result<Decoding, Error> {
    let text = tidy(text);
    let mut fields = text.split([':', ',']);
    let kind = fields.next().unwrap_or_default().replace('-', "");
    let numbers = fields.map(whole).collect::<Result<Vec<u32>, _>>()?;
    Ok(match (kind.as_str(), numbers.as_slice()) {
        ("signal", []) => Decoding::Signal,
        ("crossrounding", []) => Decoding::CrossRounding { bits: 1 },
        ("crossrounding", &[bits]) => Decoding::CrossRounding { bits },
        ("rounding", []) => Decoding::Rounding { bits: 1 },
        ("rounding", &[bits]) => Decoding::Rounding { bits },
        ("groups", &[size]) => Decoding::Groups { size },
        ("compressed", &[u_bits, v_bits]) => Decoding::Compressed { u_bits, v_bits },
        _ => {
            let forms =
                "signal, cross-rounding[:BITS], rounding[:BITS], groups:SIZE or compressed:U,V";
            return Err(unreadable(format!("expected {forms}")));
        }
    })
}

fn not_whole() -> Error {
    unreadable("expected a positive whole number, such as 12289, 2^15 or 2^32-1")
}

const MAX_BITS: f64 = Modulus::MAX_LOG2;

/// Around an exponent.
const BRACKETS: [char; 4] = ['(', ')', '{', '}'];

fn signed(text: &str) -> Result<i128, Error> {
    match text.strip_prefix('-') {
        // In -2^8+1 the sign belongs to the power alone.
        Some(rest) => {
            let flipped = |c| match c {
                '+' => '-',
                '-' => '+',
                other => other,
            };
            Ok(-whole::<i128>(
                &rest.chars().map(flipped).collect::<String>(),
            )?)
        }
        None => whole(text.trim_start_matches('+')),
    }
}

/// Digits, perhaps in groups of three between commas, or in scientific notation.
fn decimal(text: &str) -> Option<Modulus> {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let zeros = usize::from(exponent.parse::<u16>().ok()?).checked_sub(decimals.len())?;
    let digits = format!("{}{decimals}{}", units.replace(',', ""), "0".repeat(zeros));
    let well_formed = !units.is_empty()
        && units.split(',').skip(1).all(|group| group.len() == 3)
        && digits.bytes().all(|byte| byte.is_ascii_digit());
    if !well_formed {
        return None;
    }
    if let Ok(exact) = digits.parse::<u128>() {
        return Some(exact.into());
    }
    // It has at least 39 digits, and the first 30 fix its logarithm.
    let (leading, rest) = digits.trim_start_matches('0').split_at_checked(30)?;
    let log2 = leading.parse::<f64>().ok()?.log2() + rest.len() as f64 * LOG2_10;
    // So that a power of two is the same modulus in full as in short.
    let is_power_of_two = (log2 - log2.round()).abs() < 1e-10;
    Some(Modulus::from_log2(if is_power_of_two {
        log2.round()
    } else {
        log2
    }))
}

/// Drops blanks and `_`, and reads `**` as `^` and the minus sign of a pasted paper as `-`.
fn tidy(text: &str) -> String {
    let packed = text.replace(|c: char| c.is_whitespace() || c == '_', "");
    packed.replace("**", "^").replace('−', "-").to_lowercase()
}
