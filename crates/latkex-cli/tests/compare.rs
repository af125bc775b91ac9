//! `latkex list` and `latkex compare`, and what every command shares.

mod common;

use std::collections::HashMap;
use std::fs;

use common::{Run, latkex};
use latkex::catalog;
use serde_json::{Value, json};

fn run(line: &str) -> common::Ran {
    latkex(line.split(' ')).run()
}

fn names(records: &Value) -> Vec<&str> {
    let records = records.as_array().unwrap().iter();
    records
        .map(|record| record["name"].as_str().unwrap())
        .collect()
}

fn result(name: &str) -> Value {
    run(&format!("compare {name} --rounds 20 --json")).json()["results"][0].take()
}

fn csv_rows(line: &str) -> Vec<HashMap<String, String>> {
    let text = run(line).ok();
    let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
    rows.map(Result::unwrap).collect()
}

fn sum(record: &Value, field: &str) -> u64 {
    let steps = record["steps"].as_array().unwrap().iter();
    steps.map(|step| step[field].as_u64().unwrap()).sum()
}

#[track_caller]
fn assert_has(record: &Value, fields: Value) {
    for (name, value) in fields.as_object().unwrap() {
        assert_eq!(record.get(name), Some(value), "{name}");
    }
}

/// The cells of the first row of this name.
fn row<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    let mut rows = text
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()));
    rows.find(|cells| cells.first() == Some(&name)).unwrap()
}

#[test]
fn list_gives_the_contract_fields() {
    let listed = run("list MLKEM768 newhope --json").json();
    assert_eq!(names(&listed), ["ml-kem-768", "newhope"]);
    assert_has(
        &listed[0],
        json!({"kind": "kem", "tier": "standard", "message_bytes": [1184, 1088]}),
    );
    assert_has(
        &listed[1],
        json!({"kind": "exchange", "tier": "study", "message_bytes": [1824, 2048]}),
    );
    assert!(
        run("list newhope")
            .ok()
            .contains(listed[1]["warning"].as_str().unwrap())
    );
}

#[test]
fn a_prefix_selects_a_family_once() {
    let listed = run("list frodokem-976 frodo976aes --json").json();
    assert_eq!(names(&listed), ["frodokem-976-aes", "frodokem-976-shake"]);
}

#[test]
fn the_whole_catalog_agrees_and_fits_120_columns() {
    for text in [run("list").ok(), run("compare --all --rounds 1").ok()] {
        for entry in catalog::standard().chain(catalog::study()) {
            assert!(row(&text, entry.name()).contains(&&*entry.tier().to_string()));
        }
        for line in text.lines() {
            assert!(line.chars().count() <= 120, "{line}");
        }
    }
}

#[test]
fn compare_gives_the_contract_fields() {
    let mut command = latkex("compare ml-kem-768 x25519 --rounds 37 --json".split(' '));
    let report = command.env("LATKEX_BACKEND", "portable").run().json();
    assert_eq!(report["machine"]["backend"], "portable");
    assert_ne!(report["machine"]["cpu"].as_str().unwrap(), "");
    let [kem, curve] = [0, 1].map(|index| &report["results"][index]);
    assert_has(
        kem,
        json!({"name": "ml-kem-768", "rounds": 37, "disagreements": 0, "message_bytes": [1184, 1088], "nist_category": 3}),
    );
    assert_eq!(names(&kem["steps"]), ["keygen", "encaps", "decaps"]);
    assert_eq!(kem["total_ns"], sum(kem, "median_ns"));
    assert!(sum(kem, "median_ns") > 0 && sum(kem, "mean_ns") > 0);
    assert!((-166.0..-164.0).contains(&kem["log2_failure"].as_f64().unwrap()));
    assert_has(
        curve,
        json!({"classical_bits": null, "quantum_bits": null, "log2_failure": null}),
    );
}

#[test]
fn the_lattice_level_and_the_key_length_are_shown_apart() {
    assert_has(
        &result("newhope"),
        json!({"classical_bits": 281, "quantum_bits": 255, "capping_key_bits": null, "key_bits": 256}),
    );
    let frodo = result("frodokem-976-aes");
    assert_has(
        &frodo,
        json!({"classical_bits": 192, "quantum_bits": 96, "capping_key_bits": 192, "key_bits": 192}),
    );
    let [classical, quantum] = ["lattice_classical_bits", "lattice_quantum_bits"]
        .map(|name| frodo[name].as_u64().unwrap());
    assert!(classical > 200 && quantum > 180);

    let text = run("compare newhope frodokem-976-aes --rounds 1").ok();
    assert_eq!(row(&text, "newhope")[8..10], ["281/255", "256"]);
    let level = format!("{classical}/{quantum}");
    assert_eq!(row(&text, "frodokem-976-aes")[8..10], [&level, "192"]);
    assert!(!text.contains('*') && text.contains("not NIST's categories"));
}

#[test]
fn gates_and_the_claims_of_2017_stand_beside_core_svp() {
    let text = run("compare dxl-76 ml-kem-768 --rounds 1").ok();
    let (_, levels) = text.split_once("Security on each scale").unwrap();
    for (name, core_svp, last) in [("dxl-76", "!35/32", "76"), ("ml-kem-768", "181/164", "256")] {
        let gates = run(&format!("estimate {name} --json")).json()["gate_bits"].take();
        assert!(
            gates.is_u64() && result(name)["gate_bits"] == gates,
            "{name}: {gates}"
        );
        assert_eq!(
            row(levels, name)[1..4],
            [core_svp, &gates.to_string(), last]
        );
    }
    assert_eq!(result("dxl-76")["claimed_bits"], 76);
}

#[test]
fn the_overview_fits_one_screen_and_gives_advice() {
    let text = run("compare --rounds 1").ok();
    assert!(text.lines().count() <= 40, "{text}");
    assert!(
        text.lines().all(|line| line.chars().count() <= 100),
        "{text}"
    );
    let (to_use, rest) = text.split_once("for study, not for use").unwrap();
    assert!(
        row(to_use, "x-wing").contains(&"2336") && row(to_use, "X25519MLKEM768").contains(&"TLS")
    );
    for author in ["Alkim", "Bos", "Gao", "Bindel", "Zhang"] {
        assert!(rest.contains(author), "{author}");
    }
    assert_eq!(row(rest, "x25519").last(), Some(&"64"));
    assert!(to_use.contains("µs") && rest.contains("--all"));
}

#[test]
fn a_format_keeps_every_scheme_and_a_tier_filters() {
    let all: Vec<_> = catalog::standard().chain(catalog::study()).collect();
    let report = run("compare --rounds 1 --json").json();
    assert_eq!(names(&report["results"]).len(), all.len());
    for result in report["results"].as_array().unwrap() {
        assert_eq!(
            result["identity_keygen_ns"].is_u64(),
            result["kind"] == "ake"
        );
        assert!(result["recommended_for"].is_null() || result["tier"] == "standard");
    }
    let report = run("compare x25519 x25519_ newhope-tor --tier study --rounds 1 --json").json();
    assert_eq!(names(&report["results"]), ["newhope-tor"]);
    let text = run("compare --tier study --rounds 1").ok();
    for entry in all {
        let shown = text.contains(&format!("\n{} ", entry.name()));
        assert_eq!(shown, entry.tier() == catalog::Tier::Study, "{entry:?}");
    }
}

#[test]
fn a_broken_scheme_is_marked_wherever_it_is_shown() {
    let schemes = "zzdsd1-81 zzdsd2-100";
    for format in ["", " --markdown"] {
        let text = run(&format!("compare {schemes} --rounds 1{format}")).ok();
        assert!(text.matches("zzdsd1-81").count() >= 2);
        assert_eq!(
            text.matches("zzdsd1-81").count(),
            text.matches("zzdsd1-81 (broken)").count()
        );
        assert!(!text.contains("zzdsd2-100 (broken)"));
    }
    let list = run("list").ok();
    for record in run("list --json").json().as_array().unwrap() {
        let broken = record["warning"]
            .as_str()
            .is_some_and(|text| text.contains("Broken"));
        let marked = row(&list, record["name"].as_str().unwrap())[1] == "(broken)";
        assert_eq!(
            (&record["broken"], marked),
            (&json!(broken), broken),
            "{record}"
        );
    }
    assert_eq!(result("zzdsd1-81")["broken"], true);
    for format in ["--csv", "--csv-steps"] {
        for row in csv_rows(&format!("compare {schemes} --rounds 1 {format}")) {
            assert_eq!(row["broken"] == "true", row["name"] == "zzdsd1-81");
        }
    }
    let page = run("compare zzdsd1-81 --rounds 1 --html -").ok();
    let points: Vec<_> = page.split(r#"<g class="point""#).skip(1).collect();
    assert_eq!(points.len(), 2);
    for point in points {
        let point = point.split_once("</g>").unwrap().0;
        assert!(
            point.contains("zzdsd1-81 (broken)") && !point.contains("best"),
            "{point}"
        );
    }
}

#[test]
fn data_frames_get_a_row_for_each_step_and_the_setting() {
    let report = run("compare x25519 --rounds 1 --json").json();
    assert_eq!(report["version"], env!("CARGO_PKG_VERSION"));
    let date = report["date"].as_str().unwrap();
    assert!(
        date.split('-').map(str::len).eq([4, 2, 2]) && date > "2025",
        "{date}"
    );

    let rows = csv_rows("compare ml-kem-768 zzdsd1-81 --rounds 3 --csv-steps");
    let steps = rows
        .iter()
        .map(|row| format!("{} {}", row["position"], row["step"]));
    assert!(steps.eq([
        "1 keygen",
        "2 encaps",
        "3 decaps",
        "1 initiate",
        "2 respond"
    ]));
    for row in rows {
        assert!(row["median_ns"].parse::<u64>().unwrap() > 0);
        assert_has(
            &json!(row),
            json!({"rounds": "3", "cpu": report["machine"]["cpu"]}),
        );
    }
}

#[test]
fn a_scheme_that_retries_is_totalled_by_its_means() {
    let signature = result("bliss-1");
    assert_eq!(signature["total_ns"], sum(&signature, "mean_ns"));
    let text = run("compare bliss-1 --rounds 1").ok();
    assert!(row(&text, "bliss-1")[5].starts_with('~') && text.contains("~ marks means"));
}

#[test]
fn ding12_p14_is_shown_as_a_rate() {
    let text = run("compare ding12-p14 --rounds 200").ok();
    assert!(
        text.contains(" of 200 rounds") && text.contains("its parameters give 1 in 16"),
        "{text}"
    );
}

#[test]
fn an_authenticated_exchange_shows_its_keys_and_promises() {
    let promises = json!({"passes": 2, "public_key_bytes": 1184, "forward_secrecy": "weak", "model": "CK+", "assumption": "Module-LWE"});
    assert_has(&result("fsxy-ml-kem-768"), promises);
    let text = run("compare fsxy-ml-kem-768 --rounds 1").ok();
    let (_, promises) = text.split_once("forward secrecy").unwrap();
    let cells = row(promises, "fsxy-ml-kem-768");
    assert_eq!(cells[1..4], ["2", "1184", "32"]);
    assert!(cells[4].parse::<f64>().unwrap() > 0.0);
    assert_eq!(cells[5..], ["weak", "CK+", "Module-LWE"]);
}

#[test]
fn csv_and_markdown_hold_the_same_figures() {
    let rows = csv_rows("compare newhope x25519 --rounds 2 --csv");
    assert_has(
        &json!(rows[0]),
        json!({"name": "newhope", "rounds": "2", "message_bytes": "1824;2048", "classical_bits": "281"}),
    );
    assert_has(
        &json!(rows[1]),
        json!({"name": "x25519", "total_bytes": "64", "classical_bits": ""}),
    );

    let text = run("compare frodo16-challenge --rounds 2 --markdown").ok();
    let table: Vec<_> = text.lines().filter(|line| line.starts_with('|')).collect();
    assert!(
        table
            .iter()
            .map(|line| line.matches('|').count())
            .eq([15; 3])
    );
    assert!(
        table[2].contains("| 3888+3880 |") && table[2].contains("| 64 |"),
        "{text}"
    );
}

#[test]
fn the_report_goes_to_a_file_or_to_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    let html = |path| {
        latkex("compare newhope --rounds 1 --html".split(' '))
            .arg(path)
            .current_dir(&folder)
            .run()
    };
    assert!(html("r.html").ok().contains("1824+2048"));
    let saved = fs::read_to_string(folder.path().join("r.html")).unwrap();
    for page in [saved, html("-").ok()] {
        assert!(page.starts_with("<!DOCTYPE html>") && page.ends_with("</html>"));
        assert_eq!(
            page.lines().filter(|line| line.starts_with("<svg")).count(),
            2
        );
    }
    assert_eq!(
        html("absent/r.html")
            .fails(1, "cannot write absent/r.html")
            .stdout(),
        ""
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert!(
        run("compare x25519 --rounds 1 --html -")
            .ok()
            .contains("nothing to plot")
    );
}

#[test]
fn misuse_exits_with_2() {
    for (line, cause) in [
        ("compare newhop3", "the nearest are newhope"),
        ("list kyber", "unknown scheme \"kyber\""),
        (
            "compare newhope --tier standard",
            "none of the named schemes",
        ),
        ("compare --rounds 0", "--rounds"),
        ("compare --rounds 1000001", "--rounds"),
        ("compare --json --csv", "cannot be used with"),
        ("compare --parts newhope", "cannot be used with"),
        ("compare --html - --json", "takes standard output"),
        ("completions tcsh", "possible values: bash"),
    ] {
        run(line).fails(2, cause);
    }
    latkex(["list"])
        .env("LATKEX_BACKEND", "sse9")
        .run()
        .fails(2, "LATKEX_BACKEND must be");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let formats = ["--json", "--csv", "--markdown", "--html -", "newhope"];
    let compares = formats.map(|format| format!("compare x25519 --rounds 1 {format}"));
    let others = ["list", "list --json", "man", "completions bash", "--help"];
    for line in compares.iter().map(String::as_str).chain(others) {
        let ran = latkex(line.split(' ')).run_unheard();
        assert_eq!((ran.ok(), ran.stderr()), Default::default(), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    latkex(["list"])
        .stdout(full)
        .run()
        .fails(1, "cannot write to standard output");
}

#[test]
fn completions_and_man_pages_cover_the_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "PowerShell"] {
        assert!(
            latkex(["completions", shell])
                .run()
                .ok()
                .contains("respond")
        );
    }
    assert!(run("man").ok().contains(r"latkex\-compare(1)"));
    let folder = tempfile::tempdir().unwrap();
    latkex(["man", "--out", "man/man1"])
        .current_dir(&folder)
        .run()
        .ok();
    let page = fs::read_to_string(folder.path().join("man/man1/latkex-compare.1")).unwrap();
    assert!(page.contains(r"\-\-rounds") && page.contains("Examples"));
}
