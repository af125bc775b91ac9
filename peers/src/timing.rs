//! Times several runners in turns, so that drift in the machine's speed hits all alike.

use std::time::{Duration, Instant};

use crate::Library;

/// Does one run with fresh keys, and returns the time of each of three steps.
pub type Runner<'a> = Box<dyn FnMut() -> [Duration; 3] + 'a>;

/// The median time of each step of each runner, in microseconds.
pub fn medians(runners: &mut [Runner], budget: Duration) -> Vec<[f64; 3]> {
    // A turn is long enough to warm the caches, and its first run is not counted.
    const TURN: Duration = Duration::from_millis(1);
    const LEAST_TURNS: usize = 7;
    let mut samples = vec![Vec::new(); runners.len()];
    let (start, mut turns) = (Instant::now(), 0);
    while turns < LEAST_TURNS || start.elapsed() < budget {
        for (runner, samples) in runners.iter_mut().zip(&mut samples) {
            runner();
            let turn = Instant::now();
            samples.push(runner());
            while turn.elapsed() < TURN {
                samples.push(runner());
            }
        }
        turns += 1;
    }
    let median = |samples: &mut [[Duration; 3]], step: usize| {
        samples.sort_by_key(|sample| sample[step]);
        samples[samples.len() / 2][step].as_secs_f64() * 1e6
    };
    samples
        .iter_mut()
        .map(|samples| [0, 1, 2].map(|step| median(samples, step)))
        .collect()
}

/// Key generation, encapsulation and decapsulation, which must agree.
pub fn kem_runner(library: &mut dyn Library) -> Runner<'_> {
    Box::new(|| {
        let ((public, secret), keygen) = timed(|| library.keygen());
        library.load(&public, &secret);
        let ((ciphertext, sent), encaps) =
            timed(|| library.encapsulate(&public).expect("the key is valid"));
        let (received, decaps) = timed(|| library.decapsulate(&secret, &ciphertext));
        assert_eq!(
            received,
            Some(sent),
            "{} disagrees with itself",
            library.name()
        );
        [keygen, encaps, decaps]
    })
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (result, start.elapsed())
}
