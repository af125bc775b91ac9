"""Encryption to a public key, by HPKE (RFC 9180).

>>> import latkex
>>> key = latkex.PrivateKey.generate("x-wing")
>>> open(key, seal(key.public_key(), b"text", info=b"app"), info=b"app")
b'text'

Anyone can seal a message, so it does not show who sent it. Use a key for nothing else:
whoever is shown what it decapsulates can open its messages.

kdf is hkdf-sha256, hkdf-sha384, hkdf-sha512, shake128, shake256, turboshake128 or
turboshake256. aead is aes-128-gcm, aes-256-gcm, chacha20-poly1305 or export-only.
psk is at least 32 random bytes that both parties hold, and needs a psk_id.
"""

from ._native import Receiver, Sender, open, seal

__all__ = ["Receiver", "Sender", "open", "seal"]
