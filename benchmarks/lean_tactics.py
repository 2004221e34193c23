"""Twenty given tactics at one goal: Formalist against lean-lsp-mcp's `lean_multi_attempt`.

    python benchmarks/lean_tactics.py batteries/Batteries/Data/List/Lemmas.lean --server path/to/lean-lsp-mcp

The goal is put at the end of a copy of the file, and then alone in a tiny one. Formalist takes the tactics
as untrusted: each passes the guard, and each proof the kernel and the audit. Opening the hole is timed too.
Each side is timed once its Lean has opened the file and is idle.
"""

import argparse
import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile
from typing import Any

import psutil

from formalist.provers.lean.project import project_root
from formalist.provers.lean.prover import LeanProver
from formalist.provers.proving import Step
from formalist.provers.watchdog import kill_tree
from formalist.statement.source import Document

GOAL = "\nexample (a b : List Nat) : (a ++ b).length = b.length + a.length := by\n  sorry\n"
TACTICS = """rfl; simp; omega; simp_all; grind; decide; trivial; assumption; constructor; intro x; cases a;
induction a; congr 1; ac_rfl; contradiction; rw [List.length_append]; rw [Nat.add_comm]; simp [Nat.add_comm];
simp +arith; apply Nat.le_antisymm"""
SNIPPETS = [each.strip() for each in TACTICS.split(";")]


async def settled() -> None:
    """A new Lean server spends its first seconds, and a core, on loading references."""
    used = -1.0
    while (
        now := sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(recursive=True))
    ) - used > 0.02:
        used = now
        await asyncio.sleep(0.5)


async def timed(work: Callable[[], Awaitable[int]], rounds: int) -> tuple[float, int]:
    """The median, after a round that opens the file, and how many tactics closed the goal."""
    closed, times = await work(), []
    await settled()
    for _ in range(rounds):
        began = time.perf_counter()
        await work()
        times.append(time.perf_counter() - began)
    return median(times), closed


async def ours(document: Document, rounds: int) -> tuple[float, int]:
    prover = LeanProver()
    hole = prover.tactician.holes(document)[-1]
    steps = [Step(text, seconds=20, source="model") for text in SNIPPETS]

    async def attempt() -> int:
        async with prover.tactician.opened(document, hole) as bench:
            return sum(
                each.status == "ran" and not each.goals for each in await bench.run(bench.goals[0], steps)
            )

    try:
        return await timed(attempt, rounds)
    finally:
        await prover.close()


async def theirs(document: Document, rounds: int, server: str) -> tuple[float, int]:
    pipe, root = asyncio.subprocess.PIPE, project_root(document.path.parent)
    process = await asyncio.create_subprocess_exec(
        server, cwd=root, stdin=pipe, stdout=pipe, stderr=asyncio.subprocess.DEVNULL, limit=2**24
    )

    def send(**message: Any) -> None:
        assert process.stdin
        process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    async def request(method: str, **params: Any) -> Any:
        assert process.stdout
        send(id=1, method=method, params=params)
        while (message := json.loads(await process.stdout.readline())).get("id") != 1:
            pass
        return message["result"]

    async def attempt() -> int:
        arguments = {"file_path": str(document.path), "line": document.text.count("\n"), "snippets": SNIPPETS}
        result = await request("tools/call", name="lean_multi_attempt", arguments=arguments)
        return sum(
            not item["goals"] and all(each["severity"] != "error" for each in item["diagnostics"])
            for item in result["structuredContent"]["items"]
        )

    try:
        client = {"name": "benchmark", "version": "1"}
        await request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        send(method="notifications/initialized")
        return await timed(attempt, rounds)
    finally:
        kill_tree(process.pid)
        await process.wait()


async def compare(file: Path, text: str, server: str, rounds: int) -> None:
    print(f"{'lines':>6} {'lean-lsp-mcp':>13} {'Formalist':>10} {'ratio':>6}  closed by each")
    for source in (text, ""):
        with NamedTemporaryFile(
            "w", encoding="utf-8", dir=file.parent, prefix="Bench", suffix=".lean"
        ) as copy:
            copy.write(source + GOAL)
            copy.flush()
            document = Document(Path(copy.name), source + GOAL)
            (slow, their), (fast, our) = await theirs(document, rounds, server), await ours(document, rounds)
        lines = document.text.count("\n")
        print(f"{lines:6} {1000 * slow:10.0f} ms {1000 * fast:7.0f} ms {slow / fast:6.1f}  {their}, {our}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--server", default="lean-lsp-mcp")
    parser.add_argument("--sample", type=int, default=5, help="rounds")
    options = parser.parse_args()
    asyncio.run(
        compare(options.file.resolve(), options.file.read_text("utf-8"), options.server, options.sample)
    )
