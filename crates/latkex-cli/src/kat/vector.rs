//! One vector: its inputs, and the outputs that they should give.

use std::collections::HashMap;
use std::fmt::{self, Display};

use anyhow::{Context, Result, anyhow, bail, ensure};
use latkex::catalog::{self, Entry};
use latkex::hazmat::{Noise, RawKem};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::{output, schemes};

pub(super) struct Vector<'a> {
    entry: &'static Entry,
    op: String,
    /// The fields that this program reads.
    fields: Map<String, Value>,
    /// Every field as it was written: parsing would round a long number, such as the caller's id.
    written: Vec<(String, &'a RawValue)>,
}

impl<'a> Vector<'a> {
    pub(super) fn parse(line: &'a str) -> Result<Self> {
        const SHAPE: &str = "each line must be one JSON object";
        let damaged = |error: serde_json::Error| {
            // Its own line number is always 1.
            let cause = error.to_string().replace(" line 1 column ", " column ");
            anyhow!("{cause}; {SHAPE}")
        };
        let line = line.trim();
        let written: HashMap<String, &RawValue> = match serde_json::from_str(line) {
            Ok(written) => written,
            Err(_) => {
                return Err(line
                    .parse::<Value>()
                    .map_or_else(damaged, |_| anyhow!(SHAPE)));
            }
        };
        let mut written = Vec::from_iter(written);
        // Each value is a piece of the line, so this is the line's order.
        written.sort_by_key(|(_, value)| value.get().as_ptr());
        let mut fields = Map::new();
        for (name, value) in &written {
            if ["scheme", "op", "in", "out"].contains(&name.as_str()) {
                let value = value.get().parse().map_err(damaged);
                fields.insert(name.clone(), value.with_context(|| format!("{name:?}"))?);
            }
        }
        let text = |name| {
            let value = fields.get(name).and_then(Value::as_str);
            value.with_context(|| format!("the line needs a string \"{name}\""))
        };
        Ok(Self {
            entry: catalog::find(schemes::all(), text("scheme")?)?,
            op: text("op")?.trim().to_ascii_lowercase(),
            fields,
            written,
        })
    }

    /// The fields of `out` that differ from what is computed.
    pub(super) fn wrong_fields(&self) -> Result<Vec<&'static str>> {
        let (expected, computed) = (self.object("out")?, self.compute()?);
        let names: Vec<_> = computed.iter().map(|&(name, _)| name).collect();
        expected.allow_only(&names)?;
        let mut wrong = Vec::new();
        for (name, output) in computed {
            let matches = match output {
                Output::Bytes(bytes) => expected.bytes(name)? == bytes,
                Output::Flag(flag) => expected.flag(name)? == flag,
            };
            if !matches {
                wrong.push(name);
            }
        }
        Ok(wrong)
    }

    /// The line, with the computed `out`.
    pub(super) fn answered(self) -> Result<String> {
        let out = self.compute()?.into_iter().map(|field| match field {
            (name, Output::Bytes(bytes)) => (name, Value::from(hex::encode(bytes))),
            (name, Output::Flag(flag)) => (name, Value::from(flag)),
        });
        let out = Value::from_iter(out).to_string();
        let mut fields: Vec<_> = (self.written.iter())
            .map(|(name, value)| (name.as_str(), value.get()))
            .collect();
        match fields.iter_mut().find(|(name, _)| *name == "out") {
            Some((_, value)) => *value = &out,
            None => fields.push(("out", &out)),
        }
        let fields = (fields.iter()).map(|&(name, value)| format!("{}:{value}", Value::from(name)));
        Ok(format!("{{{}}}", output::joined(fields, ",")))
    }

    fn compute(&self) -> Result<Outputs> {
        let input = self.object("in")?;
        let Some(kem) = RawKem::of(self.entry) else {
            ensure!(
                self.op == "exchange",
                "{} has no op {:?}",
                self.entry.name(),
                self.op
            );
            return replay(self.entry, input);
        };
        Ok(match &*self.op {
            "keygen" => {
                let (ek, dk) = kem.keygen(&input.bytes("seed")?)?;
                vec![("ek", bytes(ek)), ("dk", bytes(dk))]
            }
            "encaps" => {
                let (ct, ss) = kem.encapsulate(&input.bytes("ek")?, &input.bytes("coins")?)?;
                vec![("ct", bytes(ct)), ("ss", bytes(ss))]
            }
            "decaps" => {
                let ss = kem.decapsulate(&input.bytes("dk")?, &input.bytes("ct")?)?;
                vec![("ss", bytes(ss))]
            }
            "check-ek" => validity(kem.check_public_key(&input.bytes("ek")?)),
            "check-dk" => validity(kem.check_secret_key(&input.bytes("dk")?)),
            "exchange" => round_trip(kem, input)?,
            op => bail!(
                "unknown op {op:?}; use keygen, encaps, decaps, check-ek, check-dk or exchange"
            ),
        })
    }

    fn object(&self, name: &'static str) -> Result<Object<'_>> {
        let fields = self.fields.get(name).and_then(Value::as_object);
        let fields = fields.with_context(|| format!("the line needs an object \"{name}\""))?;
        Ok(Object { name, fields })
    }
}

impl Display for Vector<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.entry.name(), self.op)
    }
}

type Outputs = Vec<(&'static str, Output)>;

enum Output {
    Bytes(Vec<u8>),
    Flag(bool),
}

fn bytes(bytes: impl AsRef<[u8]>) -> Output {
    Output::Bytes(bytes.as_ref().to_vec())
}

fn validity(check: latkex::Result<()>) -> Outputs {
    vec![("valid", Output::Flag(check.is_ok()))]
}

fn round_trip(kem: RawKem, input: Object) -> Result<Outputs> {
    // A misspelt `flip` would otherwise give a wrong answer silently.
    input.allow_only(&["seed", "coins", "flip"])?;
    let (ek, dk) = kem.keygen(&input.bytes("seed")?)?;
    let (ct, ss) = kem.encapsulate(&ek, &input.bytes("coins")?)?;
    let mut received = ct.clone();
    if let Some(flip) = input.fields.get("flip").filter(|flip| !flip.is_null()) {
        let byte = (flip.as_u64()).and_then(|index| received.get_mut(usize::try_from(index).ok()?));
        *byte
            .with_context(|| format!("in.flip must be an integer from 0 to {}", ct.len() - 1))? ^=
            1;
    }
    let ss_decaps = kem.decapsulate(dk.as_bytes(), &received)?;
    Ok(vec![
        ("ek_sha256", bytes(Sha256::digest(ek))),
        ("dk_sha256", bytes(Sha256::digest(dk))),
        ("ct_sha256", bytes(Sha256::digest(ct))),
        ("ss", bytes(ss)),
        ("ss_decaps", bytes(ss_decaps)),
    ])
}

fn replay(entry: &Entry, input: Object) -> Result<Outputs> {
    // Which of these a scheme needs is for the scheme to say.
    let [seed, rbits] = ["seed", "rbits"].map(|name| input.if_present(name, Object::bytes));
    let [s, e, sp, ep, epp, dbl] =
        ["s", "e", "sp", "ep", "epp", "dbl"].map(|name| input.if_present(name, Object::integers));
    let (seed, rbits, s, e, sp, ep, epp, dbl) = (seed?, rbits?, s?, e?, sp?, ep?, epp?, dbl?);
    let mut noise = Noise::default();
    (noise.seed, noise.rbits, noise.dbl) = (&seed, &rbits, &dbl);
    (noise.s, noise.e, noise.sp, noise.ep, noise.epp) = (&s, &e, &sp, &ep, &epp);
    let transcript = noise.replay(entry)?;
    ensure!(
        transcript.initiator == transcript.responder,
        "the two parties get different keys from this noise"
    );
    Ok(vec![
        ("ek", bytes(transcript.ek)),
        ("ct", bytes(transcript.ct)),
        ("ss", bytes(transcript.responder)),
    ])
}

/// `in` or `out`, with errors that name the field.
#[derive(Clone, Copy)]
struct Object<'a> {
    name: &'static str,
    fields: &'a Map<String, Value>,
}

impl<'a> Object<'a> {
    fn bytes(self, field: &str) -> Result<Vec<u8>> {
        let text = self.get(field, "a hex string", Value::as_str)?;
        hex::decode(text.trim()).with_context(|| format!("{}.{field} is not hex", self.name))
    }

    fn flag(self, field: &str) -> Result<bool> {
        self.get(field, "true or false", Value::as_bool)
    }

    fn integers(self, field: &str) -> Result<Vec<i16>> {
        self.get(field, "an array of 16-bit integers", |value| {
            let items = value.as_array()?.iter();
            items.map(|item| item.as_i64()?.try_into().ok()).collect()
        })
    }

    fn if_present<T>(self, field: &str, read: fn(Self, &str) -> Result<Vec<T>>) -> Result<Vec<T>> {
        match self.fields.contains_key(field) {
            true => read(self, field),
            false => Ok(Vec::new()),
        }
    }

    fn get<T>(self, field: &str, shape: &str, read: fn(&'a Value) -> Option<T>) -> Result<T> {
        let value = self.fields.get(field);
        let value = value.with_context(|| format!("{}.{field} is missing", self.name))?;
        read(value).with_context(|| format!("{}.{field} must be {shape}", self.name))
    }

    fn allow_only(self, known: &[&str]) -> Result<()> {
        match self.fields.keys().find(|field| !known.contains(&&***field)) {
            Some(field) => bail!(
                "\"{}\" has an unknown field {field:?}; this op has {}",
                self.name,
                known.join(", ")
            ),
            None => Ok(()),
        }
    }
}
