"""Exchanges whose keys serve once, and which authenticate nobody.

>>> alice = initiate("X25519MLKEM768")
>>> shared_secret, reply = respond("X25519MLKEM768", alice.message)
>>> alice.finish(reply) == shared_secret
True

The secret is the scheme's raw one, which for a TLS hybrid is two secrets joined.
Put all of it through a KDF: a slice may rest on one scheme alone.
"""

from typing import NamedTuple

from ._native import Initiator, initiate, respond

__all__ = ["Initiator", "Response", "initiate", "respond"]


class Response(NamedTuple):
    """A secret to keep, and the reply to send."""

    shared_secret: bytes
    reply: bytes

    def __repr__(self) -> str:
        return f"Response(shared_secret=<hidden>, reply=<{len(self.reply)} bytes>)"
