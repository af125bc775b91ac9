//! `latkex compare --parts`: the building blocks.

use super::sheet::Format;

pub(super) fn run(_rounds: Option<u32>, _format: Format) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
