//! `latkex compare --html`: one page that needs no other file and no network.

mod labels;
mod plot;
mod published;
mod summary;
mod table;

use std::collections::BTreeSet;

use latkex::catalog::Kind;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::plot::Cost;
use self::table::table;
use super::measured::Measured;
use super::setting::Setting;
use super::tables::{self, Width};
use crate::output::joined;

pub(super) fn page(results: &[Measured], setting: &Setting) -> String {
    let section = |&(id, title, content): &(&str, &str, Content)| {
        html! { section id=(id) { h2 { (title) } (content(results, setting)) } }
    };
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
                    p { "Measured by latkex " (setting.version) " on " (setting.date) ": " (setting) "." }
                    nav {
                        @for (id, title, _) in SECTIONS { a href={ "#" (id) } { (title) } }
                    }
                }
                main {
                    (section(&SECTIONS[0]))
                    // The filter stays in view for as long as it applies.
                    div { (filter(results)) @for filtered in &SECTIONS[1..3] { (section(filtered)) } }
                    @for rest in &SECTIONS[3..] { (section(rest)) }
                }
                script { (PreEscaped(include_str!("sort.js"))) (PreEscaped(include_str!("filter.js"))) }
            }
        }
    };
    page.into_string()
}

type Content = fn(&[Measured], &Setting) -> Markup;

const SECTIONS: [(&str, &str, Content); 6] = [
    ("summary", "Summary", |results, _| summary::section(results)),
    ("trade-offs", "Trade-offs", trade_offs),
    ("results", "Results", |results, _| costs(results)),
    ("warnings", "Warnings", |results, _| warnings(results)),
    ("published", "Published figures", |results, _| {
        published::section(results)
    }),
    ("method", "Method", method),
];

/// The script shows it, and applies it to the plots and the results.
fn filter(results: &[Measured]) -> Markup {
    let tiers = BTreeSet::from_iter(results.iter().map(|result| result.scheme.tier));
    let kinds = BTreeSet::from_iter(results.iter().map(|result| result.scheme.kind));
    html! {
        form #filter hidden {
            label { "Tier " select name="tier" {
                option value="" { "all" }
                @for tier in tiers { option { (tier) } }
            } }
            label { "Kind " select name="kind" {
                option value="" { "all" }
                @for kind in kinds { option value=(kind) { (tables::kind_name(kind)) } }
            } }
            output {}
        }
    }
}

fn trade_offs(results: &[Measured], setting: &Setting) -> Markup {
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
        let of_kind = |result: &&Measured| kinds.contains(&result.scheme.kind);
        let group: Vec<_> = results.iter().filter(of_kind).collect();
        plots
            .extend([Cost::Time, Cost::Bytes].map(|cost| plot::draw(title, &group, cost, setting)));
    }
    html! {
        @if plots.iter().all(Option::is_none) {
            p { "No lattice scheme was measured, so there is nothing to plot." }
        } @else {
            p {
                "Lower and further right is better. A best trade-off is one that no scheme of its "
                "tier beats on both axes, leaving out any that is broken or fails often. "
                "The level is that of the lattice problem; a small mark has a short key. "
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
        @for shown in tables::tables(results, Width::Any) {
            div.filtered {
                h3 { (shown.sheet.title) }
                (table(&shown.sheet, &shown.rows, shown.has_steps))
            }
        }
    }
}

/// Schemes that share a warning are listed together.
fn warnings(results: &[Measured]) -> Markup {
    let mut shared: Vec<(String, Vec<&str>)> = Vec::new();
    for Measured { scheme, .. } in results {
        let varies = scheme
            .entry()
            .is_some_and(|entry| !entry.is_constant_time());
        let timing = varies.then_some("Not constant time.");
        let text = joined(scheme.warning.into_iter().chain(timing), " ");
        match shared.iter_mut().find(|(known, _)| *known == text) {
            Some((_, names)) => names.push(&scheme.label),
            None if text.is_empty() => {}
            None => shared.push((text, vec![&scheme.label])),
        }
    }
    html! {
        p { "This code has had no outside audit. Schemes of the study tier are for comparison only." }
        dl { @for (text, names) in shared { dt { (names.join(", ")) } dd { (text) } } }
    }
}

fn method(results: &[Measured], setting: &Setting) -> Markup {
    let rounds = results.iter().map(|result| result.timing.rounds);
    let (fewest, most) = (rounds.clone().min().unwrap_or(0), rounds.max().unwrap_or(0));
    let disagreements: u64 = results.iter().map(|result| result.disagreements).sum();
    html! {
        dl {
            dt { "Machine" }
            dd { (setting) ", one thread." }
            dt { "Time" }
            dd {
                "Both parties run in one process, from bytes to bytes, with fresh randomness from "
                "the operating system. After a warm-up the schemes take turns, so that drift hits "
                "all alike. A total is the sum of the steps' medians, or of their means if the "
                "scheme retries. Making an authenticated exchange's identity key is timed apart."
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
                "scheme has one. A scheme of several parts takes its weakest lattice part. "
                "The key's length is shown apart: guessing it takes that many bits of work, or "
                "half as many on a quantum computer."
            }
            dt { "Gates" }
            dd {
                "The cheapest of four classical attacks on the lattice problem, with all their work "
                "counted under the MATZOV costs. Hybrid attacks on very small secrets are left out, "
                "and the dual attacks rest on a disputed heuristic."
            }
            dt { "Failure" }
            dd { "The chance that honest parties get different keys, computed from the noise." }
        }
    }
}
