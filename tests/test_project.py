from formalist.project import marked_root, project_of


def test_a_loose_file_is_in_no_project(tmp_path):
    (inner := tmp_path / "notes").mkdir()
    file = inner / "Loose.lean"
    assert (marked_root(file), project_of(file).root) == (None, inner)
    (tmp_path / "lakefile.toml").touch()
    assert (marked_root(file), project_of(file).root) == (tmp_path, tmp_path)
