"""What latkex does on a terminal: passphrases, progress, binary output. Arguments: latkex, age."""

import os
import pty
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

PROGRAMS = {"latkex": os.path.abspath(sys.argv[1]), "age": os.path.abspath(sys.argv[2])}
WORDS = "correct hörse"


def run(line: str, *answers: str, code: int = 0, says: str = "") -> str:
    """Runs a line of shell on a terminal of its own, and types each answer once echo is off."""
    program, arguments = line.split(" ", 1)
    child, terminal = pty.fork()
    if child == 0:
        os.environ["TERM"] = "xterm"
        os.execvp("sh", ["sh", "-c", f'exec "$0" {arguments}', PROGRAMS[program]])
    termios.tcsetwinsize(terminal, (24, 100))
    shown, waiting = b"", list(answers)
    while True:
        try:
            shown += os.read(terminal, 4096)
        except OSError:
            break
        if waiting and shown.endswith(b": "):
            deadline = time.monotonic() + 60
            while termios.tcgetattr(terminal)[3] & termios.ECHO:
                assert time.monotonic() < deadline, f"{line}: the passphrase would be shown"
                time.sleep(0.01)
            os.write(terminal, waiting.pop(0).encode() + b"\n")
    os.close(terminal)
    text = shown.decode(errors="replace")
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == code, f"{line}: {text}"
    assert says in text and not waiting and WORDS not in text, f"{line}: {text}"
    return text


def passphrases() -> None:
    keygen = "latkex keygen x-wing --passphrase --out key --pub pub"
    run(keygen, WORDS, "another", code=1, says="differ")
    run(keygen, "", code=1, says="empty")
    assert not os.listdir()
    run(keygen, WORDS, WORDS)
    run(keygen, code=1, says="--force")

    run("latkex encrypt -r pub -o message pub")
    run("latkex decrypt -i key <message", WORDS, says="BEGIN PUBLIC KEY")
    run("latkex inspect key", "wrong", code=1, says="the passphrase is wrong")
    run("latkex decap key --ct ct", WORDS, says=run("latkex encap pub --ct ct"))
    run("latkex encap pub --ct key", code=1, says="holds a key")
    unattended = subprocess.run(
        [PROGRAMS["latkex"], "pubkey", "key"], start_new_session=True, capture_output=True, check=False
    )
    assert unattended.returncode == 1 and b"terminal" in unattended.stderr

    run("age -d key", WORDS, says=run("latkex convert key --to pem", WORDS).split("\n", 1)[1])
    run("latkex convert key --to age --passphrase --out identity", WORDS, "new", "new")
    run("age -d -i identity message", "new", says="BEGIN PUBLIC KEY")
    run("latkex keygen fsxy-x-wing --out open")
    run("age -p -o locked open", WORDS, WORDS)
    run("latkex pubkey locked", WORDS, says=run("latkex pubkey open"))
    print("ok: keys under a passphrase cross both ways with age")


def output() -> None:
    run("latkex keygen x-wing --force --out key --pub pub")
    Path("binary").write_bytes(b"\x1b[2J")
    for line in ["encrypt -r pub pub", "encrypt -r pub -o /dev/tty pub", "convert pub --to raw"]:
        run(f"latkex {line}", code=2, says="terminal")
    run("latkex encrypt -a -r pub pub", says="BEGIN AGE ENCRYPTED FILE")
    run("latkex encrypt -r pub -o message binary", says="%")
    assert "\x1b[2J" not in run("latkex decrypt -i key message", code=1, says="binary")
    print("ok: a terminal gets progress, and no binary output")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    passphrases()
    output()
