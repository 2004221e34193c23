import subprocess
import sys

import pytest

from tests.obstacles import obstacle  # noqa: F401


@pytest.fixture
def formalist(tmp_path):
    def run(*arguments, env=None):
        command = [sys.executable, "-m", "formalist", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr
        return done

    return run
