"""Sweep Frodo's dimension and noise on all cores, and plot security against failures.

Usage: python sweep.py [PLOT.png]
"""

from __future__ import annotations

import sys
from itertools import product
from multiprocessing import Pool
from typing import Any

import latkex
import pandas as pd
from matplotlib.figure import Figure


def rate(n: int, sigma: float) -> dict[str, Any]:
    noise = f"gaussian:{sigma}"
    estimate = latkex.estimate(
        n=n,
        q=2**15,
        secret=noise,
        error=noise,
        samples=n + 8,
        decoding="rounding:2",
        positions=64,
    )
    return {"n": n, "sigma": sigma, **estimate}


def main(path: str = "sweep.png") -> None:
    with Pool() as pool:
        rows = pool.starmap(rate, product(range(512, 1025, 64), [2.4, 2.8, 3.2]))
    frame = pd.json_normalize(rows)
    print(frame[["n", "sigma", "classical_bits", "primal.b", "log2_failure"]])

    figure = Figure(layout="constrained")
    axes = figure.subplots()
    for sigma, line in frame.groupby("sigma"):
        axes.plot(line.classical_bits, line.log2_failure, "o-", label=f"σ = {sigma}")
    axes.set_title("Frodo with q = 2¹⁵, and n from 512 to 1024")
    axes.set_xlabel("classical core-SVP bits")
    axes.set_ylabel("log₂ of the failure rate")
    axes.legend()
    figure.savefig(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
