"""Proof search for any prover: a hypertree of goals, premise selection, models, and tidying up."""
