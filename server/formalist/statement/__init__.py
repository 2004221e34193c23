"""The statement tree that every feature passes through. It imports nothing of ours."""
