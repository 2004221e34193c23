"""Following the moves of an informal proof at an Agda hole."""
