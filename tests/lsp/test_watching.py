from formalist.lsp.watching import PATTERNS
from formalist.provers.registry import LANGUAGES


def test_every_kind_of_agda_source_is_watched():
    [agda] = [each for each in LANGUAGES if each.name == "agda"]
    [pattern] = [each for each in PATTERNS if "agda" in each]
    watched = {f".{suffix}" for suffix in pattern.removeprefix("**/*.{").removesuffix("}").split(",")}
    assert watched >= set(agda.suffixes)
