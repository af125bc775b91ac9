import array
import copy
import pickle

import latkex
import pytest
from latkex import InputError, PrivateKey, PublicKey, SchemeError


@pytest.fixture
def key():
    return PrivateKey.generate("ml-kem-768")


def test_a_key_works_after_every_way_of_storing_it(kem):
    name, study = kem["name"], {"allow_study": kem["tier"] == "study"}
    key = PrivateKey.generate(name, **study)
    public = key.public_key()
    assert (key.scheme, len(public.public_bytes_raw())) == (
        name,
        kem["public_key_bytes"],
    )

    secret, ciphertext = public.encapsulate()
    for again in [
        PrivateKey.from_seed_bytes(name, key.private_bytes_raw(), **study),
        PrivateKey.from_expanded_bytes(name, key.expanded_bytes(), **study),
        latkex.load_private_key(key.private_bytes(), **study),
        latkex.load_private_key(key.private_bytes("der"), **study),
        copy.deepcopy(key),
    ]:
        assert again.decapsulate(ciphertext) == secret
    assert {public} == {
        PublicKey.from_public_bytes(name, public.public_bytes_raw(), **study),
        latkex.load_public_key(public.public_bytes(), **study),
        latkex.load_public_key(public.public_bytes("der"), **study),
        copy.copy(public),
    }

    other = PrivateKey.generate(name, **study)
    assert other.public_key() != public
    assert other.decapsulate(ciphertext) != secret


def test_a_swapped_secret_and_ciphertext_are_an_error(kem):
    key = PrivateKey.generate(kem["name"], allow_study=True)
    ciphertext, _secret = key.public_key().encapsulate()
    with pytest.raises(InputError, match="gives the secret first"):
        key.decapsulate(ciphertext)


def test_nothing_shows_a_secret(key):
    result = key.public_key().encapsulate()
    shown = "Encapsulation(shared_secret=<hidden>, ciphertext=<1088 bytes>)"
    assert {repr(result), str(result), f"{result}"} == {shown}
    assert result == (result.shared_secret, result.ciphertext)
    assert repr(key) == "<latkex.PrivateKey ml-kem-768>"
    with pytest.raises(TypeError):
        pickle.dumps(key)


@pytest.mark.parametrize(
    "wrap",
    [
        bytearray,
        memoryview,
        lambda data: array.array("I", data),
        lambda data: memoryview(data[::-1])[::-1],
        type("Subclass", (bytes,), {}),
    ],
)
def test_any_buffer_is_taken(key, wrap):
    secret, ciphertext = key.public_key().encapsulate()
    assert key.decapsulate(wrap(ciphertext)) == secret


@pytest.mark.parametrize("value", ["a" * 1088, 1088, [0] * 1088, None])
def test_other_types_are_not_taken_for_bytes(key, value):
    with pytest.raises(TypeError, match="bytes-like"):
        key.decapsulate(value)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Kyber768", "nearest are ml-kem-768"),
        ("X25519MLKEM768", "use latkex.exchange"),
        ("efrodokem-640-aes", "not safe to reuse"),
        ("fsxy-x-wing", "use latkex.ake"),
        ("ml-dsa-65", "signature"),
        ("newhope-cca", "allow_study=True"),
    ],
)
def test_a_wrong_scheme_is_named(name, cause):
    with pytest.raises(SchemeError, match=cause):
        PrivateKey.generate(name)


def test_a_study_key_needs_consent_however_it_comes():
    key = PrivateKey.generate("newhope-cca", allow_study=True)
    public = key.public_key()
    for read, *arguments in [
        (latkex.load_private_key, key.private_bytes()),
        (latkex.load_public_key, public.public_bytes()),
        (PrivateKey.from_seed_bytes, key.scheme, key.private_bytes_raw()),
        (PrivateKey.from_expanded_bytes, key.scheme, key.expanded_bytes()),
        (PublicKey.from_public_bytes, key.scheme, public.public_bytes_raw()),
    ]:
        with pytest.raises(SchemeError, match="study"):
            read(*arguments)


def test_bad_keys_name_their_fault(key):
    name, expanded = key.scheme, key.expanded_bytes()
    for cause, read, *arguments in [
        ("not 64", PrivateKey.from_seed_bytes, name, bytes(32)),
        (
            "does not match",
            PrivateKey.from_expanded_bytes,
            name,
            bytes(96) + expanded[96:],
        ),
        ("out of range", PublicKey.from_public_bytes, name, b"\xff" * 1184),
        (
            "private KEM key is needed",
            latkex.load_private_key,
            key.public_key().public_bytes(),
        ),
        ("public KEM key is needed", latkex.load_public_key, key.private_bytes()),
        ("identity key is needed", latkex.ake.load_identity, key.private_bytes()),
        ("truncated", latkex.load_private_key, key.private_bytes()[:80]),
        ("empty", latkex.load_private_key, b""),
        ("encrypted", latkex.load_private_key, b"age-encryption.org/v1\n-> scrypt"),
        ("1 MiB", latkex.load_private_key, key.private_bytes().ljust(2**20 + 1)),
        ('"pem" or "der"', key.private_bytes, "raw"),
        (
            "without its seed",
            PrivateKey.from_expanded_bytes(name, expanded).private_bytes_raw,
        ),
    ]:
        with pytest.raises(InputError, match=cause):
            read(*arguments)


def test_errors_are_one_family_that_crosses_processes():
    for kind in [InputError, SchemeError, latkex.AuthenticationError]:
        error = pickle.loads(pickle.dumps(kind("cause")))
        assert (type(error), str(error)) == (kind, "cause")
        assert isinstance(error, latkex.Error)


def test_a_released_key_file_opens_as_windows_saves_it(stored_keys):
    text = (stored_keys / "x-wing.key").read_text().replace("\n", "\r\n")
    public = latkex.load_public_key((stored_keys / "x-wing.pub").read_bytes())
    assert latkex.load_private_key(text.encode("utf-16")).public_key() == public


def test_the_program_reads_our_keys(program, tmp_path):
    key = PrivateKey.generate("frodo976aes-p384")
    (tmp_path / "key").write_bytes(key.private_bytes())
    assert key.public_key().fingerprint().encode() in program(
        "inspect", tmp_path / "key"
    )
