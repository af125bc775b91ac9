import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import latkex
import pytest

KEY = latkex.PrivateKey.generate("frodo1344shake-p384")
MESSAGE = latkex.hpke.seal(KEY.public_key(), b"")


def lets_another_thread_run(call):
    """With switching turned off, only a release of the GIL can start the other thread's turn."""
    gate, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(gate.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.set()
        return any((call(), ran)[1] for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.parametrize(
    "call",
    [
        lambda: latkex.PrivateKey.generate(KEY.scheme),
        lambda: KEY.public_key().encapsulate(),
        lambda: KEY.decapsulate(MESSAGE[:-16]),
        lambda: latkex.hpke.open(KEY, MESSAGE),
        lambda: latkex.exchange.initiate("p384_efrodo976aes"),
        lambda: latkex.ake.Identity.generate("fsxy-frodokem-976-aes"),
        lambda: latkex.estimate("ml-kem-512"),
    ],
)
def test_long_calls_release_the_gil(call):
    assert lets_another_thread_run(call)


def test_a_call_that_keeps_the_gil_is_told_apart():
    assert not lets_another_thread_run(lambda: pow(3, 20000))


def test_threads_that_share_a_sender_never_share_a_nonce():
    sender = latkex.hpke.Sender(KEY.public_key())
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(sender.seal, [bytes(4096)] * 400))) == 400
