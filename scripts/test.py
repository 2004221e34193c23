"""Install every tool that the tests need, then run every check. Arguments go to pytest."""

import os
import sys

from environment import VENV, install_formalist, pip_install, program, run

TORCH = "torch==2.13.0"
"""Installed first, so that a CPU build of it is taken where pip is set up to find one."""

if __name__ == "__main__":
    pip_install(VENV, TORCH)
    install_formalist("setup,test,lab,train,cluster")
    os.environ["PATH"] = f"{program(VENV, 'python').parent}{os.pathsep}{os.environ['PATH']}"
    run("python", "scripts/tools.py")
    run("ruff", "check")
    run("ruff", "format", "--check")
    run("mypy")
    run("lint-imports", "--no-cache")
    run("python", "scripts/extension.py", "check")
    run("pytest", "--numprocesses=2", "--dist=loadfile", *sys.argv[1:])
