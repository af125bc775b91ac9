"""Lattice key exchange: ML-KEM, FrodoKEM, their hybrids, and what they cost to break.

>>> key = PrivateKey.generate("x-wing")
>>> shared_secret, ciphertext = key.public_key().encapsulate()
>>> key.decapsulate(ciphertext) == shared_secret
True

latkex.hpke encrypts messages, latkex.exchange has the exchanges whose keys serve once,
and latkex.ake those that authenticate. schemes() lists every name.
"""

from typing import NamedTuple

from . import ake, exchange, hpke
from ._estimates import estimate, schemes
from ._native import VERSION as _VERSION
from ._native import PrivateKey, PublicKey, load_private_key, load_public_key

__all__ = [
    "AuthenticationError",
    "Encapsulation",
    "Error",
    "InputError",
    "PrivateKey",
    "PublicKey",
    "SchemeError",
    "ake",
    "estimate",
    "exchange",
    "hpke",
    "load_private_key",
    "load_public_key",
    "schemes",
]
__version__: str = _VERSION


class Encapsulation(NamedTuple):
    """A secret to keep, and the ciphertext to send."""

    shared_secret: bytes
    ciphertext: bytes

    def __repr__(self) -> str:
        size = len(self.ciphertext)
        return f"Encapsulation(shared_secret=<hidden>, ciphertext=<{size} bytes>)"


class Error(Exception):
    """The base of this package's exceptions. No message holds a secret."""


class InputError(Error, ValueError):
    """A key, message or parameter is malformed, or a call came out of turn."""


class SchemeError(Error, ValueError):
    """A scheme is unknown, is of another kind, or needs allow_study=True."""


class AuthenticationError(Error):
    """A message did not open, or a peer did not prove who it is."""
