"""The command line: the same actions as in the editor, on files."""
