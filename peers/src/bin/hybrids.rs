//! Races the hybrids, the curves and ML-DSA against other libraries. Arguments keep only the schemes
//! that contain one of them.

use std::time::{Duration, Instant};

use aws_lc_rs::signature::{
    KeyPair, ML_DSA_65, ML_DSA_65_SIGNING, PqdsaKeyPair, UnparsedPublicKey,
};
use getrandom::SysRng;
use latkex::catalog;
use latkex_peers::exchanges::{contests, runner};
use latkex_peers::timing::{Runner, medians, timed};

const BUDGET: Duration = Duration::from_millis(700);

fn main() {
    let filters: Vec<String> = std::env::args().skip(1).collect();
    let wanted =
        |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    println!("Median µs for each of three steps, and their sum.");

    for contest in contests() {
        if wanted(contest.ours.0.name()) {
            let peers = (contest.peers.iter()).map(|(name, peer)| (*name, runner(&**peer)));
            race(contest.ours.0.name(), runner(&contest.ours), peers);
        }
    }
    if wanted("ml-dsa-65") {
        race("ml-dsa-65", our_ml_dsa(), [("aws-lc-rs", aws_lc_ml_dsa())]);
    }
}

fn race<'a>(
    scheme: &str,
    ours: Runner<'a>,
    peers: impl IntoIterator<Item = (&'static str, Runner<'a>)>,
) {
    let (names, mut runners): (Vec<_>, Vec<_>) =
        [("latkex", ours)].into_iter().chain(peers).unzip();
    let times = medians(&mut runners, BUDGET);
    let with_sum = |[a, b, c]: [f64; 3]| [a, b, c, a + b + c];
    println!("\n{scheme}");
    for (name, &time) in names.iter().zip(&times) {
        let cells = with_sum(time).map(|time| format!("{time:10.1}"));
        println!("  {name:24}{}", cells.concat());
    }
    let fastest = |step: usize| {
        times[1..]
            .iter()
            .map(|time| time[step])
            .fold(f64::MAX, f64::min)
    };
    let (best, ours) = (with_sum([0, 1, 2].map(fastest)), with_sum(times[0]));
    let ratios = [0, 1, 2, 3].map(|step| format!("{:9.2}×", best[step] / ours[step]));
    println!("  {:24}{}", "fastest peer / latkex", ratios.concat());
}

fn our_ml_dsa() -> Runner<'static> {
    let entry = catalog::find(catalog::standard(), "ml-dsa-65").expect("it is in the catalog");
    let mut trial = entry.trial(&mut SysRng).expect("the system has randomness");
    Box::new(move || {
        let mut laps = Vec::with_capacity(4);
        laps.push(Instant::now());
        let report = trial.run(&mut SysRng, || laps.push(Instant::now()));
        assert!(report.expect("the system has randomness").agreed);
        [0, 1, 2].map(|step| laps[step + 1] - laps[step])
    })
}

fn aws_lc_ml_dsa() -> Runner<'static> {
    Box::new(|| {
        let (key, keygen) = timed(|| PqdsaKeyPair::generate(&ML_DSA_65_SIGNING).expect("it works"));
        let mut signature = vec![0; ML_DSA_65_SIGNING.signature_len()];
        let (_, sign) = timed(|| key.sign(b"message", &mut signature).expect("it fits"));
        let public = UnparsedPublicKey::new(&ML_DSA_65, key.public_key().as_ref());
        let (verdict, verify) = timed(|| public.verify(b"message", &signature));
        assert!(verdict.is_ok());
        [keygen, sign, verify]
    })
}
