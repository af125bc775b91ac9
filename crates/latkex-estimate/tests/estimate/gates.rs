//! Gate counts: the lattice estimator's figures, what the wide search adds, and seeded properties.

use latkex_estimate::Distribution::{self, Binomial, Gaussian, Uniform};
use latkex_estimate::gates::Method::{self, Bdd, Dual, DualHybrid, Usvp};
use latkex_estimate::gates::Search::{Reference, Wide};
use latkex_estimate::{Error, Instance, Modulus};

use crate::assert_near;
use crate::instances::Draws;

fn even(n: u32, q: u128, noise: Distribution, samples: u64) -> Instance {
    Instance::new(n, q.into(), noise, noise, Some(samples)).unwrap()
}

/// As the lattice estimator gives them at commit 27a581bb.
#[test]
fn ml_kem_512_by_the_reference_search() {
    let costs = even(512, 3329, Binomial { eta: 3 }, 512)
        .gates(Reference)
        .unwrap();
    for (method, log2_rop, beta, d) in [
        (Usvp, 143.7717, 406, 998),
        (Bdd, 140.1995, 389, 1005),
        (Dual, 149.8843, 424, 1024),
        (DualHybrid, 139.6560, 387, 974),
    ] {
        let cost = costs.get(method).unwrap();
        assert_near(&method.to_string(), cost.log2_rop, log2_rop, 1e-4);
        assert_eq!((cost.beta, cost.d), (beta, d), "{method}");
    }
    let best = costs.cheapest();
    assert_eq!([best.p, best.zeta, best.t], [5, 0, 50].map(Some));
    assert_eq!(costs.get(Bdd).unwrap().eta, Some(422));
}

#[test]
fn the_wide_search_finds_the_fft_that_the_reference_stops_short_of() {
    for (instance, reference, wide) in [
        (
            even(640, 1 << 15, Gaussian { sigma: 2.8 }, 656),
            170.1,
            163.9,
        ),
        (
            even(976, 1 << 16, Gaussian { sigma: 2.3 }, 992),
            231.5,
            223.5,
        ),
        (even(1024, 12289, Binomial { eta: 16 }, 1024), 307.7, 293.2),
        (even(512, 12289, Binomial { eta: 24 }, 512), 161.9, 155.6),
    ] {
        for (search, expected) in [(Reference, reference), (Wide, wide)] {
            let cost = instance.gates(search).unwrap().get(DualHybrid).unwrap();
            assert_near(&format!("{instance:?}"), cost.log2_rop, expected, 0.05);
        }
    }
}

#[test]
fn with_few_samples_the_wide_search_takes_larger_blocks_and_no_more_samples() {
    let instance = even(640, 4096, Distribution::TERNARY, 400);
    let [reference, wide] = [Reference, Wide].map(|search| instance.gates(search).unwrap());
    assert_eq!(reference.get(DualHybrid).unwrap().m, Some(640));
    for method in [Dual, DualHybrid] {
        let cost = wide.get(method).unwrap();
        assert!(cost.m == Some(400) && cost.beta > 400, "{cost:?}");
        assert!(cost.log2_rop < reference.get(method).unwrap().log2_rop - 1.0);
    }
}

#[test]
fn a_wide_secret_is_traded_for_the_error_where_the_samples_allow() {
    let (narrow, uniform) = (Gaussian { sigma: 2.0 }, Uniform { lo: 0, hi: 8191 });
    let gates = |secret, error, samples| {
        let instance = Instance::new(400, 8192.into(), secret, error, samples).unwrap();
        instance.gates(Reference).unwrap()
    };
    assert_eq!(gates(uniform, narrow, None), gates(narrow, narrow, None));
    assert_eq!(
        gates(uniform, narrow, Some(800)),
        gates(narrow, narrow, Some(400))
    );
    let wider = Gaussian { sigma: 5.0 };
    assert_eq!(
        gates(wider, narrow, Some(400)),
        gates(narrow, wider, Some(400))
    );
    assert!(gates(wider, narrow, Some(700)).get(Usvp).unwrap().d <= 700);
}

#[test]
fn the_largest_instances() {
    let error = Gaussian { sigma: 3.19 };
    let at = |log2_q| {
        Instance::new(
            1 << 17,
            Modulus::from_log2(log2_q),
            Distribution::TERNARY,
            error,
            None,
        )
        .unwrap()
    };
    for search in [Reference, Wide] {
        assert_near(
            "2^3500",
            at(3500.0).gates(search).unwrap().cheapest().log2_rop,
            128.9,
            0.05,
        );
    }
    // Past the original's largest block, only the wide search has an answer.
    assert!(at(500.0).gates(Wide).unwrap().cheapest().beta > 4000);
    let refusal = at(500.0).gates(Reference).unwrap_err().to_string();
    assert!(refusal.contains("the wide search"), "{refusal}");
}

#[test]
fn the_wide_search_is_never_dearer_and_keeps_to_the_samples() {
    let (mut draws, mut compared) = (Draws::new(1), 0);
    for _ in 0..100 {
        let instance = draws.usable();
        let (n, samples) = (
            u64::from(instance.n()),
            instance.samples().unwrap_or(1 << 40),
        );
        let Ok(wide) = instance.gates(Wide) else {
            continue;
        };
        for cost in Method::ALL.iter().filter_map(|&method| wide.get(method)) {
            let used = cost
                .m
                .map_or(u64::from(cost.d).saturating_sub(n), u64::from);
            assert!(used <= samples, "{instance:?}: {cost:?}");
        }
        let Ok(reference) = instance.gates(Reference) else {
            continue;
        };
        // Beyond 2^500 the reference's bdd cuts its last step short.
        let rightful = |method| method != DualHybrid || samples >= n;
        for &method in Method::ALL.iter().filter(|&&method| rightful(method)) {
            if let Some(theirs) = reference.get(method).filter(|cost| cost.log2_rop < 500.0) {
                let ours = wide.get(method).map(|cost| cost.log2_rop);
                assert!(
                    ours.is_some_and(|ours| ours <= theirs.log2_rop + 1e-5),
                    "{instance:?}: {ours:?}, {theirs:?}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 300, "{compared}");
}

#[test]
fn a_harder_problem_is_never_cheaper_by_more_than_a_step() {
    /// One block size, and the rounding of the plain dual attack's count of vectors.
    const STEP: f64 = 0.3 + 0.6;
    let (mut draws, mut compared) = (Draws::new(2), 0);
    for _ in 0..60 {
        let instance = draws.usable();
        let Ok(before) = instance.gates(Wide) else {
            continue;
        };
        for harder in draws.harder(&instance) {
            if let Ok(after) = harder.gates(Wide) {
                let fall = before.cheapest().log2_rop - after.cheapest().log2_rop;
                assert!(fall <= STEP, "{instance:?} to {harder:?}: {fall}");
                compared += 1;
            }
        }
    }
    assert!(compared > 150, "{compared}");
}

#[test]
fn any_input_gives_a_finite_answer_or_a_refusal() {
    let (mut draws, mut answers, mut refusals) = (Draws::new(3), 0, 0);
    for _ in 0..100 {
        let instance = draws.extreme();
        for search in [Reference, Wide] {
            match instance.clone().and_then(|instance| instance.gates(search)) {
                Ok(costs) => {
                    for cost in Method::ALL.iter().filter_map(|&method| costs.get(method)) {
                        assert!(
                            (30.0..1e7).contains(&cost.log2_rop),
                            "{instance:?}: {cost:?}"
                        );
                    }
                    answers += 1;
                }
                Err(Error::Invalid { .. }) => refusals += 1,
                Err(other) => panic!("{instance:?}: {other}"),
            }
        }
    }
    assert!(answers > 40 && refusals > 40, "{answers}, {refusals}");
}
