//! The catalog and the estimator, as the JSON that the command line prints.
//!
//! Nothing here starts a thread, since a process that `multiprocessing` forks would wait for it.

use latkex_estimate::gates::Search;
use latkex_estimate::{
    Estimate, Exchange, Failure as Rate, GateCount, Instance, Model, Part, entry_to_json, parse,
};
use pyo3::prelude::*;
use serde_json::Value;

use crate::failure::{Failure, Result, run};

#[pyfunction]
pub(crate) fn schemes(py: Python) -> PyResult<String> {
    run(py, || {
        let mut entries = Vec::from_iter(crate::schemes::all());
        entries.sort_by_key(|entry| entry.kind());
        Ok(Value::from_iter(entries.into_iter().map(entry_to_json)).to_string())
    })
}

#[pyfunction]
pub(crate) fn estimate_scheme(
    py: Python,
    scheme: &str,
    model: Option<&str>,
    search: Option<&str>,
) -> PyResult<String> {
    run(py, || {
        let entry = crate::schemes::find(scheme)?;
        let json = match Scale::named(model, search)? {
            Scale::CoreSvp(model) => Estimate::of(entry, model)?.to_json(),
            Scale::Gates(search) => GateCount::of(entry, search)?.to_json(),
        };
        Ok(json.to_string())
    })
}

#[pyfunction]
pub(crate) fn estimate_instance(
    py: Python,
    numbers: Numbers,
    model: Option<&str>,
    search: Option<&str>,
) -> PyResult<String> {
    run(py, || {
        let scale = Scale::named(model, search)?;
        let instance = numbers.instance(scale)?;
        let failure = numbers.failure(&instance)?;
        let json = match scale {
            Scale::CoreSvp(model) => {
                let part = failure
                    .into_iter()
                    .fold(Part::new(instance, model)?, Part::with_failure);
                Estimate::of_part(part, None).to_json()
            }
            Scale::Gates(search) => {
                let mut count = GateCount::of_instance(instance, search)?;
                count.failure = failure;
                count.to_json()
            }
        };
        Ok(json.to_string())
    })
}

/// The user's parameters, as the command line would take them.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Numbers {
    n: String,
    q: String,
    secret: String,
    error: String,
    #[pyo3(default)]
    samples: Option<String>,
    #[pyo3(default)]
    decoding: Option<String>,
    #[pyo3(default)]
    positions: Option<String>,
}

impl Numbers {
    fn instance(&self, scale: Scale) -> Result<Instance> {
        let n = read("n", &self.n, parse::whole)?;
        let samples = match (self.samples.as_deref(), scale) {
            (Some("unlimited" | "inf"), _) | (None, Scale::Gates(_)) => None,
            (Some(count), _) => Some(read("samples", count, parse::whole)?),
            (None, Scale::CoreSvp(model)) => Some(model.usual_samples(n)),
        };
        let q = read("q", &self.q, parse::modulus)?;
        let secret = read("secret", &self.secret, parse::distribution)?;
        let error = read("error", &self.error, parse::distribution)?;
        Ok(Instance::new(n, q, secret, error, samples)?)
    }

    fn failure(&self, instance: &Instance) -> Result<Option<Rate>> {
        let (decoding, positions) = match (&self.decoding, &self.positions) {
            (None, None) => return Ok(None),
            (None, Some(_)) => return Err(Failure::Input("positions needs decoding".into())),
            (Some(decoding), positions) => (decoding, positions.as_ref().unwrap_or(&self.n)),
        };
        let decoding = read("decoding", decoding, parse::decoding)?;
        let positions = read("positions", positions, parse::whole)?;
        Ok(Some(Exchange::on(instance, decoding, positions)?.failure()))
    }
}

#[derive(Clone, Copy)]
enum Scale {
    CoreSvp(Model),
    Gates(Search),
}

impl Scale {
    fn named(model: Option<&str>, search: Option<&str>) -> Result<Self> {
        let why = match (model, search) {
            (None | Some("newhope"), None) => return Ok(Self::CoreSvp(Model::NewHope)),
            (Some("frodo"), None) => return Ok(Self::CoreSvp(Model::Frodo)),
            (None | Some("gates"), None | Some("wide")) => return Ok(Self::Gates(Search::Wide)),
            (None | Some("gates"), Some("reference")) => return Ok(Self::Gates(Search::Reference)),
            (None | Some("gates"), _) => r#"search must be "wide" or "reference""#,
            (Some("newhope" | "frodo"), _) => r#"search belongs to model="gates""#,
            _ => r#"model must be "newhope", "frodo" or "gates""#,
        };
        Err(Failure::Input(why.into()))
    }
}

fn read<T>(
    name: &str,
    text: &str,
    parse: fn(&str) -> Result<T, latkex_estimate::Error>,
) -> Result<T> {
    parse(text).map_err(|error| Failure::Input(format!("{name}={text:?}: {error}")))
}
