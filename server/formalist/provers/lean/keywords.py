"""The words that open Lean's commands, Batteries' and Mathlib's among them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


THEOREMS = _words("theorem lemma example")
DECLARATIONS = THEOREMS | _words(
    "def abbrev instance structure class inductive coinductive axiom opaque irreducible_def proof_wanted"
)
MODIFIERS = _words("private protected public meta noncomputable unsafe partial nonrec local scoped")
HEADER = _words("module prelude import")

DOCUMENTED = DECLARATIONS | _words(
    """syntax macro macro_rules elab elab_rules notation notation3 infix infixl infixr prefix postfix
    declare_syntax_cat initialize builtin_initialize simproc dsimproc simproc_decl unif_hint alias
    binder_predicate add_decl_doc register_option register_simp_attr recommended_spelling #guard_msgs"""
)
"""These take a docstring. So may any command that is not known here."""

UNDOCUMENTED = _words(
    """import namespace section end open export variable variable? universe set_option attribute include omit
    mutual deriving seal unseal run_cmd run_meta run_elab grind_pattern suppress_compilation
    assert_not_exists assert_not_imported initialize_simps_projections library_note library_note2
    #check #check_failure #eval #eval! #print #reduce #synth #exit #guard #where #version #lint
    #adaptation_note"""
)

COMMANDS = DOCUMENTED | UNDOCUMENTED

ALSO_TACTICS = _words("open set_option #check #check_failure #guard_msgs #adaptation_note")

NOTES = _words("#adaptation_note library_note library_note2")
"""These end in a docstring."""
