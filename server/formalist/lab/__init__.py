"""Corpora, scores, training and cluster runs. The server never imports this."""
