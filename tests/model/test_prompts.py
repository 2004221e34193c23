import pytest

from formalist.model.prompts import Prompts
from formalist.project import project_of
from formalist.statement.source import FormalistError


def prompts(root, template, folder="own"):
    (root / "own").mkdir(parents=True)
    (root / "own" / "retry.jinja").write_text(template, "utf-8-sig")
    (root / "formalist.toml").write_text(f'prompts = "{folder}"')
    return Prompts(project_of(root / "A.lean"))


def test_a_project_replaces_a_prompt_and_keeps_the_others(tmp_path):
    own = prompts(tmp_path, "Mend {{ faults[0] }}.")
    assert own.render("retry", faults=["{{ 1 + 1 }}"]) == "Mend {{ 1 + 1 }}."
    assert "Lean 4" in own.render("example-lean")
    (tmp_path / "own" / "retry.jinja").write_text("Edited.")
    assert own.render("retry") == "Edited."


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("{{ faults.__class__.__mro__ }}", "unsafe"),
        ("{{ faults.append(1) }}", "unsafe"),
        ("{% include '../../secret' %}", "outside the project"),
        ("\n{% if %}", "retry.jinja, line 2"),
        ("{{ fault }}", "'fault' is undefined"),
        ("{% include 'retry.jinja' %}", "recursion"),
        ("{% for _ in range(99999) %}long{% endfor %}", "limit of 200,000"),
    ],
)
def test_a_bad_template_is_refused_with_the_reason(tmp_path, template, words):
    (tmp_path / "secret").write_text("kept")
    with pytest.raises(FormalistError, match=words):
        prompts(tmp_path / "project", template).render("retry", faults=[])


@pytest.mark.parametrize(("folder", "words"), [("..", "outside the project"), ("typo", "does not exist")])
def test_the_folder_must_be_in_the_project(tmp_path, folder, words):
    with pytest.raises(FormalistError, match=words):
        prompts(tmp_path, "", folder)
