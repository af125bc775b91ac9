//! The papers' figures beside ours.

use latkex::catalog::Entry;
use latkex_estimate::Attacker;
use maud::{Markup, html};

use super::table::table;
use crate::compare::measured::Measured;
use crate::compare::published::{PAPERS, Paper, Row};
use crate::compare::sheet::Sheet;
use crate::compare::timing::micros;
use crate::output::or_blank;
use crate::{list, schemes};

pub(super) fn section(results: &[Measured]) -> Markup {
    html! {
        p {
            "These were published, not measured here. They come from other code on other "
            "hardware, so a gap in time is not a speed-up. Each paper rates security in its own "
            "way. Beside its claim stand today's classical levels: core-SVP, and the full count of "
            "gates, which is the nearer in kind to Bindel et al.'s claims. Times are in µs for all "
            "steps of one run. Ours are blank for a scheme that was not in this run, or that latkex "
            "does not have."
        }
        @for paper in PAPERS {
            h3 { (paper.title) }
            p.notes { (paper.setting) }
            (table(&sheet(&paper, results), &[], false))
        }
    }
}

fn sheet(paper: &Paper, results: &[Measured]) -> Sheet {
    let row = |&Row(theirs, name, times, stated)| {
        let ours = results.iter().find(|result| result.scheme.name == name);
        let broken = schemes::find(name).is_ok_and(Entry::is_broken);
        vec![
            list::label(theirs, broken),
            micros(paper.nanos * times.iter().sum::<f64>()),
            or_blank(ours.map(|ours| micros(ours.total_ns() as f64))),
            or_blank(stated.map(|[bytes, _]| bytes)),
            or_blank(ours.map(|ours| ours.scheme.total_bytes())),
            or_blank(stated.map(|[_, bits]| bits)),
            or_blank(ours.and_then(|ours| ours.lattice_bits(Attacker::Classical))),
            or_blank(ours.and_then(Measured::gate_bits)),
            name.into(),
        ]
    };
    let headings = [
        "scheme",
        ">published µs",
        ">our µs",
        ">published bytes",
        ">our bytes",
        ">claimed bits",
        ">core-SVP bits",
        ">gate bits",
        "our name",
    ];
    Sheet {
        title: paper.title.into(),
        headings: headings.map(String::from).into(),
        rows: paper.rows.iter().map(row).collect(),
    }
}
