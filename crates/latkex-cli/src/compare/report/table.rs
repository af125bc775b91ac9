//! A table that can be sorted and filtered.

use maud::{Markup, html};

use crate::compare::measured::Measured;
use crate::compare::sheet::Sheet;
use crate::compare::timing::micros;

/// `results` is empty, or has the scheme of each row. With `has_steps` they are drawn as a bar.
pub(super) fn table(sheet: &Sheet, results: &[&Measured], has_steps: bool) -> Markup {
    let steps = results.first().filter(|_| has_steps);
    html! {
        div.scroll tabindex="0" role="region" aria-label=(sheet.title) {
            table {
                thead { tr {
                    @for (name, right) in sheet.columns() {
                        th.figure[right] scope="col" { button type="button" { (name) } }
                    }
                    @if let Some(first) = steps {
                        th.legend scope="col" { @for step in first.scheme.steps { span { (step) } " " } }
                    }
                } }
                tbody {
                    @for (index, row) in sheet.rows.iter().enumerate() {
                        @let scheme = results.get(index).map(|result| &result.scheme);
                        tr.broken[scheme.is_some_and(|scheme| scheme.broken)]
                            data-tier=[scheme.map(|scheme| scheme.tier)]
                            data-kind=[scheme.map(|scheme| scheme.kind)] {
                            @for (cell, (_, right)) in row.iter().zip(sheet.columns()) {
                                td.figure[right] { (cell) }
                            }
                            @if has_steps { td { (step_bar(results[index])) } }
                        }
                    }
                }
            }
        }
    }
}

fn step_bar(result: &Measured) -> Markup {
    html! {
        div.bar {
            @for (name, ns) in result.scheme.steps.iter().zip(result.step_ns()) {
                span style={ "flex-grow:" (ns) } title={ (name) ": " (micros(ns as f64)) " µs" } {}
            }
        }
    }
}
