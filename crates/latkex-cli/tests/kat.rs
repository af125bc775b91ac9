//! `latkex kat`.

mod common;

use std::fs;

use common::{Run, latkex, vectors};
use latkex::{Kem, MlKem512};
use serde_json::{Value, json};

const LIMIT: usize = 4 << 20;

/// A vector whose answer comes from the library's typed interface, not from `kat`.
fn keygen() -> Value {
    let key = MlKem512::from_seed(&[7; 64]).unwrap();
    json!({
        "scheme": "ml-kem-512",
        "op": "keygen",
        "in": {"seed": "07".repeat(64)},
        "out": {"ek": hex::encode(key.public_key().as_bytes()), "dk": hex::encode(key.to_bytes())},
    })
}

fn with(mut vector: Value, pointer: &str, value: Value) -> String {
    *vector.pointer_mut(pointer).unwrap() = value;
    vector.to_string()
}

fn exchange(scheme: &str, input: Value) -> String {
    json!({"scheme": scheme, "op": "exchange", "in": input, "out": {}}).to_string()
}

fn outside_files() -> impl Iterator<Item = (std::path::PathBuf, String)> {
    const FAMILIES: [(&str, &str); 8] = [
        ("hybrids/mlkem", "768-p256 1024-p384"),
        (
            "hybrids/frodo",
            "976aes-p384 976shake-p384 1344aes-p384 1344shake-p384",
        ),
        ("", "x-wing bcns15 newhope newhope-tor"),
        ("ml-kem-", "512 768 1024"),
        ("frodo16-", "challenge classical recommended paranoid"),
        (
            "frodokem-",
            "640-aes 976-aes 1344-aes 640-shake 976-shake 1344-shake",
        ),
        ("efrodokem-", "640-aes 976-aes 1344-aes"),
        ("efrodokem-", "640-shake 976-shake 1344-shake"),
    ];
    let names = FAMILIES.into_iter().flat_map(|(family, sets)| {
        sets.split(' ')
            .map(move |set| format!("{family}{set}.jsonl"))
    });
    let read = |path| (fs::read_to_string(&path).unwrap(), path);
    names
        .map(|name| vectors(&name))
        .map(read)
        .map(|(text, path)| (path, text))
}

#[test]
#[cfg_attr(not(outside_vectors), ignore = "LATKEX_VECTORS is not set")]
fn outside_vectors_pass_on_every_back_end() {
    for (path, text) in outside_files() {
        for backend in ["portable", "avx2", "avx2-vaes", "avx512"] {
            let said = latkex(["kat"])
                .arg(&path)
                .env("LATKEX_BACKEND", backend)
                .run()
                .ok();
            // A CPU that lacks a back end falls back on a lower one.
            let used = if backend == "portable" {
                "portable)"
            } else {
                ""
            };
            assert!(
                said.contains(&format!(": {} passed ({used}", text.lines().count())),
                "{said}"
            );
        }
    }
}

#[test]
#[cfg_attr(not(outside_vectors), ignore = "LATKEX_VECTORS is not set")]
fn outside_vectors_are_answered_without_their_answers() {
    let parse =
        |text: &str| -> Vec<Value> { text.lines().map(|line| line.parse().unwrap()).collect() };
    for (path, text) in outside_files() {
        let mut questions = String::new();
        for mut vector in parse(&text) {
            vector.as_object_mut().unwrap().remove("out").unwrap();
            questions += &format!("{vector}\n");
        }
        let answers = latkex(["kat", "--respond", "-"]).feed(questions).ok();
        assert!(parse(&answers) == parse(&text), "{}", path.display());
    }
}

#[test]
fn an_answer_replaces_out_and_keeps_other_fields() {
    let mut expected = keygen();
    expected["tcId"] = json!(12);
    let question = with(expected.clone(), "/out", json!({"ek": "00"}));
    assert_eq!(
        latkex(["kat", "--respond", "-"]).feed(question).json(),
        expected
    );
}

#[test]
fn an_answer_keeps_numbers_as_they_were_written() {
    let (long, vector) = ("9".repeat(400), keygen().to_string());
    for id in [
        "123456789012345678901234567890",
        "1.10",
        "-0",
        "[1e400]",
        &long,
    ] {
        let line = format!("{{\"z\":{id},\"a\\\"\":0,{}\n", &vector[1..]);
        assert_eq!(latkex(["kat", "--respond", "-"]).feed(&line).ok(), line);
    }
}

#[test]
fn every_mismatch_is_named_and_later_files_still_run() {
    let folder = tempfile::tempdir().unwrap();
    let [ek, dk] = ["/out/ek", "/out/dk"].map(|field| with(keygen(), field, json!("00")));
    fs::write(
        folder.path().join("bad"),
        format!("{ek}\n{}\n\n{dk}", keygen()),
    )
    .unwrap();
    fs::write(folder.path().join("good"), keygen().to_string()).unwrap();
    let ran = latkex(["kat", "bad", "absent", "good"])
        .current_dir(&folder)
        .run();
    ran.fails(1, "bad:1: ml-kem-512 keygen: mismatch in ek\n")
        .fails(1, "bad:4: ml-kem-512 keygen: mismatch in dk\n")
        .fails(1, "bad: 2 of 3 vectors failed")
        .fails(1, "cannot read absent")
        .fails(1, "2 of 3 files failed");
    assert!(ran.stdout().starts_with("good: 1 passed"));
    latkex(["kat", "bad", "good"])
        .current_dir(&folder)
        .run_unheard()
        .fails(1, "1 of 2 files");
}

#[test]
fn a_broken_line_is_reported_with_its_file_and_number() {
    let kem = |extra: &str, value| {
        exchange(
            "ml-kem-512",
            json!({"seed": "07".repeat(64), "coins": "07".repeat(32), extra: value}),
        )
    };
    let cases = [
        (
            "{\"scheme\":".into(),
            "EOF while parsing a value at column 10",
        ),
        ("[]".into(), "each line must be one JSON object"),
        ("[".repeat(10_000), "recursion limit"),
        ("{}".into(), "the line needs a string \"scheme\""),
        ("{\"scheme\":\"a\0\"}".into(), "the line is not text"),
        (
            with(keygen(), "/scheme", json!("ml-kem-513")),
            "unknown scheme \"ml-kem-513\"; the nearest are ml-kem-512",
        ),
        (
            with(keygen(), "/scheme", json!("newhope")),
            "newhope has no op \"keygen\"",
        ),
        (with(keygen(), "/op", json!("sign")), "unknown op \"sign\""),
        (
            with(keygen(), "/in", json!(3)),
            "the line needs an object \"in\"",
        ),
        (with(keygen(), "/in", json!({})), "in.seed is missing"),
        (
            with(keygen(), "/in/seed", json!(7)),
            "in.seed must be a hex string",
        ),
        (
            with(keygen(), "/in/seed", json!("0g")),
            "in.seed is not hex",
        ),
        (
            with(keygen(), "/in/seed", json!("00")),
            "the seed has 1 bytes, not 64",
        ),
        (with(keygen(), "/out", json!({})), "out.ek is missing"),
        (
            with(keygen(), "/out", json!({"pk": ""})),
            "\"out\" has an unknown field \"pk\"",
        ),
        (
            kem("flip", json!(768)),
            "in.flip must be an integer from 0 to 767",
        ),
        (
            kem("flip", json!(-1)),
            "in.flip must be an integer from 0 to 767",
        ),
        (
            kem("flop", json!(1)),
            "\"in\" has an unknown field \"flop\"",
        ),
        (
            exchange("newhope", json!({"s": [40_000]})),
            "in.s must be an array of 16-bit integers",
        ),
        (
            exchange("x25519", json!({})),
            "the scheme is invalid: it cannot run on given noise",
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (line, cause) in cases {
        fs::write(
            folder.path().join("v.jsonl"),
            format!("{}\r\n\r\n{line}\r\n", keygen()),
        )
        .unwrap();
        let ran = latkex(["kat", "v.jsonl"]).current_dir(&folder).run();
        ran.fails(1, &format!("error: v.jsonl:3: {cause}"));
        assert_eq!(ran.stdout(), "");
    }
}

#[test]
fn no_vectors_is_a_failure() {
    for text in ["", "\n \n", "\u{feff}"] {
        latkex(["kat", "-"])
            .feed(text)
            .fails(1, "standard input holds no vectors");
        latkex(["kat", "--respond", "-"])
            .feed(text)
            .fails(1, "holds no vectors");
    }
    latkex(["kat"]).run().fails(2, "<FILE>");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let line = keygen().to_string();
    let utf16 = |mark: &str, unit: fn(u16) -> [u8; 2]| {
        format!("{mark}{line}\r\n{line}\r\n")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    let upper = with(
        keygen(),
        "/out/ek",
        json!(keygen()["out"]["ek"].as_str().unwrap().to_uppercase()),
    );
    let files: [Vec<u8>; 8] = [
        format!("\u{feff}{line}\r\n\u{feff}{line}").into(),
        format!("{line}\r{line}\r").into(),
        format!("\n  {line}\t\n\n{line} \n\n").into(),
        format!(
            "{upper}\n{}",
            with(keygen(), "/scheme", json!("ML_KEM_512"))
        )
        .into(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        utf16("", u16::to_be_bytes),
    ];
    for file in files {
        assert!(latkex(["kat", "-"]).feed(file).ok().contains(": 2 passed"));
    }
}

#[test]
fn the_limit_is_on_a_line_and_not_on_the_file() {
    let mut line = keygen().to_string();
    line += &" ".repeat(LIMIT - line.len());
    assert!(
        latkex(["kat", "-"])
            .feed(format!("{line}\r\n{line}\n"))
            .ok()
            .contains("2 passed")
    );
    let too_long = latkex(["kat", "-"]).feed(format!("{line}\n{line} \n"));
    too_long.fails(1, "standard input:2: the line is over the limit of 4 MiB");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, keygen().to_string()).unwrap();
    for mode in [&["kat"][..], &["kat", "--respond"]] {
        let ran = latkex(mode).args([file.path(); 2]).run_unheard();
        assert_eq!((ran.ok(), ran.stderr()), Default::default());
    }
}
