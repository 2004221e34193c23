"""Each run on the cluster is held against the same run without it."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest
from platformdirs import user_data_path

from formalist.provers.lean.toolchain import search_path
from formalist.reasoning.extraction.store import ProjectStore
from formalist.statement.source import FormalistError
from tests.lab.cluster import nodes
from tests.model.endpoint import ScriptedEndpoint, Stall
from tests.model.transcripts import answering

NOTES = {
    "A.lean": "\ufeff/-- For all natural numbers m and n, m ≤ m + n. -/\r\n",
    "B.lean": "/-- Doubling a natural number n never frobnicates it. -/\n",
    "C é.lean": "/-- Doubling a natural number n is never gnarly. -/\n",
}


@dataclass
class Cluster:
    address: str
    process: psutil.Process

    def busy_workers(self):
        found = []
        for child in self.process.children(recursive=True):
            with suppress(psutil.Error):
                found += [child] if child.cmdline()[:1] == ["ray::Worker.work"] else []
        return found


@pytest.fixture(scope="module")
def cluster():
    # Ray's sockets need a shorter path than pytest's.
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        for name, value in (nodes.LOOPBACK_ONLY | {"RAY_TMPDIR": folder}).items():
            patch.setenv(name, value)
        tools = {"PATH": search_path(), "XDG_DATA_HOME": str(user_data_path())}
        environment = os.environ | tools | {"HOME": nodes.home(Path(folder)), "RAY_worker_niceness": "0"}
        command = [sys.executable, nodes.__file__]
        with subprocess.Popen(
            command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as head:
            yield Cluster(head.stdout.readline().decode().strip(), psutil.Process(head.pid))


@dataclass
class Project:
    root: Path
    files: dict
    environment: dict

    def reset(self):
        for name, text in self.files.items():
            (self.root / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def start(self, *arguments):
        command = [sys.executable, "-m", "formalist", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        # A suite that a shell runs in the background would pass on that it ignores Ctrl-C.
        interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        environment = os.environ | self.environment
        return subprocess.Popen(command, cwd=self.root, env=environment, preexec_fn=interruptible, **pipes)

    def outcome(self, process):
        """The status, the output, the files, and last the messages."""
        out, messages = process.communicate()
        assert "Traceback" not in messages
        written = {name: (self.root / name).read_bytes() for name in self.files}
        return process.returncode, re.sub(r'"\w*seconds": [\d.]+', "", out), written, messages

    def run(self, *arguments):
        self.reset()
        return self.outcome(self.start(*arguments))


def until_stalled(stall, process):
    while not stall.started.wait(1):
        assert process.poll() is None, process.communicate()


def reports(messages):
    return re.findall(r"(?m)^(?:.*:\d+:\d+: |    |Formalized|Proved|.*UTF-8).*", messages)


def assert_same(spread, local):
    assert spread[:3] == local[:3]
    assert reports(spread[3]) == reports(local[3]) != []


@pytest.fixture
def stalling(tmp_path):
    """Notes of which the last needs a model, whose first reply never ends."""
    stall = Stall()

    def answer(request):
        is_first = "gnarly" in request.prompt and not stall.started.is_set()
        return stall if is_first else answering("n ≤ n + n")(request)

    with ScriptedEndpoint(answer) as server:
        project = Project(
            tmp_path, NOTES, server.environment | {"XDG_CONFIG_HOME": str(tmp_path / ".config")}
        )
        project.reset()
        yield project, stall


def test_a_killed_worker_costs_only_time(cluster, stalling):
    project, stall = stalling
    running = project.start("formalize", ".", "--cluster", cluster.address)
    until_stalled(stall, running)
    sockets = [each for child in cluster.process.children(recursive=True) for each in sockets_of(child)]
    workers = cluster.busy_workers()
    provers = [child for worker in workers for child in worker.children(recursive=True)]
    for worker in workers:
        worker.kill()
    spread = project.outcome(running)

    assert_same(spread, project.run("formalize", "."))
    assert (spread[0], spread[1].count("+theorem")) == (0, 3)
    assert provers
    assert all(is_gone(each) for each in psutil.wait_procs(provers, 0)[1])
    assert sockets
    assert [each for each in sockets if not is_loopback(each)] == []


def test_an_interrupted_run_resumes(cluster, stalling):
    project, stall = stalling
    command = ("formalize", ".", "--write", "--json")
    running = project.start(*command[:-1], "--cluster", cluster.address)
    next(line for line in running.stderr if line.startswith("B.lean:1:1"))
    until_stalled(stall, running)
    running.send_signal(signal.SIGINT)
    status, _, written, _ = project.outcome(running)
    assert (status, [b"theorem" in text for text in written.values()]) == (130, [True, True, False])

    resumed = project.outcome(project.start(*command, "--cluster", cluster.address))
    assert "had finished 2 of 3 files" in resumed[3]
    assert resumed[:3] == project.run(*command)[:3]
    assert [each["outcome"] for each in json.loads(resumed[1])] == ["written"] * 3


def test_a_file_sees_what_was_written_to_its_imports(cluster, tmp_path):
    header = "open import Agda.Builtin.Equality\nopen import Agda.Builtin.Nat\n"
    files = {
        "A.agda": f"module A where\n{header}\ntwo : 1 + 1 ≡ 2\ntwo = ?\n",
        "B.agda": f"module B where\n{header}open import A\n\nfour : 2 + 2 ≡ 4\nfour = ?\n",
    }
    project, command = Project(tmp_path, files, {}), ("prove", ".", "--write", "--timeout", "60")
    spread = project.run(*command, "--cluster", cluster.address)
    assert_same(spread, project.run(*command))
    assert spread[0] == 0


def test_a_bad_file_costs_only_itself(cluster, tmp_path):
    files = {"A.lean": b"-- \xff", "B.lean": "theorem t (n : Nat) : n - 1 < n := sorry\n"}
    project = Project(tmp_path, files, {})
    spread = project.run("check", ".", "--cluster", cluster.address)
    assert_same(spread, project.run("check", "."))
    assert (spread[0], "B.lean:1:" in spread[1]) == (2, True)


def test_proved_conjectures_reach_the_projects_store(cluster, tmp_path):
    source = (
        "/-- Proof. We have a * b = b * a. Hence a * b + c = c + b * a. -/\n"
        "theorem t (a b c : Nat) : a * b + c = c + b * a := by\n  sorry\n"
    )
    project = Project(tmp_path, {"A.lean": source}, {})
    status, *_ = project.run("extract", ".", "--timeout", "60", "--cluster", cluster.address)
    claims = [lemma.claim for lemma in ProjectStore(tmp_path / "A.lean").lemmas()]
    assert (status, "a * b = b * a" in claims) == (0, True)


def test_a_wrong_address_is_explained():
    from formalist.lab.cluster.pool import connected

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        addresses = {f"127.0.0.1:{unused.getsockname()[1]}": "No Ray cluster answers", "local": "HOST:PORT"}
        for address, explanation in addresses.items():
            with pytest.raises(FormalistError, match=explanation), connected(address):
                pass


def sockets_of(process):
    with suppress(psutil.Error):
        return [end.ip for each in process.net_connections() for end in (each.laddr, each.raddr) if end]
    return []


def is_loopback(address):
    return ip_address(address.removeprefix("::ffff:")).is_loopback


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
