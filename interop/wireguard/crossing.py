"""Usage: crossing.py LATKEX RELEASED

Pairs each build with the other and with itself, over loopback relays with a round trip of 2 s.
Either host dials, or both do, and either has the lower fingerprint. Every pair with a current
host must share a key within 15 s, and keep it. Two released hosts show the fault.
"""

import asyncio
import contextlib
import itertools
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ONE_WAY = 1.0
PROMISE = 15.0
WATCH = 30.0
CROSSING_PAIRS = 8


@dataclass
class Host:
    program: str
    folder: Path
    dials: bool

    def key(self) -> str | None:
        sink = self.folder / "psk"
        return sink.read_text() if sink.exists() else None


async def carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    def deliver(data: bytes) -> None:
        if not sink.is_closing():
            sink.write(data)

    loop = asyncio.get_running_loop()
    with contextlib.suppress(OSError):
        while data := await source.read(1 << 16):
            loop.call_later(ONE_WAY, deliver, data)
    loop.call_later(ONE_WAY + 0.001, sink.close)


async def relay(to: Host, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.suppress(asyncio.CancelledError):
        # TCP's own handshake.
        await asyncio.sleep(2 * ONE_WAY)
        while not (ports := re.findall(r"listening on .*:(\d+)", (to.folder / "log").read_text())):
            await asyncio.sleep(0.1)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(ports[0]))
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))


def make_keys(program: str, folder: Path) -> list[Path]:
    """Two folders with a key each, the lower fingerprint first."""
    made = []
    for name in "ab":
        place = Path(tempfile.mkdtemp(name, dir=folder))
        command = [program, "keygen", "fsxy-x-wing", "--out", "key", "--pub", "pub"]
        said = subprocess.run(command, cwd=place, check=True, capture_output=True, text=True)
        made.append((re.findall("[0-9a-f]{64}", said.stderr)[0], place))
    return [place for _, place in sorted(made)]


async def time_to_agree(hosts: list[Host], stack: contextlib.ExitStack) -> float:
    """The last moment at which the two held different keys."""
    for own, other in zip(hosts, reversed(hosts), strict=True):
        server = await asyncio.start_server(partial(relay, other), "127.0.0.1", 0)
        port = server.sockets[0].getsockname()[1]
        (own.folder / "config").write_text(
            "key = 'key'\nlisten = '127.0.0.1:0'\n[[peer]]\nsink.file = 'psk'\n"
            f"public_key = '{other.folder}/pub'\n"
            + (f"endpoint = '127.0.0.1:{port}'\n" if own.dials else "")
        )
    for host in hosts:
        start(host, stack)
    began = apart = time.monotonic()
    while time.monotonic() - began < WATCH:
        await asyncio.sleep(0.1)
        if hosts[0].key() is None or hosts[0].key() != hosts[1].key():
            apart = time.monotonic()
    return apart - began


def start(host: Host, stack: contextlib.ExitStack) -> None:
    with (host.folder / "log").open("w") as log:
        daemon = subprocess.Popen([host.program, "agree", "run", "config"], cwd=host.folder, stderr=log)
    stack.enter_context(daemon)
    stack.callback(daemon.kill)


async def main(builds: dict[str, str], stack: contextlib.ExitStack) -> int:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    roles = {"both dial": (True, True), "lower dials": (True, False), "higher dials": (False, True)}
    cases = {}
    for lower, higher, role in itertools.product(builds, builds, roles):
        pairs = []
        for _ in range(CROSSING_PAIRS if all(roles[role]) else 1):
            places = make_keys(builds["released"], folder)
            programs = (builds[lower], builds[higher])
            pairs.append([Host(*parts) for parts in zip(programs, places, roles[role], strict=True)])
        cases[lower, higher, role] = pairs
    runs = []
    for pairs in cases.values():
        runs.append(asyncio.gather(*(time_to_agree(pair, stack) for pair in pairs)))
        # Starting every host at once would stall the relays.
        await asyncio.sleep(1)
    failures = 0
    for (lower, higher, role), took in zip(cases, await asyncio.gather(*runs), strict=True):
        late = sum(seconds > PROMISE for seconds in took)
        print(f"lower {lower:8} higher {higher:8} {role:12} longest {max(took):4.1f} s, {late} of {len(took)} late")
        failures += late if "current" in (lower, higher) else 0
    return failures


if __name__ == "__main__":
    current, released = (str(Path(path).resolve()) for path in sys.argv[1:])
    with contextlib.ExitStack() as cleanup:
        sys.exit(asyncio.run(main({"current": current, "released": released}, cleanup)) > 0)
