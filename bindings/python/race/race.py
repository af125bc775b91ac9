"""ML-KEM-768 beside `cryptography` and plain Rust, and FrodoKEM on two threads.

The contestants take turns, so that a drift in the machine's speed hits all alike.
They are pinned, since the cores of a shared machine differ; that needs Linux.
"""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median
from time import perf_counter
from timeit import Timer

import cryptography
import latkex
from cryptography.hazmat.primitives.asymmetric import mlkem

ROUNDS = 101
CALLS = 200
CORES = sorted(os.sched_getaffinity(0))[:2]

Step = Callable[[], object]


def our_steps() -> dict[str, Step]:
    key = latkex.PrivateKey.generate("ml-kem-768")
    public = key.public_key()
    raw = public.public_bytes_raw()
    parse = latkex.PublicKey.from_public_bytes
    return {
        "generate": partial(latkex.PrivateKey.generate, "ml-kem-768"),
        "encapsulate": public.encapsulate,
        "decapsulate": partial(key.decapsulate, public.encapsulate().ciphertext),
        "parse and encapsulate": lambda: parse("ml-kem-768", raw).encapsulate(),
    }


def their_steps() -> dict[str, Step]:
    key = mlkem.MLKEM768PrivateKey.generate()
    public = key.public_key()
    raw = public.public_bytes_raw()
    parse = mlkem.MLKEM768PublicKey.from_public_bytes
    return {
        "generate": mlkem.MLKEM768PrivateKey.generate,
        "encapsulate": public.encapsulate,
        "decapsulate": partial(key.decapsulate, public.encapsulate()[1]),
        "parse and encapsulate": lambda: parse(raw).encapsulate(),
    }


def micros(step: Step) -> float:
    return Timer(step).timeit(CALLS) / CALLS * 1e6


def rust_micros(rust: subprocess.Popen[str], step: str) -> float:
    assert rust.stdin and rust.stdout
    print(step, CALLS, file=rust.stdin, flush=True)
    return float(rust.stdout.readline()) / CALLS * 1e6


def race_ml_kem(rust: subprocess.Popen[str]) -> None:
    print(
        f"| ML-KEM-768 | latkex, µs | cryptography {cryptography.__version__}, µs | Ratio | Over Rust, µs |"
    )
    print("| --- | ---: | ---: | ---: | ---: |")
    theirs = their_steps()
    for name, ours in our_steps().items():
        in_rust = " " not in name
        rounds = [
            (
                micros(ours),
                rust_micros(rust, name) if in_rust else 0,
                micros(theirs[name]),
            )
            for _ in range(ROUNDS)
        ]
        our_time, _, their_time = map(median, zip(*rounds))
        ratio = median(peer / own for own, _, peer in rounds)
        over = f"{median(own - bare for own, bare, _ in rounds):.1f}" if in_rust else ""
        print(f"| {name} | {our_time:.1f} | {their_time:.1f} | {ratio:.1f} | {over} |")


def exchanges_a_second(scheme: str, core: int) -> float:
    os.sched_setaffinity(0, [core])
    key = latkex.PrivateKey.generate(scheme)
    public, count, start = key.public_key(), 0, perf_counter()
    while (elapsed := perf_counter() - start) < 0.05:
        key.decapsulate(public.encapsulate().ciphertext)
        count += 1
    return count / elapsed


def gain(pool: Executor, scheme: str) -> float:
    work = partial(exchanges_a_second, scheme)
    alone = mean(pool.submit(work, core).result() for core in CORES)
    return sum(pool.map(work, CORES)) / alone


def race_threads(scheme: str) -> None:
    """Processes share no GIL, so they show the most that the machine gives."""
    with ProcessPoolExecutor(2) as processes, ThreadPoolExecutor(2) as threads:
        rounds = [(gain(processes, scheme), gain(threads, scheme)) for _ in range(21)]
    most, ours = map(median, zip(*rounds))
    print(
        f"{scheme}: two threads do {ours:.2f} times one, and two processes {most:.2f}"
    )


def main() -> None:
    command = ["cargo", "run", "--quiet", "--release", "--example", "rust_side"]
    pipe, folder = subprocess.PIPE, Path(__file__).parent
    with subprocess.Popen(
        command, cwd=folder, stdin=pipe, stdout=pipe, text=True
    ) as rust:
        rust_micros(rust, "generate")  # Waits for the build.
        for process in [0, rust.pid]:
            os.sched_setaffinity(process, CORES[:1])
        race_ml_kem(rust)
    race_threads("frodokem-976-aes")
    race_threads("frodokem-976-shake")


if __name__ == "__main__":
    main()
