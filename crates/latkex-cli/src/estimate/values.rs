//! Numbers and short forms as people type them.

use std::fmt::{self, Display};

use latkex_estimate::Decoding;

type Parsed<T> = Result<T, String>;

/// A whole number, such as `12289`, `100_000`, `1e6`, `2^15` or `2^32-1`.
pub(super) fn whole<T: TryFrom<u128>>(text: &str) -> Parsed<T> {
    let exact = Whole::parse(text)?.exact;
    exact
        .and_then(|number| number.try_into().ok())
        .ok_or_else(|| "it is too large".into())
}

/// A whole number of any size that a float can hold.
#[derive(Clone, Debug)]
pub(super) struct Whole {
    pub(super) size: f64,
    pub(super) exact: Option<u128>,
}

impl Whole {
    pub(super) fn parse(text: &str) -> Parsed<Self> {
        let text = tidy(text);
        let (power, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let (base, exponent) = power.split_once('^').unwrap_or((power, "1"));
        let expected = "expected a positive whole number, such as 12289, 2^15 or 2^32-1";
        let base = Self::decimal(base).ok_or(expected)?;
        let exponent: u32 = exponent.parse().map_err(|_| expected)?;
        let offset: i128 = if offset.is_empty() {
            0
        } else {
            offset.parse().map_err(|_| expected)?
        };

        let size = base.size.powf(exponent.into()) + offset as f64;
        if size < 0.0 {
            return Err(expected.into());
        }
        if !size.is_finite() {
            return Err("it is too large; the limit is 2^1023".into());
        }
        let exact =
            (base.exact).and_then(|base| base.checked_pow(exponent)?.checked_add_signed(offset));
        Ok(Self { size, exact })
    }

    /// Digits, perhaps in groups of three between commas, or in scientific notation.
    fn decimal(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let zeros = usize::from(exponent.parse::<u16>().ok()?).checked_sub(decimals.len())?;
        let digits = format!("{}{decimals}{}", units.replace(',', ""), "0".repeat(zeros));
        let well_formed = !units.is_empty()
            && units.split(',').skip(1).all(|group| group.len() == 3)
            && digits.bytes().all(|byte| byte.is_ascii_digit());
        let size = digits.parse().ok().filter(|_| well_formed)?;
        Some(Self {
            size,
            exact: digits.parse().ok(),
        })
    }
}

impl From<u64> for Whole {
    fn from(number: u64) -> Self {
        Self {
            size: number as f64,
            exact: Some(number.into()),
        }
    }
}

impl Display for Whole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exact {
            Some(exact) => exact.fmt(f),
            None => write!(f, "2^{:.2}", self.size.log2()),
        }
    }
}

/// A real number. Its range is for the estimator to judge.
pub(super) fn real(text: &str) -> Parsed<f64> {
    tidy(text)
        .parse()
        .map_err(|_| "expected a number with a decimal point, such as 3.19".into())
}

/// log₂ of a probability, given as `2^-40`, `1e-12` or just `-40`.
pub(super) fn log2_chance(text: &str) -> Parsed<f64> {
    let text = tidy(text);
    let log2 = match text.strip_prefix("2^") {
        Some(exponent) => exponent.trim_matches(['(', ')', '{', '}']).parse().ok(),
        None => {
            (text.parse().ok()).map(|number: f64| if number < 0.0 { number } else { number.log2() })
        }
    };
    log2.filter(|log2| log2.is_finite() && *log2 < 0.0)
        .ok_or_else(|| "expected a probability between 0 and 1, such as 2^-40 or 1e-12".into())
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

/// The inverse of [`decoding_name`].
pub(super) fn decoding(text: &str) -> Parsed<Decoding> {
    let text = tidy(text);
    let mut fields = text.split([':', ',']);
    let kind = fields.next().unwrap_or_default().replace('-', "");
    let numbers = fields.map(whole).collect::<Parsed<Vec<u32>>>()?;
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
            return Err(format!("expected {forms}"));
        }
    })
}

pub(super) fn decoding_name(decoding: Decoding) -> String {
    match decoding {
        Decoding::CrossRounding { bits } => format!("cross-rounding:{bits}"),
        Decoding::Rounding { bits } => format!("rounding:{bits}"),
        Decoding::Groups { size } => format!("groups:{size}"),
        Decoding::Compressed { u_bits, v_bits } => format!("compressed:{u_bits},{v_bits}"),
        other => format!("{other:?}").to_lowercase(),
    }
}

/// Drops blanks and `_`, and reads `**` as `^` and the minus sign of a pasted paper as `-`.
fn tidy(text: &str) -> String {
    let packed = text.replace(|c: char| c.is_whitespace() || c == '_', "");
    packed.replace("**", "^").replace('−', "-").to_lowercase()
}
