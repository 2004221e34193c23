"""The `formalist` program: its streams and its exit status."""

import asyncio
import gc
import io
import sys
import traceback

COULD_NOT_RUN = 2
INTERRUPTED = 130


def main() -> int:
    # A long file is tens of thousands of tokens. By default, collecting among them takes a third of a scan.
    gc.set_threshold(50_000, 1, 1)
    if sys.argv[1:] == ["serve"]:
        # An editor is waiting, and there is nothing to parse.
        from formalist.lsp.stdio import serve

        return serve()

    from cyclopts import CycloptsError

    from formalist.cli.commands import create_app
    from formalist.statement.source import FormalistError

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return int(create_app()() or 0)
    except (KeyboardInterrupt, asyncio.CancelledError):
        return INTERRUPTED
    except (CycloptsError, BrokenPipeError):
        pass  # The parser has explained itself, or nobody is listening.
    except FormalistError as error:
        print(error, file=sys.stderr)
    except Exception:
        # Python's own status would be 1, which here means "ran, and has findings".
        traceback.print_exc()
    return COULD_NOT_RUN
