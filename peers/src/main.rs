//! Races latkex against other libraries. Arguments keep only the schemes that contain one of them;
//! `yardsticks` selects the last table.

use std::time::Duration;

use latkex_peers::kems::{Field, fields};
use latkex_peers::timing::{kem_runner, medians};
use latkex_peers::{Library, yardsticks};

const BUDGET: Duration = Duration::from_millis(1500);

fn main() {
    let filters: Vec<String> = std::env::args().skip(1).collect();
    let wanted =
        |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    println!("Median µs for keygen, encaps and decaps, and their sum.");

    // FrodoKEM and eFrodoKEM cost the same, so each size is one race, against the peers of both.
    let mut fields = fields();
    fields.retain(|field| wanted(field.scheme.trim_start_matches('e')));
    fields
        .chunk_by_mut(|a, b| b.scheme.strip_prefix('e') == Some(a.scheme))
        .for_each(race);
    if wanted("yardsticks") {
        race_yardsticks();
    }
}

fn race(fields: &mut [Field]) {
    println!("\n{}", fields[0].scheme);
    let mut entrants: Vec<(bool, String, &mut dyn Library)> = Vec::new();
    for field in fields {
        let variant = if field.scheme.starts_with('e') {
            ", unsalted"
        } else {
            ""
        };
        let ours = std::iter::once(&mut field.ours)
            .chain(&mut field.parsed)
            .map(|library| (false, library));
        for (is_peer, library) in ours.chain(field.peers.iter_mut().map(|library| (true, library)))
        {
            entrants.push((
                is_peer,
                format!("{}{variant}", library.name()),
                &mut **library,
            ));
        }
    }
    let mut runners: Vec<_> = entrants
        .iter_mut()
        .map(|(_, _, library)| kem_runner(*library))
        .collect();
    let times = medians(&mut runners, BUDGET);
    drop(runners);

    let mut best = [f64::INFINITY; 3];
    for ((is_peer, name, _), time) in entrants.iter().zip(&times) {
        println!("{}", row(name, time));
        if *is_peer {
            best = [0, 1, 2].map(|step| best[step].min(time[step]));
        }
    }
    let [keygen, encaps, decaps] = [0, 1, 2].map(|step| best[step] / times[0][step]);
    let together = total(&best) / total(&times[0]);
    println!(
        "  {:30}{keygen:9.2}×{encaps:9.2}×{decaps:9.2}×{together:9.2}×",
        "fastest peer / latkex"
    );
}

fn race_yardsticks() {
    println!("\nYardsticks; the last column counts X25519 agreements");
    let (mut names, mut runners): (Vec<_>, Vec<_>) = yardsticks::all().into_iter().unzip();
    let mut times = medians(&mut runners, BUDGET);
    names.push("RSA-3072 (aws-lc-rs)");
    times.extend(medians(&mut [yardsticks::rsa_3072()], Duration::ZERO));
    for (name, time) in names.iter().zip(&times) {
        println!("{}{:10.2}", row(name, time), total(time) / times[0][2]);
    }
}

fn row(name: &str, time: &[f64; 3]) -> String {
    format!(
        "  {name:30}{:10.1}{:10.1}{:10.1}{:10.1}",
        time[0],
        time[1],
        time[2],
        total(time)
    )
}

fn total(time: &[f64; 3]) -> f64 {
    time.iter().sum()
}
