//! `latkex compare --parts`.

mod common;

use common::{Run, latkex};

#[test]
fn every_building_block_is_timed() {
    let report = latkex(["compare", "--parts", "--rounds", "2", "--json"])
        .run()
        .json();
    let parts = report["parts"].as_array().unwrap();
    assert!(
        parts
            .iter()
            .all(|part| part["rounds"] == 2 && part["median_ns"].as_u64() > Some(0))
    );

    let has = |setting: &str, operation: &str| {
        let mut named = parts.iter().filter(|part| part["operation"] == operation);
        named.any(|part| part["setting"].as_str().unwrap().starts_with(setting))
    };
    for sampler in [
        "rejection",
        "CDF scan",
        "Knuth-Yao",
        "Ziggurat",
        "Bernoulli",
    ] {
        assert!(
            has("sigma 3.19,", sampler) && has("sigma 425396,", sampler),
            "{sampler}"
        );
    }
    for scheme in [
        "dxl-76",
        "ding12-p14",
        "bcns-180",
        "lpr-192",
        "jarjar",
        "newhope",
        "zzdsd2-210",
    ] {
        assert!(
            ["noise", "product", "transform", "inverse", "hint", "key"]
                .iter()
                .all(|operation| has(scheme, operation)),
            "{scheme}"
        );
    }
    for scheme in ["frodo16-recommended", "newhope"] {
        assert!(
            ["generate", "initiate", "initiate cached"]
                .iter()
                .all(|operation| has(scheme, operation))
        );
    }
    assert!(has("zzdsd-ii-b", "online") && has("zzdsd1-81 (broken)", "offline"));
    assert!(has("bliss-4", "sign") && has("2048 bytes", "SHAKE256"));
}
