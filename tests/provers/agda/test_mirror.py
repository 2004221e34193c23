from pathlib import PurePosixPath, PureWindowsPath

import pytest

from formalist.provers.agda.mirror import _under, _without

PATHS = [r"C:\notes\A.agda", r"D:\notes\A.agda", r"\\server\share\notes\A.agda", r"C:\UNC\A.agda"]
TREE = PureWindowsPath(r"C:\Users\é\cache")


def test_windows_drives_stay_apart():
    copies = {_under(TREE, PureWindowsPath(path)) for path in PATHS}
    assert len(copies) == len(PATHS)
    assert all(copy.is_relative_to(TREE) for copy in copies)


@pytest.mark.parametrize(
    ("spelling", "path"), [(r"c:\a", r"C:\a"), (r"\\?\C:\a", r"C:\a"), (r"\\?\UNC\s\t\a", r"\\s\t\a")]
)
def test_each_spelling_of_a_drive_has_the_same_copy(spelling, path):
    assert str(_under(TREE, PureWindowsPath(spelling))) == str(_under(TREE, PureWindowsPath(path)))


@pytest.mark.parametrize(
    ("tree", "path"),
    [
        *((TREE, PureWindowsPath(path)) for path in PATHS),
        (PurePosixPath("/cache"), PurePosixPath("/C/A.agda")),
    ],
)
def test_a_message_names_the_real_file(tree, path):
    assert _without(tree, f"at {_under(tree, path)}:1,2") == f"at {path}:1,2"
