"""Normal forms of terms, under which different spellings of one clause meet."""
