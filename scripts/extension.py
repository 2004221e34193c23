"""Package the VS Code extension as dist/formalist.vsix, or with `check` lint and type-check it."""

import os
import shutil
import sys

from environment import ROOT, run
from tools import ensure

CLIENT = ROOT / "client-vscode"


def npm(*arguments: str) -> None:
    run("npm", *arguments, cwd=CLIENT)


def install_packages() -> None:
    os.environ["PATH"] = f"{ensure('code-server') / 'bin'}{os.pathsep}{os.environ['PATH']}"
    installed = CLIENT / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (CLIENT / "package-lock.json").stat().st_mtime:
        npm("ci", "--no-audit", "--no-fund")


def package() -> None:
    bundle = CLIENT / "dist"
    shutil.rmtree(bundle, ignore_errors=True)
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", bundle, ROOT)
    shutil.copy(ROOT / "LICENSE", CLIENT)
    (ROOT / "dist").mkdir(exist_ok=True)
    npm("run", "package")


if __name__ == "__main__":
    install_packages()
    if sys.argv[1:] == ["check"]:
        npm("run", "check")
    else:
        package()
