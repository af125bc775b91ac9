//! `--own SPEC`: running, rating and finding parameters of one's own.

mod common;

use common::{Run, latkex};
use serde_json::{Value, json};

fn run(line: &str) -> common::Ran {
    latkex(line.split(' ')).run()
}

fn compare(spec: &str, rounds: u32) -> Value {
    let rounds = rounds.to_string();
    let mut command = latkex(["compare", "--own", spec, "--rounds", &rounds, "--json"]);
    command.run().json()["results"][0].take()
}

#[test]
fn a_named_sets_parameters_get_its_figures() {
    for (name, spec) in [
        (
            "frodo16-recommended",
            "frodo16:n=752,q=2^15,noise=table:1206:919:406:104:15:1,sigma=1.3228757",
        ),
        ("newhope", "newhope:n=1024,q=12289,noise=binomial:16"),
        ("jarjar", "newhope:n=512,q=12289,noise=binomial:24,group=2"),
    ] {
        let results = run(&format!("compare {name} --own {spec} --rounds 2 --json")).json();
        let [named, own] = [0, 1].map(|index| results["results"][index].as_object().unwrap());
        assert!(named.keys().eq(own.keys()));
        for field in "message_bytes lattice_classical_bits lattice_quantum_bits gate_bits key_bits log2_failure tier disagreements".split(' ') {
            assert_eq!(named[field], own[field], "{name}: {field}");
        }
    }
}

#[test]
fn the_table_and_the_report_say_what_ran() {
    let specs = [
        (
            "frodo16:n=752,q=2^15,noise=gaussian:1.32,bits=4,rows=8,columns=8,drop=2",
            "tuned 16-bit",
            "9792+9784",
        ),
        (
            "frodo16:n=100,q=2^15,noise=binomial:2,bits=4,rows=3,columns=5,drop=0",
            "general 16-bit",
            "954+565",
        ),
        (
            "frodo16:n=100,q=2^20,noise=table:1:1,bits=4,rows=8,columns=8,drop=0",
            "general 32-bit",
            "2016+2008",
        ),
        (
            "newhope:n=256,q=7681,noise=binomial:8,group=4",
            "general 32-bit",
            "448+480",
        ),
    ];
    let own: String = specs
        .iter()
        .map(|(spec, ..)| format!(" --own {spec}"))
        .collect();
    let [text, page] =
        ["", " --html -"].map(|format| run(&format!("compare --rounds 1{own}{format}")).ok());
    for ((spec, kernels, bytes), number) in specs.into_iter().zip(1..) {
        let rows: Vec<_> = text
            .lines()
            .filter(|line| line.starts_with(&format!("own-{number} ")))
            .collect();
        assert!(
            rows[0].contains(bytes) && rows[1].contains(kernels) && rows[1].ends_with(spec),
            "{text}"
        );
        assert!(page.contains(spec));
    }
    assert!(!text.contains("x-wing"));
}

#[test]
fn a_spec_is_read_as_people_type_it() {
    let name = "frodo16:n=352,q=2^11,noise=table:88:61:20:3,bits=1,rows=8,columns=8,drop=0";
    for spec in [
        name,
        "Frodo: N=352, Q=2,048, bits = 1, noise = table: 88, 61, 20, 3,\r\n",
        "frodo16:noise=table:[88 61 20 3 0],q=2**11,n=352,bits=1",
    ] {
        assert_eq!(compare(spec, 1)["name"], name, "{spec}");
    }
}

#[test]
fn parameters_that_cannot_work_get_a_reason() {
    for (spec, cause) in [
        ("kyber:n=256", "must start with frodo16: or newhope:"),
        ("newhope", "n= is missing"),
        ("newhope:1024", "expected NAME=VALUE"),
        ("newhope:n=1024,q=12289", "noise= is missing"),
        ("newhope:n=1024,n=512", "n is given twice"),
        ("newhope:n=1024,drop=1", "\"drop\" is not one of its fields"),
        ("newhope:n=-1", "n: expected a positive whole number"),
        ("newhope:n=1000,q=12289,noise=binomial:8", "a power of two"),
        ("newhope:n=1024,q=7681,noise=binomial:8", "1 modulo 2n"),
        (
            "newhope:n=1024,q=2^99,noise=binomial:8",
            "q: it is too large",
        ),
        ("frodo16:n=752,q=12289,noise=binomial:2", "a power of two"),
        (
            "frodo16:n=752,q=2^15,noise=binary",
            "expected gaussian:SIGMA",
        ),
        ("frodo16:n=752,q=2^15,noise=gaussian:nan", "sigma must be"),
        (
            "frodo16:n=752,q=2^15,noise=table:1:1,sigma=3",
            "does not approximate",
        ),
        (
            "frodo16:n=752,q=2^15,noise=binomial:2,bits=14",
            "room for the hint",
        ),
        (
            "frodo16:n=752,q=2^15,noise=binomial:2,drop=10",
            "rounding alone",
        ),
        (
            "frodo16:n=752,q=2^15,noise=binomial:2,rows=0,bits=4",
            "number of rows",
        ),
    ] {
        assert_eq!(
            run(&format!("compare --own {spec}"))
                .fails(2, cause)
                .stdout(),
            ""
        );
    }
    run("compare --own frodo16:n=64,q=2^8,noise=gaussian:4 --rounds 5")
        .fails(1, "noise is too wide");
}

/// `compare` draws from the system, so the margin is wide; `estimate --simulate` has the close check.
#[test]
fn a_set_that_fails_often_is_no_fault() {
    let result = compare("frodo16:n=32,q=2^11,noise=binomial:2,bits=2,drop=4", 2000);
    let expected = 2000.0 * result["log2_failure"].as_f64().unwrap().exp2();
    assert!(
        expected > 30.0 && result["disagreements"].as_u64() > Some(0),
        "{result}"
    );
}

#[test]
fn what_the_search_finds_runs_with_the_same_figures() {
    let sets =
        run("estimate search --security 100 --attacker classical --failure 1e-9 --json").json();
    for (set, seed_bytes) in sets.as_array().unwrap().iter().zip([32, 16]) {
        let result = compare(set["spec"].as_str().unwrap(), 3);
        let bytes = [0, 1].map(|index| set["message_bytes"][index].as_u64().unwrap());
        assert_eq!(
            result["message_bytes"],
            json!([bytes[0] + seed_bytes, bytes[1]])
        );
        for field in ["log2_failure", "key_bits"] {
            assert_eq!(result[field], set[field], "{set}");
        }
        assert!(result["lattice_classical_bits"].as_u64() >= Some(100));
    }
    assert!(sets[1]["drop"].as_u64() > Some(0));
}

#[test]
fn sets_that_fail_often_do_so_at_the_computed_rate() {
    for spec in [
        "frodo16:n=64,q=2^10,noise=binomial:4,bits=2",
        "frodo16:n=64,q=2^12,noise=binomial:2,bits=3,drop=4,rows=2,columns=3",
        "frodo16:n=32,q=2^11,noise=binomial:2,bits=2,drop=4",
        "frodo16:n=50,q=2^20,noise=table:1:1,bits=4,drop=11,rows=5,columns=3",
        "newhope:n=64,q=769,noise=binomial:16",
    ] {
        let report = run(&format!(
            "estimate --own {spec} --simulate 40000 --seed 1 --json"
        ))
        .json();
        let [failures, rate] =
            ["failures", "computed_rate"].map(|name| report["simulation"][name].as_f64().unwrap());
        // The computed rate counts a run once for each wrong entry, so it is a little high.
        let (expected, margin) = (40_000.0 * rate, 4.0 * (40_000.0 * rate).sqrt());
        assert!(expected > 100.0, "{spec}: {expected}");
        assert!(
            (0.9 * expected - margin..expected + margin).contains(&failures),
            "{spec}: {failures}, not {expected}"
        );
    }
}
