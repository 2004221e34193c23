"""The checkout's own Python environment. This runs before anything is installed."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


def program(environment: Path, name: str) -> Path:
    return environment / ("Scripts" if os.name == "nt" else "bin") / name


def run(*command: "str | Path", cwd: Path = ROOT) -> None:
    """Show the command, and end the script if it fails."""
    shown = shlex.join(map(str, command))
    print(f"$ {shown}", flush=True)
    try:
        status = subprocess.run(command, cwd=cwd).returncode
    except FileNotFoundError:
        sys.exit(f"{command[0]} is not installed.")
    if status:
        sys.exit(f"Failed with status {status}: {shown}")


def pip_install(environment: Path, *requirements: str) -> None:
    if not program(environment, "pip.exe" if os.name == "nt" else "pip").exists():
        run(sys.executable, "-m", "venv", environment)
    options = ("--quiet", "--disable-pip-version-check")
    run(program(environment, "python"), "-m", "pip", "install", *options, *requirements)


def install_formalist(extras: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Formalist needs Python 3.11 or later.")
    pip_install(VENV, "--editable", f".[{extras}]")
