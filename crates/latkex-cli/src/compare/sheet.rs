//! A titled table, and the ways to print one.

use anyhow::Result;

use crate::output;

pub(super) struct Sheet {
    pub(super) title: String,
    /// One that starts with `>` aligns its column to the right.
    pub(super) headings: Vec<String>,
    pub(super) rows: Vec<Vec<String>>,
}

impl Sheet {
    pub(super) fn text(&self) -> String {
        let headings: Vec<_> = self.headings.iter().map(String::as_str).collect();
        format!(
            "{}\n{}",
            self.title,
            output::table(&headings, self.rows.clone())
        )
    }

    pub(super) fn markdown(&self) -> String {
        let line = |cells: &mut dyn Iterator<Item = &str>| {
            format!("\n| {} |", output::joined(cells.map(markdown_text), " | "))
        };
        let mut rule = self
            .columns()
            .map(|(_, right)| if right { "---:" } else { "---" });
        let mut text = format!("### {}\n", markdown_text(&self.title));
        text += &line(&mut self.columns().map(|(name, _)| name));
        text += &line(&mut rule);
        for row in &self.rows {
            text += &line(&mut row.iter().map(String::as_str));
        }
        text
    }

    /// Without the title.
    pub(super) fn csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.columns().map(|(name, _)| name))?;
        for row in &self.rows {
            writer.write_record(row)?;
        }
        Ok(writer.into_inner()?)
    }

    /// Each column's name, and whether it aligns to the right.
    pub(super) fn columns(&self) -> impl Iterator<Item = (&str, bool)> {
        (self.headings.iter()).map(|name| (name.trim_start_matches('>'), name.starts_with('>')))
    }
}

pub(super) fn markdown_text(text: &str) -> String {
    let escape = |text: String, mark| text.replace(mark, &format!("\\{mark}"));
    ['\\', '|', '*', '<', '[', '`', '~']
        .into_iter()
        .fold(text.into(), escape)
}
