"""ML-KEM-768 beside `cryptography` and plain Rust, and FrodoKEM on two threads.

The contestants take turns, so that a drift in the machine's speed hits all alike.
"""

from __future__ import annotations

import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from timeit import Timer

import cryptography
import latkex
from cryptography.hazmat.primitives.asymmetric import mlkem

ROUNDS = 101
CALLS = 200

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


def race_threads(scheme: str) -> None:
    key = latkex.PrivateKey.generate(scheme)
    public = key.public_key()

    def work(_: int) -> None:
        for _ in range(50):
            key.decapsulate(public.encapsulate().ciphertext)

    def rate(threads: int) -> float:
        start = perf_counter()
        list(pool.map(work, range(threads)))
        return threads / (perf_counter() - start)

    with ThreadPoolExecutor(2) as pool:
        gain = median(rate(2) / rate(1) for _ in range(21))
    print(f"{scheme}: two threads do {gain:.2f} times the work of one")


def main() -> None:
    command = ["cargo", "run", "--quiet", "--release", "--example", "rust_side"]
    pipe, folder = subprocess.PIPE, Path(__file__).parent
    with subprocess.Popen(
        command, cwd=folder, stdin=pipe, stdout=pipe, text=True
    ) as rust:
        rust_micros(rust, "generate")  # Waits for the build.
        race_ml_kem(rust)
    race_threads("frodokem-976-aes")
    race_threads("frodokem-976-shake")


if __name__ == "__main__":
    main()
