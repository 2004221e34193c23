import pytest

from formalist.cli.files import SourceFile, find_sources
from formalist.statement.source import FormalistError


def test_folders_yield_each_source_once_and_skip_what_is_not_the_users(tmp_path):
    kept = ["A.lean", "b/B.agda", "b/C.lagda.md"]
    for name in [*kept, "notes.md", ".lake/packages/D.lean", "b/_build/E.agda", ".git/F.lean", ".#A.lean"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    (tmp_path / "Link.lean").symlink_to("A.lean")
    (tmp_path / "Dangling.lean").symlink_to("Gone.lean")
    found = find_sources([tmp_path, tmp_path / "b"])
    assert [(path, language.name) for path, language in found] == [
        (tmp_path / name, language) for name, language in zip(kept, ["lean", "agda", "agda"], strict=True)
    ]


def test_a_write_keeps_the_mode_and_the_link_and_leaves_nothing_behind(tmp_path):
    target, link = tmp_path / "A.lean", tmp_path / "Link.lean"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    SourceFile.read(link).replace_with("new\r\n")
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new\r\n", 0o640)
    assert set(tmp_path.iterdir()) == {target, link}


def test_a_write_refuses_a_file_that_changed(tmp_path):
    path = tmp_path / "A.lean"
    path.write_text("old")
    file = SourceFile.read(path)
    path.write_text("own")
    with pytest.raises(FormalistError, match="changed meanwhile"):
        file.replace_with("new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("own", [path])
