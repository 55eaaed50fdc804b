"""The peers' own environment. The scripts beside this file run in it, and import nothing of ours."""

import subprocess
import venv
from collections.abc import Sequence
from pathlib import Path

from benchmarks.settings import WORK, Broken
from benchmarks.timing import Timed, timed

SCRIPTS = Path(__file__).parent
ENVIRONMENT = WORK / "peers"


def program(name: str) -> Path:
    """Return one of the peers' programs, installing them all on first use."""
    wanted, installed = SCRIPTS / "requirements.txt", ENVIRONMENT / "requirements.txt"
    if not (installed.exists() and installed.read_bytes() == wanted.read_bytes()):
        venv.create(ENVIRONMENT, with_pip=True)
        done = subprocess.run([ENVIRONMENT / "bin/pip", "install", "-r", wanted], capture_output=True)
        if done.returncode:
            raise Broken(f"The peers could not be installed: {done.stderr.decode()[-1500:]}")
        installed.write_bytes(wanted.read_bytes())
    return ENVIRONMENT / "bin" / name


def run(command: Sequence[str | Path], folder: Path, codes: Sequence[int] = (0,)) -> Timed:
    """Run a peer away from the person's own settings and proxies, which could send it elsewhere."""
    home = str(folder)
    return timed(command, folder, codes, HOME=home, XDG_CONFIG_HOME=home, no_proxy="*", DO_NOT_TRACK="1")


def script(name: str, *arguments: object) -> list[str | Path]:
    return [program("python"), SCRIPTS / f"{name}.py", *map(str, arguments)]
