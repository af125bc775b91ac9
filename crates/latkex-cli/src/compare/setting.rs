//! Where and when a measurement was made.

use std::fmt;

use latkex_arith::backend::Backend;
use serde_json::{Value, json};

pub(super) struct Setting {
    pub(super) cpu: String,
    pub(super) backend: &'static str,
    pub(super) version: &'static str,
    /// In UTC, as `2026-01-31`.
    pub(super) date: String,
}

impl Setting {
    pub(super) fn detect() -> Self {
        let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model =
            (info.lines()).find_map(|line| line.strip_prefix("model name")?.split_once(':'));
        Self {
            cpu: model
                .map_or(std::env::consts::ARCH, |(_, name)| name.trim())
                .into(),
            backend: Backend::active().name(),
            version: env!("CARGO_PKG_VERSION"),
            date: time::OffsetDateTime::now_utc().date().to_string(),
        }
    }

    /// A whole JSON output, with `records` under `name`.
    pub(super) fn around(&self, name: &str, records: impl serde::Serialize) -> Value {
        json!({
            "version": self.version,
            "date": self.date,
            "machine": {"cpu": self.cpu, "backend": self.backend},
            name: records,
        })
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} back end", self.cpu, self.backend)
    }
}
