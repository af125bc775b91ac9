import json
import math
import multiprocessing
import subprocess
import sys
from pathlib import Path

import latkex
import pandas as pd
import pytest
from latkex import InputError, estimate

KYBER = {"n": 768, "q": 3329, "secret": "binomial:2", "error": "binomial:2"}


def test_the_catalog_is_the_programs(program):
    assert latkex.schemes() == json.loads(program("list", "--json"))


@pytest.mark.parametrize("model", ["newhope", "frodo", "gates"])
@pytest.mark.parametrize(
    "name", ["ml-kem-768", "fsxy-frodo976aes-p384", "bcns15", "x25519"]
)
def test_a_schemes_estimate_is_the_programs(program, name, model):
    printed = program("estimate", name, "--model", model, "--json")
    assert estimate(name, model=model) == json.loads(printed)


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"model": "frodo"},
        {"search": "reference", "samples": 768},
        {"samples": "unlimited", "secret": "sparse:32:32"},
        {"decoding": "compressed:10,4", "positions": 256},
        {"decoding": "groups:4", "model": "gates"},
    ],
)
def test_an_instances_estimate_is_the_programs(program, more):
    keywords = {**KYBER, **more}
    flags = [f"--{name}={value}" for name, value in keywords.items()]
    assert estimate(**keywords) == json.loads(program("estimate", *flags, "--json"))


def test_numbers_come_as_data_frames_give_them():
    row = pd.DataFrame([{"n": 768, "q": 3329, "samples": math.inf}]).iloc[0]
    assert estimate(**{**KYBER, **row}) == estimate(**KYBER, samples="unlimited")
    assert estimate(**{**KYBER, "n": pd.Series([768])[0]}) == estimate(**KYBER)


def test_a_modulus_may_be_longer_than_python_prints():
    noise = {"secret": "ternary", "error": "gaussian:3.19", "model": "gates"}
    assert estimate(n=2**15, q=2**20000, **noise)["parts"][0]["log2_q"] == 20000


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"n": -1}, "n=.*positive whole number"),
        ({"n": 2**17 + 1}, "131072"),
        ({"n": 768.5}, "whole number"),
        ({"q": math.nan}, "q="),
        ({"error": 3.19}, "gaussian:SIGMA"),
        ({"model": "Gates"}, '"gates"'),
        ({"model": "frodo", "search": "wide"}, "belongs to"),
        ({"positions": 64}, "needs decoding"),
        ({"decoding": "signal", "secret": "binary"}, "drawn as the error"),
    ],
)
def test_a_bad_parameter_is_named(change, cause):
    with pytest.raises(InputError, match=cause):
        estimate(**{**KYBER, **change})


def test_no_parameter_is_assumed_or_ignored():
    with pytest.raises(TypeError, match="needs secret"):
        estimate(n=768, q=3329, error="binomial:2")
    with pytest.raises(TypeError, match="samples, not both"):
        estimate("ml-kem-768", samples=9)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool_takes_the_function_as_it_is(method):
    names = ["ml-kem-512", "x-wing", "newhope"]
    # First here, so that a forked worker inherits whatever the estimator sets up.
    expected = [estimate(name) for name in names]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(estimate, names).get(60) == expected
        with pytest.raises(latkex.SchemeError):
            pool.apply_async(estimate, ["unheard-of"]).get(60)
    assert list(pd.json_normalize(expected)["name"]) == names


def test_the_example_draws_its_plot(tmp_path):
    example = Path(__file__).parents[1] / "examples/sweep.py"
    subprocess.run([sys.executable, example], cwd=tmp_path, check=True)
    assert (tmp_path / "sweep.png").read_bytes().startswith(b"\x89PNG")
