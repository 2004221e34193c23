"""The checkout's own Python environment. This runs before anything is installed."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


def program(environment: Path, name: str) -> Path:
    return environment / "Scripts" / f"{name}.exe" if os.name == "nt" else environment / "bin" / name


def run(*command: "str | Path", cwd: Path = ROOT) -> None:
    """Show the command, and end the script if it fails."""
    shown = shlex.join(map(str, command))
    print(f"$ {shown}", flush=True)
    # Windows finds a script such as npm.cmd only by its whole name.
    found = shutil.which(str(command[0])) or command[0]
    try:
        status = subprocess.run([found, *command[1:]], cwd=cwd).returncode
    except FileNotFoundError:
        sys.exit(f"{command[0]} is not installed.")
    if status:
        sys.exit(f"Failed with status {status}: {shown}")


def pip_install(environment: Path, *requirements: str) -> None:
    if not program(environment, "pip").exists():
        run(sys.executable, "-m", "venv", environment)
    options = ("--quiet", "--disable-pip-version-check")
    run(program(environment, "python"), "-m", "pip", "install", *options, *requirements)


def install_formalist(extras: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Formalist needs Python 3.11 or later.")
    pip_install(VENV, "--editable", f".[{extras}]")
