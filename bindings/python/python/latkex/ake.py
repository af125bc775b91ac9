"""Exchanges between two parties who hold each other's public keys.

>>> alice, bob = Identity.generate("fsxy-x-wing"), Identity.generate("fsxy-x-wing")
>>> hers = alice.start(bob.public_key(), context=b"backups")
>>> his = bob.accept(alice.public_key(), hers.message, context=b"backups")
>>> hers.step(his.message)
>>> hers.finish() == his.finish()
True

FSXY takes two messages, and a wrong peer gives a different key, silently. Peikert's
exchange takes three, and a wrong peer raises AuthenticationError.
"""

from ._native import (
    Handshake,
    Identity,
    PublicIdentity,
    load_identity,
    load_public_identity,
)

__all__ = [
    "Handshake",
    "Identity",
    "PublicIdentity",
    "load_identity",
    "load_public_identity",
]
