"""Keys, ciphertexts and messages cross with PyCA's cryptography, in both directions."""

import hashlib

import latkex
import pytest
from cryptography.hazmat.primitives import hpke, serialization
from cryptography.hazmat.primitives.asymmetric import ec, mlkem, x25519
from cryptography.hazmat.primitives.serialization import Encoding

ML_KEM = {
    "ml-kem-768": (mlkem.MLKEM768PrivateKey, mlkem.MLKEM768PublicKey),
    "ml-kem-1024": (mlkem.MLKEM1024PrivateKey, mlkem.MLKEM1024PublicKey),
}


@pytest.mark.parametrize("name", ML_KEM)
def test_raw_keys_and_ciphertexts(name):
    private_type, public_type = ML_KEM[name]
    ours, theirs = latkex.PrivateKey.generate(name), private_type.generate()
    for key, read in [
        (ours, public_type.from_public_bytes),
        (theirs, lambda raw: latkex.PublicKey.from_public_bytes(name, raw)),
    ]:
        secret, ciphertext = read(key.public_key().public_bytes_raw()).encapsulate()
        seed = key.private_bytes_raw()
        assert key.decapsulate(ciphertext) == secret
        assert private_type.from_seed_bytes(seed).decapsulate(ciphertext) == secret
        assert (
            latkex.PrivateKey.from_seed_bytes(name, seed).decapsulate(ciphertext)
            == secret
        )


@pytest.mark.parametrize("name", ML_KEM)
@pytest.mark.parametrize(
    ("form", "encoding"), [("pem", Encoding.PEM), ("der", Encoding.DER)]
)
def test_key_files_are_the_same_bytes(name, form, encoding):
    ours = latkex.PrivateKey.generate(name)
    theirs = getattr(serialization, f"load_{form}_private_key")(
        ours.private_bytes(form), None
    )
    private = theirs.private_bytes(
        encoding, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    public = theirs.public_key().public_bytes(
        encoding, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    assert private == ours.private_bytes(form)
    assert public == ours.public_key().public_bytes(form)
    assert latkex.load_private_key(private).public_key() == latkex.load_public_key(
        public
    )


def their_key(name, seed):
    """cryptography takes a hybrid key in halves, so the seed is expanded here."""
    if name in ML_KEM:
        return ML_KEM[name][0].from_seed_bytes(seed)
    long = hashlib.shake_256(seed).digest(64 + 48)
    if name == "x-wing":
        curve = x25519.X25519PrivateKey.from_private_bytes(long[64:96])
        return hpke.MLKEM768X25519PrivateKey(their_key("ml-kem-768", long[:64]), curve)
    curve = ec.derive_private_key(int.from_bytes(long[64:], "big"), ec.SECP384R1())
    return hpke.MLKEM1024P384PrivateKey(their_key("ml-kem-1024", long[:64]), curve)


@pytest.mark.parametrize(
    ("name", "kem_id"),
    [
        ("ml-kem-768", hpke.KEM.MLKEM768),
        ("ml-kem-1024", hpke.KEM.MLKEM1024),
        ("x-wing", hpke.KEM.MLKEM768_X25519),
        ("mlkem1024-p384", hpke.KEM.MLKEM1024_P384),
    ],
)
@pytest.mark.parametrize(
    "kdf", ["hkdf-sha256", "hkdf-sha384", "hkdf-sha512", "shake128", "shake256"]
)
@pytest.mark.parametrize("aead", ["aes-128-gcm", "aes-256-gcm", "chacha20-poly1305"])
def test_hpke_messages(name, kem_id, kdf, aead):
    kdf_id, aead_id = (word.upper().replace("-", "_") for word in [kdf, aead])
    suite = hpke.Suite(kem_id, getattr(hpke.KDF, kdf_id), getattr(hpke.AEAD, aead_id))
    ours = latkex.PrivateKey.generate(name)
    theirs = their_key(name, ours.private_bytes_raw())
    settings = {"info": b"app", "kdf": kdf, "aead": aead}

    message = latkex.hpke.seal(ours.public_key(), b"to them", **settings)
    assert suite.decrypt(message, theirs, info=b"app") == b"to them"
    message = suite.encrypt(b"to us", theirs.public_key(), info=b"app")
    assert latkex.hpke.open(ours, message, **settings) == b"to us"


def test_a_tls_hybrid_is_its_two_secrets_joined():
    lattice, curve = (
        mlkem.MLKEM768PrivateKey.generate(),
        x25519.X25519PrivateKey.generate(),
    )
    share = (
        lattice.public_key().public_bytes_raw() + curve.public_key().public_bytes_raw()
    )
    secret, reply = latkex.exchange.respond("X25519MLKEM768", share)
    point = x25519.X25519PublicKey.from_public_bytes(reply[1088:])
    assert secret == lattice.decapsulate(reply[:1088]) + curve.exchange(point)
