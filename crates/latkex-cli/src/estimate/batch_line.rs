//! One line of a batch file: `{"name", "n", "q", "m", "secret", "error"}`.

use std::collections::HashMap;
use std::fmt::Display;

use latkex_estimate::{Distribution, parse};
use serde_json::value::RawValue;

use super::subject::{Distributions, Given};
use super::values::{self, Parsed, Samples, reason};

pub(super) struct Line {
    pub(super) name: Option<String>,
    pub(super) given: Parsed<Given>,
}

impl Line {
    pub(super) fn bad(problem: String) -> Self {
        Self {
            name: None,
            given: Err(problem),
        }
    }
}

pub(super) fn parse(text: &str) -> Line {
    match Object::parse(text) {
        Ok(object) => Line {
            name: object.text("name"),
            given: given(&object),
        },
        Err(problem) => Line::bad(problem),
    }
}

fn given(object: &Object) -> Parsed<Given> {
    let n = object.required("n", parse::whole)?;
    let q = object.required("q", parse::modulus)?;
    let samples = object
        .optional("m", values::samples)?
        .unwrap_or(Samples(None));
    let drawn = Distributions {
        secret: object.optional("secret", distribution)?,
        error: object.required("error", distribution)?,
    };
    Given::new(n, q, drawn, samples).map_err(reason)
}

/// `{"kind": "uniform", "lo": -1, "hi": 1}`, or `"uniform:-1:1"` as on the command line.
fn distribution(text: &str) -> Parsed<Distribution> {
    if !text.starts_with('{') {
        return parse::distribution(text).map_err(reason);
    }
    let object = Object::parse(text)?;
    let mut short = object.required("kind", |kind| Parsed::Ok(kind.to_lowercase()))?;
    let fields: &[&str] = match short.as_str() {
        "gaussian" => &["sigma"],
        "binomial" => &["eta"],
        "uniform" => &["lo", "hi"],
        "sparse" => &["plus", "minus"],
        _ => &[],
    };
    for field in fields {
        short += &object.required(field, |value| Parsed::Ok(format!(":{value}")))?;
    }
    parse::distribution(&short).map_err(reason)
}

/// Its values are kept as they were written, since `q` may be too large for any number type.
struct Object<'a>(HashMap<String, &'a RawValue>);

impl<'a> Object<'a> {
    fn parse(text: &'a str) -> Parsed<Self> {
        if !text.trim_start().starts_with('{') {
            return Err("expected one JSON object on each line".into());
        }
        let fields = serde_json::from_str(text);
        fields
            .map(Self)
            .map_err(|error| format!("the line is not valid JSON, at column {}", error.column()))
    }

    /// A string's contents, or any other value as the command line would take it. `null` is absent.
    fn text(&self, name: &str) -> Option<String> {
        let raw = self.0.get(name)?.get();
        // Data frames write whole numbers as 512.0 and 1e+30.
        let as_typed = || {
            raw.strip_suffix(".0")
                .unwrap_or(raw)
                .replace("e+", "e")
                .replace("E+", "e")
        };
        serde_json::from_str(raw).unwrap_or_else(|_| Some(as_typed()))
    }

    fn optional<T, E: Display>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Parsed<Option<T>> {
        let value = self.text(name).map(|text| parse(&text)).transpose();
        value.map_err(|problem| format!("\"{name}\": {problem}"))
    }

    fn required<T, E: Display>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Parsed<T> {
        self.optional(name, parse)?
            .ok_or_else(|| format!("\"{name}\" is missing"))
    }
}
