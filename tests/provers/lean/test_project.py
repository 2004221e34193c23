from formalist.provers.lean.project import Workspace
from tests.provers.lean.harness import write


def test_hidden_files_among_the_compiled_modules_are_none_of_them(tmp_path):
    library = tmp_path / ".lake/build/lib/lean"
    write(library, dict.fromkeys([".DS_Store", "._Notes.olean", "Notes.olean", "Extra/Basic.olean"], ""))
    workspace = Workspace(tmp_path, tmp_path, (), (library,))
    assert workspace.own_modules(tmp_path / "Notes.lean") == ["Extra", "Notes"]
