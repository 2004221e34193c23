"""Install every tool that the tests need, then run every check. Arguments go to pytest."""

import os
import sys

from environment import VENV, install_formalist, program, run

if __name__ == "__main__":
    install_formalist("setup,test,lab")
    os.environ["PATH"] = f"{program(VENV, 'python').parent}{os.pathsep}{os.environ['PATH']}"
    run("python", "scripts/tools.py")
    run("ruff", "check")
    run("ruff", "format", "--check")
    run("mypy")
    run("lint-imports", "--no-cache")
    run("python", "scripts/extension.py", "check")
    run("pytest", *sys.argv[1:])
