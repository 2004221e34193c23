"""Agda: its text, a warm `agda --interaction-json`, and statements in the standard library's style."""
