"""The catalog and the estimator, as plain data."""

from __future__ import annotations

import json
import math
from typing import Any

from . import _native


def schemes() -> list[dict[str, Any]]:
    """Every scheme's facts, as `latkex list --json` prints them.

    >>> [scheme["name"] for scheme in schemes() if scheme["kind"] == "kem"][0]
    'ml-kem-512'
    """
    facts: list[dict[str, Any]] = json.loads(_native.schemes())
    return facts


def estimate(
    scheme: str | None = None,
    *,
    n: int | None = None,
    q: int | str | None = None,
    secret: str | None = None,
    error: str | None = None,
    samples: float | str | None = None,
    decoding: str | None = None,
    positions: int | None = None,
    model: str | None = None,
    search: str | None = None,
) -> dict[str, Any]:
    """What a scheme costs to break and how often it fails, as `latkex estimate --json`.

    Name a scheme, or give n, q, secret and error. A distribution is "gaussian:SIGMA",
    "binomial:ETA", "uniform:LO:HI", "binary", "ternary" or "sparse:PLUS:MINUS".

    samples is how many equations an attacker sees, or "unlimited". decoding, such as
    "rounding:2", adds the failure rate of a key that is read from positions values.
    model is "newhope" (the default) or "frodo" for core-SVP bits, or "gates", whose
    search is "wide" (the default) or "reference".

    >>> estimate("ml-kem-768")["lattice_classical_bits"]
    181
    """
    needed = {"n": n, "q": q, "secret": secret, "error": error}
    optional = {"samples": samples, "decoding": decoding, "positions": positions}
    given = {
        name: _as_text(value)
        for name, value in {**needed, **optional}.items()
        if value is not None
    }
    if scheme is not None:
        if given:
            raise TypeError(f"give a scheme or {', '.join(given)}, not both")
        text = _native.estimate_scheme(scheme, model, search)
    elif missing := [name for name in needed if name not in given]:
        raise TypeError(f"without a scheme, estimate() needs {', '.join(missing)}")
    else:
        text = _native.estimate_instance(given, model, search)
    figures: dict[str, Any] = json.loads(text)
    return figures


def _as_text(value: object) -> str:
    # A row of a data frame turns whole numbers into floats.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # Python refuses to print the longest numbers, and attacks see only their size.
    if isinstance(value, int) and value >= 2**128:
        return f"2^{math.log2(value)}"
    return str(value)
