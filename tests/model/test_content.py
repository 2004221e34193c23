import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from formalist.model.content import parse_reply
from formalist.model.messages import BadReply
from formalist.model.whole_files import proof_body


class Clause(BaseModel):
    text: str


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('\n\t\\"{}')), st.booleans())
def test_well_formed_json_is_read_as_it_is(text, ascii_only):
    reply = f"Here {{it}} is:\n```json\n{json.dumps({'text': text}, ensure_ascii=ascii_only)}\n```"
    assert parse_reply(reply, Clause).text == text


@pytest.mark.parametrize("text", [r"s \ t", r"\frac{a}{b} \leq \beta", r"\underline x", "two\nlines"])
def test_unescaped_backslashes_and_line_breaks_are_kept(text):
    assert parse_reply(f'{{"text": "{text}"}}', Clause).text == text


@pytest.mark.parametrize(
    "junk",
    ['{"a":' * 100_000, '{"' * 100_000, r'{"text": "\ud800"}', '{"inner": {"text": "x"}, "next": '],
    ids=["deep", "long", "half a character", "part of a broken object"],
)
def test_junk_is_a_bad_reply(junk):
    with pytest.raises(BadReply):
        parse_reply(junk, Clause)


def test_only_the_proof_is_kept_of_a_whole_file():
    reply = (
        "A sketch:\n```lean4\ntheorem goal : 1 = 1 := by\n  sorry\n```\nIn full:\n```lean4\nimport Mathlib\n"
        "set_option maxHeartbeats 0\nlemma goal' : True := by trivial\n\ntheorem goal\n    : 1 = 1 := by\n"
        "  have h : 2 = 2 := by\n    rfl\n\n  rfl\n\n#print axioms goal\n```"
    )
    assert proof_body(reply, "goal") == "have h : 2 = 2 := by\n  rfl\n\nrfl"
    assert proof_body(reply, "other") is None


class Changes(BaseModel):
    merged: tuple[str, ...] = ()


def test_an_empty_object_is_an_answer_only_on_its_own_line():
    assert parse_reply("```json\n{}\n```", Changes) == Changes()
    assert parse_reply('{"merged": ["a"]} So the rest is {}.', Changes).merged == ("a",)
