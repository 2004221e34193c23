"""Talking to an OpenAI-compatible endpoint: the client, its prompts and its cache."""
