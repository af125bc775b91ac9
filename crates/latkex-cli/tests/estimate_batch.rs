//! `latkex estimate --batch`, and through it the lattice estimator's own results.

mod common;

use common::{Ran, Run, latkex};
use serde_json::{Value, json};

fn batch(options: &[&str], file: impl AsRef<[u8]>) -> Ran {
    latkex(["estimate", "--batch", "-"])
        .args(options)
        .feed(file)
}

fn records(lines: &str) -> Vec<Value> {
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

const GOOD: &str = r#"{"name": "A", "n": 512, "q": 3329, "m": 512, "secret": {"kind": "binomial", "eta": 3}, "error": {"kind": "binomial", "eta": 3}}"#;

#[test]
#[cfg_attr(not(outside_vectors), ignore = "LATKEX_VECTORS is not set")]
fn outside_vectors_of_the_lattice_estimator() {
    let file =
        std::fs::read_to_string(common::vectors("estimates/lattice-estimator.jsonl")).unwrap();
    let expected = records(&file);
    let [reference, wide, core_svp] = [
        ["--search", "reference"],
        ["--search", "wide"],
        ["--model", "newhope"],
    ]
    .map(|options| records(&batch(&options, &file).ok()));
    assert!(expected.len() >= 32 && reference.len() == expected.len());
    for (i, expected) in expected.iter().enumerate() {
        let name = &expected["name"];
        assert_eq!(&reference[i]["name"], name);
        for attack in ["usvp", "bdd", "dual", "dual_hybrid"] {
            let [theirs, ours, wide] =
                [expected, &reference[i], &wide[i]].map(|record| &record["attacks"][attack]);
            let bits = |cost: &Value| cost["log2_rop"].as_f64().unwrap();
            assert!(
                (bits(ours) - bits(theirs)).abs() < 0.01,
                "{name}: {ours}, not {theirs}"
            );
            assert!(bits(wide) <= bits(ours) + 1e-4, "{name}: {wide}");
            for (setting, value) in ours.as_object().unwrap() {
                assert!(
                    setting == "log2_rop" || theirs[setting] == *value,
                    "{name}: {ours}, not {theirs}"
                );
            }
        }

        // Core-SVP has no embedding coordinate. It also makes full use of a wide secret's samples.
        let [theirs, ours] = [
            &expected["attacks"]["usvp_adps16"]["beta"],
            &core_svp[i]["primal"]["b"],
        ]
        .map(|b| b.as_u64().unwrap());
        let has_a_wide_secret = wide[i]["notes"].to_string().contains("Wide secret");
        assert!(
            ours <= theirs && (theirs - ours <= 1 || has_a_wide_secret),
            "{name}: {ours}, not {theirs}"
        );
    }
}

#[test]
fn results_keep_their_order_on_any_number_of_cores() {
    let line = |i: u32| {
        format!(
            "{}\n",
            json!({ "name": format!("n{i}"), "n": 700 - 5 * i, "q": 3329, "error": "binomial:2" })
        )
    };
    let file: String = (0..100).map(line).collect();
    let [one, three] = ["1", "3"].map(|threads| {
        let mut command = latkex(["estimate", "--batch", "-", "--model", "newhope"]);
        command.env("RAYON_NUM_THREADS", threads).feed(&file).ok()
    });
    assert_eq!(one, three);
    let names: Vec<_> = records(&one)
        .iter()
        .map(|record| record["name"].clone())
        .collect();
    assert_eq!(names, (0..100).map(|i| format!("n{i}")).collect::<Vec<_>>());
}

#[test]
fn a_bad_line_gets_an_error_in_its_place() {
    let with = |from: &str, to: &str| GOOD.replacen(from, to, 1).into_bytes();
    let bad = [
        (b"{\"n\": 512,".to_vec(), "not valid JSON"),
        (b"[1, 2]".to_vec(), "one JSON object"),
        (b"{\"name\": \"caf\xe9\"}".to_vec(), "not text"),
        (vec![b'x'; 5 << 20], "4 MiB"),
        (with("\"n\"", "\"dimension\""), "\"n\" is missing"),
        (with("512", "200000"), "131072"),
        (with("3329", "-1"), "\"q\": expected"),
        (with("3329", "2"), "too large"),
        (with("binomial", "laplace"), "\"secret\": expected"),
        (with("\"eta\"", "\"k\""), "\"eta\" is missing"),
    ];
    let lines = bad
        .iter()
        .map(|(line, _)| [line, &b"\n"[..], GOOD.as_bytes(), b"\n"].concat());
    let ran = batch(&[], lines.collect::<Vec<_>>().concat());
    let records = records(&ran.fails(1, "10 of 20 lines").stdout());
    assert_eq!(records.len(), 20);
    for (i, (pair, (_, cause))) in records.chunks(2).zip(bad).enumerate() {
        assert!(
            pair[0]["error"].as_str().unwrap().contains(cause),
            "{}",
            pair[0]
        );
        assert_eq!(pair[0]["line"], 2 * i + 1);
        assert_eq!(pair[1]["gate_bits"], 139);
    }
    batch(&[], " \n\n").fails(1, "no instance");
}

#[test]
fn a_file_gives_the_same_however_it_was_saved() {
    let expected = batch(&[], GOOD).ok();
    let utf16: Vec<u8> = format!("\u{feff}{GOOD}\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let from_a_data_frame = GOOD.replace("512", "512.0").replace("3329", "3.329e+3");
    let short = r#"{"name":"A","n":"2^9","q":"3329","m":512,"secret":"binomial:3","error":"Binomial:3","more":[]}"#;
    for file in [
        utf16,
        format!("\u{feff} {GOOD}\r\r").into(),
        from_a_data_frame.into(),
        short.into(),
    ] {
        assert_eq!(batch(&[], file).ok(), expected);
    }
}

#[test]
fn a_modulus_may_be_past_any_float() {
    let line = format!(
        r#"{{"n": 65536, "q": 1{}, "secret": "ternary", "error": "gaussian:3.19"}}"#,
        "0".repeat(500)
    );
    let record = &records(&batch(&["--model", "newhope"], line).ok())[0];
    let log2_q = record["parts"][0]["log2_q"].as_f64().unwrap();
    assert!((log2_q - 500.0 * 10_f64.log2()).abs() < 1e-9, "{record}");
}

#[test]
fn a_name_stays_text_in_csv() {
    let csv = batch(&["--csv"], GOOD.replace("\"A\"", r#""=1+1,\"x\"""#)).ok();
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let row: std::collections::HashMap<String, String> =
        reader.deserialize().next().unwrap().unwrap();
    assert_eq!(
        [&row["name"], &row["usvp"], &row["error"]],
        ["'=1+1,\"x\"", "143.7717", ""]
    );
}
