import pytest
from latkex import AuthenticationError, InputError, PrivateKey, hpke

SETTINGS = {
    "info": b"app",
    "aad": b"header",
    "kdf": "shake256",
    "aead": "chacha20-poly1305",
    "psk": bytes(32),
    "psk_id": b"one",
}


@pytest.fixture
def key():
    return PrivateKey.generate("frodo976aes-p384")


@pytest.mark.parametrize(
    "change",
    [
        {"info": b""},
        {"aad": None},
        {"kdf": "hkdf-sha256"},
        {"aead": "aes-256-gcm"},
        {"psk": bytes(33)},
        {"psk_id": b"two"},
        {"psk": None, "psk_id": None},
    ],
)
def test_every_keyword_binds_the_message(key, change):
    message = hpke.seal(key.public_key(), b"text", **SETTINGS)
    assert hpke.open(key, message, **SETTINGS) == b"text"
    with pytest.raises(AuthenticationError):
        hpke.open(key, message, **{**SETTINGS, **change})


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"psk": bytes(32)}, "id is invalid"),
        ({"psk_id": b"one"}, "32 bytes"),
        ({"psk": b"", "psk_id": b""}, "32 bytes"),
        ({"kdf": "md5"}, "use hkdf-sha256"),
        ({"aead": "export-only"}, "no cipher"),
    ],
)
def test_bad_keywords_are_refused(key, keywords, cause):
    with pytest.raises(InputError, match=cause):
        hpke.seal(key.public_key(), b"text", **keywords)


def test_a_bare_frodokem_key_points_to_the_hybrid():
    with pytest.raises(InputError, match="frodo976aes-p384"):
        hpke.seal(PrivateKey.generate("frodokem-976-aes").public_key(), b"")


def test_a_series_opens_only_in_order(key):
    sender = hpke.Sender(key.public_key(), info=b"logs")
    receiver = hpke.Receiver(key, sender.enc, info=b"logs")
    first, second = sender.seal(b"one"), sender.seal(b"two", aad=b"2")
    with pytest.raises(AuthenticationError):
        receiver.open(second, aad=b"2")
    assert (receiver.open(first), receiver.open(second, aad=b"2")) == (b"one", b"two")
    assert (
        sender.export(b"a", 40)
        == receiver.export(b"a", 40)
        != receiver.export(b"b", 40)
    )


@pytest.mark.parametrize("kdf", ["hkdf-sha256", "shake256"])
def test_a_huge_export_is_refused_before_it_is_allocated(key, kdf):
    with pytest.raises(InputError):
        hpke.Sender(key.public_key(), kdf=kdf).export(b"", 2**60)
