import pytest
from latkex import AuthenticationError, InputError, SchemeError, exchange
from latkex.ake import Identity, PublicIdentity, load_identity, load_public_identity


def test_both_parties_get_one_secret(one_time):
    name, study = one_time["name"], {"allow_study": one_time["tier"] == "study"}

    def agrees():
        alice = exchange.initiate(name, **study)
        secret, reply = exchange.respond(name, alice.message, **study)
        assert [len(alice.message), len(reply)] == one_time["message_bytes"]
        return alice.finish(reply) == secret

    # Some study schemes fail now and then by design.
    assert agrees() or (study["allow_study"] and agrees())


def test_an_initiator_serves_once_even_if_it_fails():
    alice = exchange.initiate("X25519MLKEM768")
    response = exchange.respond("X25519MLKEM768", alice.message)
    assert repr(response) == "Response(shared_secret=<hidden>, reply=<1120 bytes>)"
    with pytest.raises(InputError, match="not 1120"):
        alice.finish(response.shared_secret)
    with pytest.raises(InputError, match="serves once"):
        alice.finish(response.reply)


def test_study_exchanges_need_consent():
    message = exchange.initiate("newhope", allow_study=True).message
    identity = Identity.generate("zzdsd2-100", allow_study=True)
    public = identity.public_key()
    for call, *arguments in [
        (exchange.initiate, "newhope"),
        (exchange.respond, "newhope", message),
        (Identity.generate, identity.scheme),
        (PublicIdentity.from_public_bytes, identity.scheme, public.public_bytes_raw()),
        (load_identity, identity.private_bytes()),
        (load_public_identity, public.public_bytes()),
    ]:
        with pytest.raises(SchemeError, match="allow_study=True"):
            call(*arguments)


def converse(hers, his):
    listener, speaker = hers, his
    while speaker.message:
        listener.step(speaker.message)
        listener, speaker = speaker, listener
    assert hers.is_done and his.is_done
    return hers.finish(), his.finish()


def test_stored_identities_agree(ake):
    name, study = ake["name"], {"allow_study": ake["tier"] == "study"}
    alice, bob = (
        Identity.generate(name, name=who, **study) for who in [b"alice", b"bob"]
    )
    alice = load_identity(alice.private_bytes(), **study)
    to_bob = load_public_identity(bob.public_key().public_bytes("der"), **study)
    raw = alice.public_key().public_bytes_raw()
    to_alice = PublicIdentity.from_public_bytes(name, raw, name=b"alice", **study)
    assert (to_bob.name, to_alice) == (b"bob", alice.public_key())

    hers = alice.start(to_bob, context=b"test")
    his = bob.accept(to_alice, hers.message, context=b"test")
    her_key, his_key = converse(hers, his)
    assert her_key == his_key and len(her_key) == 32
    assert his.claimed_peer == to_alice
    assert his.confirmed_peer == (to_alice if name.startswith("peikert") else None)
    with pytest.raises(InputError, match="over"):
        his.finish()


@pytest.mark.parametrize("name", ["fsxy-x-wing", "peikert-ml-dsa-65"])
def test_a_server_learns_who_calls(name):
    server, alice, carol, stranger = (Identity.generate(name) for _ in range(4))

    def call(caller):
        hers = caller.call(server.public_key(), context=b"test")
        peers = (peer.public_key() for peer in [carol, alice])
        his = server.answer(peers, hers.message, context=b"test")
        assert len(set(converse(hers, his))) == 1
        return his.claimed_peer

    assert call(alice) == alice.public_key()
    with pytest.raises(AuthenticationError, match="not a known one"):
        call(stranger)


def test_another_context_gives_another_key_under_fsxy():
    alice, bob = Identity.generate("fsxy-x-wing"), Identity.generate("fsxy-x-wing")
    hers = alice.start(bob.public_key(), context=b"one")
    his = bob.accept(alice.public_key(), hers.message, context=b"two")
    assert len(set(converse(hers, his))) == 2


def test_an_impostor_ends_the_exchange_under_peikert():
    alice, bob, eve = (Identity.generate("peikert-ml-dsa-65") for _ in range(3))
    hers = alice.start(bob.public_key(), context=b"")
    forged = eve.accept(alice.public_key(), hers.message, context=b"")
    genuine = bob.accept(alice.public_key(), hers.message, context=b"")
    with pytest.raises(AuthenticationError):
        hers.step(forged.message)
    assert (hers.is_done, hers.claimed_peer, hers.message) == (False, None, b"")
    with pytest.raises(InputError, match="over"):
        hers.step(genuine.message)
