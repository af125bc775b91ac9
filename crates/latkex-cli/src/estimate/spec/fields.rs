//! The `name=value` pairs of a `SPEC`.

use std::fmt::Display;

use latkex_estimate::parse;

use super::noise::NoiseSpec;

pub(super) struct Fields(Vec<(String, String)>);

/// Every family has these.
const SHARED: [&str; 4] = ["n", "q", "noise", "sigma"];

impl Fields {
    /// `more` are the names that this family adds.
    pub(super) fn parse(text: &str, more: &[&str]) -> Result<Self, String> {
        let (known, mut fields) = ([&SHARED, more].concat(), Self(Vec::new()));
        for piece in text.trim().trim_end_matches(',').split_terminator(',') {
            match (piece.split_once('='), fields.0.last_mut()) {
                (Some((name, value)), _) => {
                    let name = name.trim();
                    if !known.contains(&name) {
                        return Err(format!(
                            "{name:?} is not one of its fields: {}",
                            known.join(", ")
                        ));
                    }
                    if fields.get(name).is_some() {
                        return Err(format!("{name} is given twice"));
                    }
                    fields.0.push((name.into(), value.into()));
                }
                // A value may hold commas, as a table does.
                (None, Some((_, value))) => value.extend([",", piece]),
                (None, None) => return Err(format!("expected NAME=VALUE, not {piece:?}")),
            }
        }
        Ok(fields)
    }

    /// `n`, `q` and the noise.
    pub(super) fn lattice(&self) -> Result<(u32, u64, NoiseSpec), String> {
        let missing = |name| format!("{name}= is missing");
        let n = self.number("n")?.ok_or_else(|| missing("n"))?;
        let q = self.read("q", parse::whole)?.ok_or_else(|| missing("q"))?;
        let sigma = self.read("sigma", parse::real)?;
        let noise = self.read("noise", |text| NoiseSpec::parse(text, sigma))?;
        Ok((n, q, noise.ok_or_else(|| missing("noise"))?))
    }

    pub(super) fn number(&self, name: &str) -> Result<Option<u32>, String> {
        self.read(name, parse::whole)
    }

    fn read<T, E: Display>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>, String> {
        let parsed = self.get(name).map(parse).transpose();
        parsed.map_err(|problem| format!("{name}: {problem}"))
    }

    fn get(&self, name: &str) -> Option<&str> {
        let field = self.0.iter().find(|field| field.0 == name);
        field.map(|field| field.1.trim())
    }
}
