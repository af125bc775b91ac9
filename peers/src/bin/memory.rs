//! Measures the stack and heap of each step of every standard scheme, and holds them to their limits.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::thread;

use chacha20::ChaCha20Rng;
use latkex::catalog::{self, Entry};
use latkex::rand_core::SeedableRng;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const KIB: usize = 1024;
const FRODO_HEAP_LIMIT: usize = 256 * KIB;

fn main() {
    println!("{:24} {:24} heap KiB", "", "stack KiB, step by step");
    for entry in catalog::standard() {
        let (stack, heap) = on_thread(4 * PAINTED, || measure(entry));
        let list = |sizes: &[usize]| {
            sizes
                .iter()
                .map(|size| format!("{:4}", size.div_ceil(KIB)))
                .collect::<String>()
        };
        println!("{:24} {:24} {}", entry.name(), list(&stack), list(&heap));
        if entry.name().trim_start_matches('e').starts_with("frodokem") {
            assert!(
                heap.iter().all(|&bytes| bytes <= FRODO_HEAP_LIMIT),
                "too much heap"
            );
        }
        // An overflow aborts the program.
        on_thread(stack_limit(entry), || run(entry, || ()));
    }
}

fn stack_limit(entry: &Entry) -> usize {
    match entry.name() {
        name if name.starts_with("ml-kem") => 64 * KIB,
        name if name.contains("ml-dsa") => 256 * KIB,
        _ => 128 * KIB,
    }
}

fn on_thread<T: Send>(stack: usize, work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .stack_size(stack)
            .spawn_scoped(scope, work);
        thread
            .expect("a thread starts")
            .join()
            .expect("the scheme runs")
    })
}

/// Calls `lap` before the first step too.
fn run(entry: &Entry, mut lap: impl FnMut()) {
    let mut rng = ChaCha20Rng::from_seed([1; 32]);
    let mut trial = entry.trial(&mut rng).expect("the generator works");
    lap();
    assert!(trial.run(&mut rng, lap).expect("the scheme runs").agreed);
}

/// How much of the unused stack is filled with a pattern before each step.
const PAINTED: usize = 1024 * KIB;

/// The deepest stack and the growth of the heap in each step.
fn measure(entry: &Entry) -> (Vec<usize>, Vec<usize>) {
    let memory = File::options()
        .read(true)
        .write(true)
        .open("/proc/self/mem")
        .expect("this is Linux");
    let (paint, mut seen) = (vec![0xa5; PAINTED], vec![0; PAINTED]);
    let (mut stack, mut heap, mut heap_before) = (Vec::with_capacity(8), Vec::with_capacity(8), 0);
    let bottom = address_of_a_local() - PAINTED;
    run(entry, || {
        heap.push(HEAP.peak_usage().saturating_sub(heap_before));
        memory
            .read_exact_at(&mut seen, bottom as u64)
            .expect("the stack is mapped");
        stack.push(PAINTED - seen.iter().take_while(|&&byte| byte == 0xa5).count());
        // Stops short of the frames that this call needs.
        let unused = address_of_a_local() - KIB - bottom;
        memory
            .write_all_at(&paint[..unused], bottom as u64)
            .expect("the stack is mapped");
        HEAP.reset_peak_usage();
        heap_before = HEAP.current_usage();
    });
    (stack.split_off(1), heap.split_off(1))
}

#[inline(never)]
fn address_of_a_local() -> usize {
    let local = 0u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}
