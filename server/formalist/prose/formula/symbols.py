"""Splitting a formula into symbols, with one spelling for each whatever the notation."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from formalist.prose.readings import Unreadable
from formalist.statement.source import Span

Kind = Literal["number", "letters", "command", "operator", "sign", "text"]
Notation = Literal["latex", "plain", "code"]


@dataclass(frozen=True, slots=True)
class Symbol:
    kind: Kind
    text: str
    span: Span
    spaced: bool = False
    """White space stands before it."""


def _table(rows: str) -> dict[str, str]:
    return {name: row.split()[0] for row in rows.split(";") for name in row.split()[1:]}


_COMMANDS = _table(
    """≤ le leq leqslant leqq; ≥ ge geq geqslant geqq; ≠ ne neq; < lt; > gt; ≡ equiv; ≢ nequiv; ∈ in;
    ∉ notin; ⊆ subseteq; ⊂ subset; ⊊ subsetneq; ⊇ supseteq; ⊃ supset; ⊋ supsetneq; ⊈ nsubseteq; ≮ nless;
    ≰ nleq; ≯ ngtr; ≱ ngeq; ∣ mid divides; ∤ nmid; * cdot ast; × times; / div; ± pm; ∪ cup; ∩ cap;
    ∖ setminus backslash smallsetminus; ∘ circ; ∅ emptyset varnothing; ∞ infty; ∧ land wedge; ∨ lor vee;
    ¬ neg lnot; → to rightarrow longrightarrow; ⇒ implies Rightarrow Longrightarrow; ↦ mapsto;
    ↔ iff Leftrightarrow Longleftrightarrow leftrightarrow; ∀ forall; ∃ exists; ∄ nexists; ∑ sum; ∏ prod;
    ∫ int; √ sqrt; ⌊ lfloor; ⌋ rfloor; ⌈ lceil; ⌉ rceil; | vert lvert rvert; ‖ Vert lVert rVert |;
    ⦃ { lbrace; ⦄ } rbrace;
    … dots ldots cdots dotsb dotsc; : colon; ≔ coloneqq; ∁ complement; ' prime; π pi; ℕ N;
    ℤ Z; ℚ Q; ℝ R; ℂ C; mod bmod mod; pmod pmod; frac frac dfrac tfrac cfrac; binom binom dbinom tbinom;
    choose choose; bar bar overline; lim lim; not not; ⊥ perp; ∥ parallel; ∸ dotminus; ∼ sim; ≁ nsim;
    ≈ approx; ≃ simeq; ≅ cong; ≍ asymp; ≺ prec; ⪯ preceq; ⪰ succeq; ≼ preccurlyeq; ⊏ sqsubset;
    ⊑ sqsubseteq; ≪ ll; ≫ gg; ≲ lesssim; ▷ triangleright rhd vartriangleright; ⊴ trianglelefteq unlhd;
    ◁ triangleleft lhd vartriangleleft; ⊵ trianglerighteq unrhd; ⋈ bowtie; ⌣ smile; ⌢ frown;
    ⇝ leadsto rightsquigarrow; ≻ succ; ≽ succcurlyeq; ⊐ sqsupset; ⊒ sqsupseteq; ≳ gtrsim; ≐ doteq; ⊢ vdash;
    ↪ hookrightarrow; ↠ twoheadrightarrow; ⋖ lessdot; ⊘ oslash; ⊚ circledcirc; ⊡ boxdot; ⋎ curlyvee;
    ⋏ curlywedge; ≀ wr; ▽ triangledown bigtriangledown;
    ⋆ star; ⊕ oplus; ⊖ ominus; ⊗ otimes; ⊙ odot; ⊛ circledast; ⊞ boxplus; ⊟ boxminus; ⊠ boxtimes;
    ⋄ diamond Diamond;
    △ triangle bigtriangleup vartriangle; • bullet; ⊔ sqcup; ⊓ sqcap; ⊎ uplus; ↑ uparrow; † dagger;
    ⋃ bigcup; ⋂ bigcap;
    ∇ nabla; ∂ partial; hat hat widehat; tilde tilde widetilde; ⟨ langle; ⟩ rangle; # sharp #; ♭ flat"""
)
_SIGNS = _table(
    """≤ <= ⩽ ≦; ≥ >= ⩾ ≧; ≠ != /= =/=; = ==; - − –; * · ⋅ ∙ ∗; / ÷ ∕; ^ **; → -> ⟶; ⇒ => ==> ⟹; ↦ |->;
    ↔ <-> <=> <==> ⇔ ⟺ ⟷; ∧ /\\ &&; ∨ \\/; … ... ⋯; ≔ :=; ∖ \\; ' ′; mod %; ± +-; ++ ++; :: :: ∷; ∃! ∃!;
    ▷ ⊳; ◁ ⊲; ⋄ ◇; ⋆ ★; △ ∆; # ♯"""
)
FREE_SIGNS = frozenset("∼≁≈≃≅≍≺⪯⪰≼⊏⊑≪≫≲▷◁⊴⊵⋈⌣⌢⇝⋆⊕⊖⊗⊙⊛⊞⊟⊠⋄△•⊔⊓⊎↑≻≽⊐⊒≳≐⊢↪↠⋖⊘⊚⊡▽⋎⋏≀⨾")
"""They stand between two values, and mean what a project defines."""
_SIGNS_BY_NAME = frozenset([*"NZQRC", "mod", "lim", "div"])
_GREEK = """alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi
    psi omega"""
_SILENT = frozenset(
    [
        "left",
        "right",
        "big",
        "Big",
        "bigg",
        "Bigg",
        "bigl",
        "bigr",
        "Bigl",
        "Bigr",
        "biggl",
        "biggr",
        "middle",
        "displaystyle",
        "textstyle",
        "limits",
        "nolimits",
        "nonumber",
        "notag",
        "quad",
        "qquad",
        ",",
        ";",
        ":",
        "!",
        "enspace",
    ]
)
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵏᵐⁱʲᵖˣʸᵃᵇᶜ", "0123456789+-()nkmijpxyabc", strict=True))
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ₙₖₘᵢⱼₗₚᵣₛₜ", "0123456789+-nkmijlprst", strict=True))
_SCRIPTS = "".join(_RAISED) + "".join(_LOWERED)
LETTER = rf"[^\W\d_{_SCRIPTS}ℕℤℚℝℂπ½⅓¼¾]"
_FRACTIONS = {"½": "(1/2)", "⅓": "(1/3)", "¼": "(1/4)", "¾": "(3/4)"}
_RESPELLED = {"append": "++", "star": "^{ * }", "then": "⨾"}
"""The star of `f*` has nothing to multiply, and `R;S` is no list."""
_MACRO_DEPTH = 16
_MOST_SYMBOLS = 20_000


def _pattern(letters: str) -> re.Pattern[str]:
    signs = "|".join(map(re.escape, sorted(_SIGNS.keys() - {"\\"}, key=len, reverse=True)))
    return re.compile(
        rf"""(?P<space>[\s~]+ | \\\s | &(?!&) | \\(?:begin|end|label|tag)\{{[^{{}}]*\}})
        | (?P<star>(?<=(?<![\w\\])[fgh])\*(?=\() | (?<=(?<![\w\\])[A-Z])\*(?=\(\w, ?\w\))
          | (?<=(?<![\w\\*])[A-Za-z])\*(?=\s*(?:[=≤≥<>⊆),.]|$)))
        | (?P<then>(?<=[A-Z}})n]);(?=[A-Z]\b)) | (?P<row>\\\\)
        | (?P<append>(?:\\mathbin\s*\{{\s*)\+(?:\\!|\s)*\+\s*\}} | \+(?:\\!)+\+)
        | \\math(?:bin|rel)\s*\{{\s*(?P<spaced>\\[A-Za-z\#]+|[^\w\s{{}}])\s*\}}
        | \\text(?:rm|it|sf|tt|sc)?\{{(?!(?:if|and|or|for)\}})(?P<applied>[A-Za-z]{{2,}})\}}(?=\(|_)
        | \\(?:text|textrm|textit|mbox)\s*\{{(?P<text>[^{{}}$]*)\}}
        | \\(?:operatorname|mathrm|mathit|mathsf|mathtt|mathrel)\s*\{{\s*(?P<operator>[^{{}}]*?)\s*\}}
        | \\(?:mathbb|mathbf|Bbb)\s*(?P<bold>\{{\s*[NZQRC]\s*\}}|[NZQRC])
        | \\(?:mathcal|mathscr)\s*(?P<powerset>\{{\s*P\s*\}}|P)(?=\s*(?:\\left)?\()
        | \\(?:mathcal|mathscr|mathfrak|mathbf|boldsymbol|vec|mathbb(?!\W*U))
          \s*(?P<styled>\{{\s*[A-Za-z]\s*\}}|[A-Za-z])
        | \\mathbb\s*\{{\s*(?P<universe>U)\s*\}}
        | (?P<number>(?<![(\[{{,])\d{{1,3}}(?:,\d{{3}})+(?![\d,]*[)\]\\\d])
          |\d+(?:\{{,\}}\d{{3}})*(?:\.\d+)?) | (?P<letters>{letters})
        | (?P<raised>[{"".join(_RAISED)}]+) | (?P<lowered>[{"".join(_LOWERED)}]+)
        | (?!/\\[A-Za-z]{{2}})(?P<sign>{signs}) | \\(?P<command>[A-Za-z]+|[{{}}|,;:!\#]) | (?P<other>.)""",
        re.VERBOSE | re.DOTALL,
    )


_MATH = _pattern(f"{LETTER}+")
_PART = rf"{LETTER}(?:{LETTER}|[\d_'₀-₉])*"
_CODE = _pattern(rf"\.?{_PART}(?:\.{_PART})*|\#\d")


def symbols(text: str, start: int, notation: Notation, macros: Mapping[str, str]) -> list[Symbol]:
    """`text` stands at offset `start` of the prose."""
    found = list(_scan(text, start, notation))
    for _ in range(_MACRO_DEPTH):
        if len(found) == _MOST_SYMBOLS:
            break
        if not any(symbol.kind == "command" and symbol.text in macros for symbol in found):
            return [
                _command(symbol) if symbol.kind in ("command", "operator") else symbol for symbol in found
            ]
        found = list(islice(_expand(found, macros), _MOST_SYMBOLS))
    raise Unreadable("a macro here is defined in terms of itself", Span(start, start + len(text)))


def _scan(text: str, start: int, notation: Notation) -> Iterator[Symbol]:
    spaced = False
    for match in (_CODE if notation == "code" else _MATH).finditer(text):
        group = match.lastgroup or ""
        value, span = match[group], Span(start + match.start(), start + match.end())
        if notation == "plain" and re.fullmatch(r"\s+~\s+", value):
            yield Symbol(
                "sign", "∼", Span(span.start + value.index("~"), span.start + value.index("~") + 1), True
            )
            spaced = True
            continue
        if group == "space" or (group == "command" and value in _SILENT):
            spaced = spaced or value not in ("left", "right")
            continue
        if group in ("raised", "lowered"):
            mark, script = ("^", _RAISED) if group == "raised" else ("_", _LOWERED)
            yield from _at(span, mark + "{" + "".join(script[c] for c in value) + "}")
        elif group in (*_RESPELLED, "spaced"):
            yield from _at(span, _RESPELLED.get(group, value))
        elif (
            value == "!=" and not spaced and (notation == "latex" or _takes_factorial(text[: match.start()]))
        ):
            # LaTeX sets it as a factorial and an equals sign, and `3!=6` is meant so.
            yield from (Symbol("sign", sign, span) for sign in value)
        elif value in _FRACTIONS:
            yield from _at(span, _FRACTIONS[value])
        elif group in ("powerset", "universe") or value == "𝒫":
            yield Symbol("operator", "Set.univ" if group == "universe" else "powerset", span, spaced)
        elif group == "styled":
            yield Symbol("letters", value.strip("{ }"), span, spaced)
        elif group == "text":
            yield Symbol("text", value, Span(start + match.start(group), start + match.end(group)), spaced)
        elif group == "number":
            yield Symbol("number", re.sub("[{,}]", "", value), span, spaced)
        elif value in ("Σ", "Π") and text.startswith("_", match.end()):
            yield Symbol("sign", "∑" if value == "Σ" else "∏", span, spaced)
        elif group == "letters" and value in ("mod", "div"):
            yield Symbol("sign", value, span, spaced)
        elif group == "letters" or (group == "operator" and len(value) == 1):
            yield Symbol("letters", value, span, spaced)
        elif group in ("command", "operator", "applied", "bold"):
            yield Symbol(
                "command" if group == "command" else "operator",
                value.strip("{ }") if group == "bold" else value,
                span,
                spaced,
            )
        else:
            yield Symbol("sign", "\n" if group == "row" else _SIGNS.get(value, value), span, spaced)
        spaced = False


def _takes_factorial(text: str) -> bool:
    return bool(re.search(r"(?:^|\s)\d+$|\([a-z] ?[+-] ?\d\)$", text[-20:]))


def _at(span: Span, latex: str) -> list[Symbol]:
    return [replace(symbol, span=span) for symbol in _scan(latex, 0, "latex")]


def _command(symbol: Symbol) -> Symbol:
    is_name = symbol.kind == "operator" and symbol.text not in _SIGNS_BY_NAME
    if symbol.text in _COMMANDS and not is_name:
        return replace(symbol, kind="sign", text=_COMMANDS[symbol.text])
    name = symbol.text.removeprefix("var")
    if name.lower() in _GREEK.split():
        size = "CAPITAL" if name[0].isupper() else "SMALL"
        letter = unicodedata.lookup(f"GREEK {size} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
        return replace(symbol, kind="letters", text=letter)
    return replace(symbol, kind="letters", text="ℓ") if name == "ell" else replace(symbol, kind="command")


def _expand(found: list[Symbol], macros: Mapping[str, str]) -> Iterator[Symbol]:
    rest = iter(found)
    for symbol in rest:
        if symbol.kind != "command" or symbol.text not in macros:
            yield symbol
            continue
        pieces = re.split(r"#(\d)", macros[symbol.text])
        arguments = [_argument(rest) for _ in range(max(map(int, pieces[1::2]), default=0))]
        for index, piece in enumerate(pieces):
            yield from arguments[int(piece) - 1] if index % 2 else _at(symbol.span, piece)


def _argument(rest: Iterator[Symbol]) -> list[Symbol]:
    taken, depth = [], 0
    for symbol in rest:
        taken.append(symbol)
        depth += (symbol.text == "{") - (symbol.text == "}")
        if depth <= 0:
            break
    return taken[1:-1] if len(taken) > 1 else taken
