"""Reading an informal proof as a row of remarks: its claims, and the cues that say what each is for."""
