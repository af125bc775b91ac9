//! `latkex estimate`, run as users run it.

mod common;

use std::collections::HashMap;

use common::{Ran, Run, latkex};
use serde_json::{Value, json};

fn run(line: &str) -> Ran {
    latkex(line.split(' ')).run()
}

#[track_caller]
fn text(line: &str) -> String {
    run(line).ok()
}

#[track_caller]
fn estimate(arguments: &str) -> Value {
    run(&format!("estimate {arguments} --json")).json()
}

/// The cheaper attack's cost, without the cap of a short key.
fn lattice_bits(report: &Value, attacker: &str) -> u64 {
    let [primal, dual] =
        ["primal", "dual"].map(|attack| report[attack][attacker].as_u64().unwrap());
    primal.min(dual)
}

#[track_caller]
fn assert_failure(name: &str, report: &Value, expected: Option<f64>) {
    let computed = report["log2_failure"].as_f64();
    match computed.zip(expected) {
        Some((computed, expected)) => {
            assert!(
                (computed - expected).abs() <= 0.2,
                "{name}: {computed}, not {expected}"
            );
        }
        None => {
            assert_eq!(computed, expected, "{name}");
            assert_eq!(report["failure_kind"], "never", "{name}");
        }
    }
}

#[test]
fn every_published_set_through_the_catalog() {
    // The primal and dual block sizes, the classical and quantum bits, and log2 of the failure rate.
    #[rustfmt::skip]
    let sets = [
        ("dxl-76", [121, 122, 35, 32], None),
        ("dxl-150", [311, 311, 90, 82], None),
        ("ding12-p30", [327, 327, 95, 86], None),
        ("ding12-p14", [967, 962, 281, 255], Some(-10.7)),
        ("bcns-91", [156, 156, 45, 41], None),
        ("bcns-180", [384, 384, 112, 101], None),
        ("bcns15", [296, 296, 86, 78], None),
        ("lpr-100", [179, 179, 52, 47], None),
        ("lpr-192", [414, 414, 121, 109], None),
        ("jarjar", [449, 448, 131, 118], Some(-50.3)),
        ("jarjar-cca", [449, 448, 131, 118], Some(-97.2)),
        ("newhope", [967, 962, 281, 255], Some(-112.2)),
        ("newhope-cca", [967, 962, 281, 255], Some(-112.2)),
        ("frodo16-challenge", [266, 266, 77, 70], Some(-41.8)),
        ("frodo16-classical", [442, 441, 128, 116], Some(-37.2)),
        ("frodo16-recommended", [489, 488, 142, 129], Some(-40.9)),
        ("frodo16-paranoid", [581, 579, 169, 153], Some(-35.8)),
        ("bliss-1", [269, 269, 78, 71], None),
        ("bliss-4", [301, 301, 88, 79], None),
        ("zzdsd2-100", [178, 178, 52, 47], Some(-70.4)),
        ("zzdsd2-210", [400, 399, 116, 105], Some(-105.8)),
        ("zzdsd1-81", [131, 131, 38, 34], Some(-69.9)),
        ("zzdsd1-160", [337, 337, 98, 89], Some(-70.4)),
        ("fsxy-106", [449, 448, 131, 118], Some(-50.3)),
        ("fsxy-229", [967, 962, 281, 255], Some(-110.6)),
        ("peikert-106", [269, 269, 78, 71], Some(-50.3)),
        ("peikert-192", [301, 301, 88, 79], Some(-112.2)),
        ("ml-kem-512", [405, 404, 118, 107], Some(-139.1)),
        ("ml-kem-768", [623, 620, 181, 164], Some(-165.2)),
        ("ml-kem-1024", [873, 868, 253, 230], Some(-175.2)),
        ("frodokem-640-aes", [485, 484, 141, 128], Some(-138.8)),
        ("frodokem-976-shake", [706, 703, 205, 186], Some(-199.6)),
        ("efrodokem-1344-aes", [929, 925, 270, 245], Some(-252.6)),
    ];
    for (name, expected, failure) in sets {
        let report = estimate(name);
        let [primal, dual] = ["primal", "dual"].map(|attack| report[attack]["b"].as_u64().unwrap());
        let [classical, quantum] = ["classical", "quantum"].map(|who| lattice_bits(&report, who));
        assert_eq!([primal, dual, classical, quantum], expected, "{name}");
        assert_eq!(report["weak"], primal < 200, "{name}");
        assert_failure(name, &report, failure);
    }
}

#[test]
fn the_reconstructed_zzdsd_sets() {
    for (numeral, expected) in [
        ("i", [51, 47]),
        ("ii", [129, 117]),
        ("iii", [97, 90]),
        ("iv", [226, 212]),
    ] {
        let level =
            |letter| estimate(&format!("zzdsd-{numeral}-{letter}"))["classical_bits"].clone();
        assert_eq!(["a", "b"].map(level), expected, "{numeral}");
    }
}

#[test]
fn every_scheme_but_the_baselines_has_a_level() {
    let catalog: Vec<Value> = serde_json::from_str(&text("list --json")).unwrap();
    assert!(catalog.len() > 20);
    let names: Vec<_> = catalog
        .iter()
        .map(|entry| entry["name"].as_str().unwrap())
        .collect();
    let reports = estimate(&names.join(" "));
    for (i, (entry, name)) in catalog.iter().zip(names).enumerate() {
        let report = &reports[i];
        assert_eq!(
            report["gate_bits"].is_null(),
            entry["kind"] == "baseline",
            "{name}"
        );
        assert_eq!(
            report["classical_bits"].is_null(),
            entry["kind"] == "baseline",
            "{name}"
        );
        assert_ne!(report["failure_kind"], "upper bound", "{name}");
    }
}

#[test]
fn a_short_key_caps_the_level() {
    for (name, expected) in [
        ("frodo16-challenge", json!([64, 32, 64])),
        ("frodo16-classical", json!([128, 64, 128])),
        ("jarjar-cca", json!([128, 64, 128])),
        ("fsxy-106", json!([128, 64, 128])),
        ("frodokem-976-aes", json!([192, 96, 192])),
        ("newhope", json!([281, 255, null])),
    ] {
        let report = estimate(name);
        let level = ["classical_bits", "quantum_bits", "capping_key_bits"].map(|key| &report[key]);
        assert_eq!(json!(level), expected, "{name}");
    }
    let compared = run("compare frodo16-challenge --rounds 1 --json").json();
    assert_eq!(compared["results"][0]["classical_bits"], 64);
    assert!(text("estimate frodo16-challenge").contains("capped by a key of 64 bits"));
}

#[test]
fn the_text_names_the_scale_the_weakness_and_the_category() {
    assert!(text("estimate dxl-76").contains("block size under 200"));
    assert!(text("estimate peikert-192").contains("Weakest part  bliss-4"));
    assert!(text("estimate ding12-p14").contains("once in 1680"));
    let ml_kem = text("estimate MLKEM768");
    for expected in [
        "181 bits classical, 164 quantum",
        "not NIST's categories",
        "NIST category  3",
    ] {
        assert!(ml_kem.contains(expected), "{ml_kem}");
    }
    assert!(!ml_kem.contains("Weak"), "{ml_kem}");
}

#[test]
fn the_frodo_model_gives_frodos_table_3() {
    let expected = json!({
        "m": 549, "b": 442, "classical": 138, "quantum": 126, "plausible": 100,
        "post_reduction": { "classical": 132, "quantum": 120, "plausible": 95 },
    });
    assert_eq!(
        estimate("frodo16-classical --model frodo")["primal"],
        expected
    );
    let own = "--n 592 --q 2^12 --table 1570,990,248,24,1 --variance 1 --model frodo";
    assert_eq!(estimate(own)["primal"], expected);
}

#[test]
fn the_frodo_models_headline_is_the_level_after_the_reduction() {
    let report = estimate("frodo16-recommended --model frodo");
    let after = &report["dual"]["post_reduction"];
    assert_eq!(&report["post_reduction"], after);
    assert_eq!(report["classical_bits"], 150);
    let headline = format!(
        "Security   {} bits classical, {} quantum, after",
        after["classical"], after["quantum"]
    );
    let printed = text("estimate frodo16-recommended --model frodo");
    assert!(printed.contains(&headline), "{printed}");
    assert!(estimate("frodo16-recommended")["post_reduction"].is_null());
}

#[test]
fn several_names_give_a_table_an_array_or_csv() {
    let names = "frodokem-976-aes zzdsd1-81 x25519";
    let each: Vec<_> = names.split(' ').map(estimate).collect();
    assert_eq!(estimate(names), json!(each));
    let apart =
        ["lattice_classical_bits", "lattice_quantum_bits", "key_bits"].map(|key| &each[0][key]);
    assert_eq!(apart, [205, 186, 192]);

    for model in ["newhope", "gates"] {
        let table = text(&format!("estimate {names} --model {model}"));
        let marked: Vec<_> = table
            .lines()
            .skip(1)
            .take(3)
            .map(|row| row.contains("broken"))
            .collect();
        assert_eq!(marked, [false, true, false], "{table}");
        assert!(text(&format!("estimate zzdsd1-81 --model {model}")).contains("Broken"));

        let csv = text(&format!("estimate {names} --model {model} --csv"));
        let mut reader = csv::Reader::from_reader(csv.as_bytes());
        let rows: Vec<HashMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
        let column = |name: &str| rows.iter().map(|row| row[name].clone()).collect::<Vec<_>>();
        assert_eq!(column("name").join(" "), names);
        assert_eq!(column("broken"), ["false", "true", "false"]);
        assert_eq!(column("n"), ["976", "512", ""]);
    }
    assert_eq!(
        run("estimate newhope nothing").fails(2, "nothing").stdout(),
        ""
    );
}

#[test]
fn own_parameters_rate_as_the_named_ones_do() {
    for (name, own) in [
        (
            "newhope",
            "--n 1024 --q 12289 --binomial 16 --decoding groups:4",
        ),
        (
            "bcns15",
            "--n 1024 --q 2^32-1 --sigma 3.192 --decoding cross-rounding",
        ),
        (
            "lpr-100",
            "--n 512 --q 12865537 --sigma 3.19 --decoding rounding",
        ),
        (
            "zzdsd1-81",
            "--n 512 --q 255111169 --sigma 3.2 --decoding signal --responder-sigma 31457.28",
        ),
        (
            "ml-kem-512",
            "--n 512 --q 3329 --binomial 3 --samples 768 --decoding compressed:10,4 \
             --positions 256 --responder-binomial 2",
        ),
        (
            "frodo16-recommended",
            "--n 752 --q 2^15 --table 1206,919,406,104,15,1 --variance 1.75 --samples 760 \
             --decoding cross-rounding:4 --positions 64",
        ),
    ] {
        let (named, own) = (estimate(name), estimate(own));
        for key in ["primal", "dual", "log2_failure", "failure_kind"] {
            assert_eq!(named[key], own[key], "{name}: {key}");
        }
    }
    let without_decoding = estimate("--n 1024 --q 12289 --binomial 16");
    assert!(without_decoding["failure_kind"].is_null());
}

#[test]
fn a_spec_rates_as_the_named_set_does_and_a_toy_is_still_simulated() {
    for model in ["newhope", "gates"] {
        let own = "--own newhope:n=1024,q=12289,noise=binomial:16";
        let both = estimate(&format!("newhope {own} --model {model}"));
        for key in [
            "primal",
            "classical_bits",
            "attacks",
            "log2_failure",
            "key_bits",
        ] {
            assert_eq!(both[0][key], both[1][key], "{model}: {key}");
        }
    }
    let frodo = "--own frodo16:n=752,q=2^15,noise=gaussian:1.32,bits=4 --model frodo";
    assert!(estimate(frodo)["post_reduction"]["quantum"].is_u64());

    let toy = "--own frodo16:n=16,q=2^8,noise=binomial:4,bits=2";
    run(&format!("estimate {toy}")).fails(2, "--simulate still counts");
    let report = estimate(&format!("{toy} --simulate 2000 --seed 1"));
    assert!(report["unrated"].is_string() && report["classical_bits"].is_null());
    assert!(
        report["simulation"]["failures"].as_u64().unwrap() > 0,
        "{report}"
    );
}

#[test]
fn numbers_can_be_typed_in_many_ways() {
    let with = |q: &str, table: &str| {
        latkex(["estimate", "--n", "352", "--q", q, "--table", table])
            .run()
            .ok()
    };
    let expected = with("2048", "88,61,20,3");
    for q in [
        "2^11",
        "2**11",
        " 2_048 ",
        "2^12 − 2048",
        "2e3+48",
        "2.048e3",
        "2,048",
    ] {
        assert_eq!(with(q, "88,61,20,3"), expected, "{q}");
    }
    for table in [
        "[88, 61, 20, 3]",
        "88 61\t20 3\r\n",
        "88;61;20;3",
        "88,61,20,3,0,",
    ] {
        assert_eq!(with("2048", table), expected, "{table}");
    }
    assert_eq!(
        estimate("--n 2^15 --q 2^881 --sigma 3.19")["parts"][0]["log2_q"],
        881.0
    );
}

#[test]
fn bad_input_is_a_usage_error_that_names_it() {
    for (arguments, cause) in [
        (
            "--n 0 --q 12289 --sigma 3",
            "n must be from 1 to 131072, not 0",
        ),
        (
            "--n 131073 --q 12289 --sigma 3",
            "n must be from 1 to 131072",
        ),
        ("--n -5 --q 12289 --sigma 3", "'--n <N>'"),
        ("--n 512.5 --q 12289 --sigma 3", "'--n <N>'"),
        ("--n 512 --q 0 --sigma 3", "q must be"),
        ("--n 512 --q -7 --sigma 3", "'--q <Q>'"),
        ("--n 512 --q NaN --sigma 3", "'--q <Q>'"),
        ("--n 512 --q 2^99999 --sigma 3", "too large"),
        ("--n 512 --q 12289 --sigma NaN", "sigma must be"),
        ("--n 512 --q 12289 --sigma -1", "sigma must be"),
        ("--n 512 --q 12289 --sigma 3,19", "decimal point"),
        ("--n 512 --q 12289 --sigma 9000", "sigma 9000 is too large"),
        ("--n 512 --q 12289 --variance -1", "variance must be"),
        ("--n 512 --q 12289 --binomial 0", "binomial must be"),
        ("--n 512 --q 12289 --binomial 2 --sigma 3", "binomial 2"),
        ("--n 512 --q 12289 --table 8", "table must"),
        ("--n 512 --q 12289 --table 8,,1", "a weight is missing"),
        (
            "--n 512 --q 12289 --table 88,61,20,3 --sigma 30",
            "does not approximate",
        ),
        ("--n 512 --q 12289 --sigma 3 --samples 0", "samples must be"),
        ("--n 512 --q 12289", "the noise is missing"),
        ("--n 512 --sigma 3", "--q is missing"),
        (
            "--n 512 --q 2^70 --sigma 3 --decoding rounding",
            "below 2^64",
        ),
        (
            "--n 512 --q 12289 --sigma 3 --decoding groups:3",
            "group size",
        ),
        (
            "--n 512 --q 12289 --sigma 3 --decoding magic",
            "cross-rounding",
        ),
        ("--n 512 --q 12289 --sigma 3 --simulate 10", "--simulate"),
        ("newhope --n 512", "--n"),
        ("newhope --sigma 3", "--sigma"),
        ("newhope --simulate 0", "--simulate must be"),
        ("newhop", "newhope"),
        ("renyi --binomial 16 --order 1", "order must be"),
        ("table --sigma 1 --bits 99 --order 5", "bits must be"),
        ("search --security 0", "security must be"),
        ("search --security 128 --failure 2", "--failure"),
    ] {
        let refusal = run(&format!("estimate {arguments}"));
        assert_eq!(refusal.fails(2, cause).stdout(), "", "{arguments}");
    }
}

#[test]
fn ding12_p14_fails_as_often_as_computed() {
    let simulation = &estimate("ding12-p14 --simulate 100000 --seed 1")["simulation"];
    let expected = 1e5 * simulation["computed_rate"].as_f64().unwrap();
    let failures = simulation["failures"].as_f64().unwrap();
    // The seed fixes the count. Four standard deviations leave room for other ways to draw noise.
    assert!(
        (failures - expected).abs() < 4.0 * expected.sqrt(),
        "{simulation}"
    );
    let [low, high] = [0, 1].map(|end| 1e5 * simulation["interval"][end].as_f64().unwrap());
    assert!(
        low < failures && failures < high && high - low < 45.0,
        "{simulation}"
    );
}

#[test]
fn a_seed_gives_the_same_count_on_any_number_of_cores() {
    let on = |threads: &str| {
        let mut command = latkex("estimate ding12-p14 --simulate 10000 --seed 7".split(' '));
        command.env("RAYON_NUM_THREADS", threads).run().ok()
    };
    assert_eq!(on("1"), on("3"));
}

#[test]
fn a_sound_scheme_shows_no_failures() {
    let report = text("estimate ml-kem-512 --simulate 100");
    assert!(
        report.contains("0 of 100 runs failed") && report.contains("inside"),
        "{report}"
    );
}

#[test]
fn divergences_and_tables() {
    let newhope = text("estimate renyi --binomial 16 --order 9 --draws 5120");
    assert!(
        newhope.contains("1.000636") && newhope.contains("25.9 over"),
        "{newhope}"
    );
    let d3 = estimate("table --variance 1.75 --bits 12 --order 100");
    assert_eq!(d3["table"], json!([1206, 919, 406, 104, 15, 1]));
    assert!((d3["divergence"].as_f64().unwrap() - 1.000301).abs() < 1e-6);
}

#[test]
fn what_the_search_finds_can_be_estimated_again() {
    let sets = estimate("search --security 100 --attacker classical --failure 1e-9 --key-bits 256");
    assert_eq!(
        [&sets[0]["family"], &sets[1]["family"]],
        ["newhope", "frodo"]
    );
    for set in sets.as_array().unwrap() {
        let command = set["command"].as_str().unwrap();
        let again = estimate(command.strip_prefix("latkex estimate ").unwrap());
        for key in ["primal", "dual", "log2_failure"] {
            assert_eq!(set[key], again[key], "{command}");
        }
        assert!(lattice_bits(&again, "classical") >= 100);
        assert!(again["log2_failure"].as_f64().unwrap() <= 1e-9f64.log2());
    }
}

#[test]
fn every_example_in_the_help_runs() {
    for command in [
        "estimate",
        "estimate max-q",
        "estimate min-n",
        "estimate sweep",
        "estimate renyi",
        "estimate table",
        "estimate search",
    ] {
        let help = text(&format!("{command} --help"));
        let examples = help
            .lines()
            .filter_map(|line| line.strip_prefix("  latkex "));
        // The long simulation has a test of its own.
        let outputs: Vec<_> = examples
            .map(|line| text(&line.replace("100000", "10")))
            .collect();
        assert!(
            !outputs.is_empty() && outputs.iter().all(|it| !it.is_empty()),
            "{help}"
        );
    }
}
