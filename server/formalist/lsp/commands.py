"""The commands that editors may send. Features fill in `Editor.commands` under these names."""

FORMALIZE = "formalist.formalize"
FORMALIZE_ALL = "formalist.formalizeAll"

COMMANDS = (FORMALIZE, FORMALIZE_ALL)
