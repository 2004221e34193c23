"""The commands that editors may send. Features fill in `Editor.commands` under these names."""

FORMALIZE = "formalist.formalize"
FORMALIZE_ALL = "formalist.formalizeAll"
FORMALIZE_LEMMA = "formalist.formalizeLemma"
DECOMPOSE = "formalist.decompose"
CORRECT_CLAUSE = "formalist.correctClause"
INSERT_OUTLINE = "formalist.insertOutline"
COMPARE = "formalist.compare"
WRITE_DOCSTRING = "formalist.writeDocstring"
PROVE = "formalist.prove"
PROVE_ALL = "formalist.proveAll"
SUGGEST_STEPS = "formalist.suggestSteps"
ACCEPT_STEP = "formalist.acceptStep"
EXTRACT = "formalist.extract"
LIFT = "formalist.lift"
USE_DEFINITION = "formalist.useDefinition"
EXTRACT_DEFINITION = "formalist.extractDefinition"
DEFINE = "formalist.define"
LEARN = "formalist.learn"
SHOW_DEPENDENCIES = "formalist.showDependencies"
REPORT = "formalist.report"

COMMANDS = (
    FORMALIZE,
    FORMALIZE_ALL,
    FORMALIZE_LEMMA,
    DECOMPOSE,
    CORRECT_CLAUSE,
    INSERT_OUTLINE,
    COMPARE,
    WRITE_DOCSTRING,
    PROVE,
    PROVE_ALL,
    SUGGEST_STEPS,
    ACCEPT_STEP,
    EXTRACT,
    LIFT,
    USE_DEFINITION,
    EXTRACT_DEFINITION,
    DEFINE,
    LEARN,
    SHOW_DEPENDENCIES,
    REPORT,
)
