//! `latkex compare --html`: one page that needs no other file and no network.

mod plot;
mod published;

use latkex::catalog::Kind;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::plot::Cost;
use super::measure::{Machine, Measured};
use super::sheet::Sheet;
use super::tables;
use super::timing::micros;
use crate::output::joined;

pub(super) fn page(results: &[Measured], machine: &Machine) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Lattice key exchanges compared" }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { "Lattice key exchanges compared" }
                    p { "Measured by latkex " (env!("CARGO_PKG_VERSION")) " on " (machine) "." }
                    nav {
                        @for (id, title, _) in SECTIONS { a href={ "#" (id) } { (title) } }
                    }
                }
                main {
                    @for (id, title, content) in SECTIONS {
                        section id=(id) { h2 { (title) } (content(results, machine)) }
                    }
                }
                script { (PreEscaped(include_str!("sort.js"))) }
            }
        }
    };
    page.into_string()
}

type Content = fn(&[Measured], &Machine) -> Markup;

const SECTIONS: [(&str, &str, Content); 5] = [
    ("trade-offs", "Trade-offs", trade_offs),
    ("results", "Results", |results, _| costs(results)),
    ("warnings", "Warnings", |results, _| warnings(results)),
    ("published", "Published figures", |results, _| {
        published::section(results)
    }),
    ("method", "Method", method),
];

fn trade_offs(results: &[Measured], machine: &Machine) -> Markup {
    let groups: [(_, &[_]); 3] = [
        (
            "KEMs and exchanges",
            &[Kind::Kem, Kind::Exchange, Kind::Baseline],
        ),
        ("Authenticated exchanges", &[Kind::Ake]),
        ("Signatures", &[Kind::Signature]),
    ];
    let mut plots = Vec::new();
    for (title, kinds) in groups {
        let of_kind = |result: &&Measured| kinds.contains(&result.entry.kind());
        let group: Vec<_> = results.iter().filter(of_kind).collect();
        plots
            .extend([Cost::Time, Cost::Bytes].map(|cost| plot::draw(title, &group, cost, machine)));
    }
    html! {
        @if plots.iter().all(Option::is_none) {
            p { "No lattice scheme was measured, so there is nothing to plot." }
        } @else {
            p {
                "Lower and further right is better. A best trade-off is one that no scheme of its "
                "tier beats on both axes, leaving out any that fails often. "
                "Study schemes are not fit to use, wherever they lie. "
                "Point at a mark for its figures."
            }
            // Each plot has a line to itself, so that `grep` can save it as an image.
            div.plots { @for plot in plots.iter().flatten() { "\n" (plot) "\n" } }
        }
    }
}

fn costs(results: &[Measured]) -> Markup {
    html! {
        ul.notes { @for note in tables::notes(results) { li { (note) } } }
        p { "Choose a heading to sort by it." }
        @for group in tables::groups(results) {
            @let sheet = tables::costs(&group);
            h3 { (sheet.title) }
            (table(&sheet, &group))
        }
        @if let Some(sheet) = tables::promises(results) {
            h3 { (sheet.title) }
            (table(&sheet, &[]))
        }
    }
}

/// `timed` is empty, or has the scheme of each row, whose steps are then drawn as a bar.
fn table(sheet: &Sheet, timed: &[&Measured]) -> Markup {
    let steps = timed.first().map(|result| result.entry.steps());
    html! {
        div.scroll tabindex="0" role="region" aria-label=(sheet.title) {
            table {
                thead { tr {
                    @for (name, right) in sheet.columns() {
                        th.figure[right] scope="col" { button type="button" { (name) } }
                    }
                    @if let Some(steps) = steps {
                        th.legend scope="col" { @for step in steps { span { (step) } " " } }
                    }
                } }
                tbody {
                    @for (index, row) in sheet.rows.iter().enumerate() {
                        tr {
                            @for (cell, (_, right)) in row.iter().zip(sheet.columns()) {
                                td.figure[right] { (cell) }
                            }
                            @if let Some(result) = timed.get(index) { td { (step_bar(result)) } }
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
            @for (name, ns) in result.entry.steps().iter().zip(result.step_ns()) {
                span style={ "flex-grow:" (ns) } title={ (name) ": " (micros(ns as f64)) " µs" } {}
            }
        }
    }
}

/// Schemes that share a warning are listed together.
fn warnings(results: &[Measured]) -> Markup {
    let mut shared: Vec<(String, Vec<&str>)> = Vec::new();
    for &Measured { entry, .. } in results {
        let timing = (!entry.is_constant_time()).then_some("Not constant time.");
        let text = joined(entry.warning().into_iter().chain(timing), " ");
        match shared.iter_mut().find(|(known, _)| *known == text) {
            Some((_, names)) => names.push(entry.name()),
            None if text.is_empty() => {}
            None => shared.push((text, vec![entry.name()])),
        }
    }
    html! {
        p { "This code has had no outside audit. Schemes of the study tier are for comparison only." }
        dl { @for (text, names) in shared { dt { (names.join(", ")) } dd { (text) } } }
    }
}

fn method(results: &[Measured], machine: &Machine) -> Markup {
    let rounds = results.iter().map(|result| result.timing.rounds);
    let (fewest, most) = (rounds.clone().min().unwrap_or(0), rounds.max().unwrap_or(0));
    let disagreements: u64 = results.iter().map(|result| result.disagreements).sum();
    html! {
        dl {
            dt { "Machine" }
            dd { (machine) ", one thread." }
            dt { "Time" }
            dd {
                "Both parties run in one process, from bytes to bytes, with fresh randomness from "
                "the operating system. After a warm-up the schemes take turns, so that drift hits "
                "all alike. A total is the sum of the steps' medians, or of their means if the "
                "scheme retries. Making an authenticated exchange's identity keys is left out."
            }
            dt { "Rounds" }
            dd {
                (fewest) @if most > fewest { " to " (most) } " for each scheme. Every round "
                "checks that the parties agree. Disagreements in all: " (disagreements) "."
            }
            dt { "Security" }
            dd {
                "The core-SVP cost of the cheaper of the primal and dual attacks, computed from "
                "each scheme's own parameters. It counts one call to a sieve and nothing else, so "
                "it is a conservative scale. It is not NIST's categories, which are shown where a "
                "scheme has one. A key under 256 bits caps the level, at half its length for a "
                "quantum attacker. A scheme of several parts takes its weakest lattice part."
            }
            dt { "Failure" }
            dd { "The chance that honest parties get different keys, computed from the noise." }
        }
    }
}
