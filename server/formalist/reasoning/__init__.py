"""Prover-neutral algorithms: retrieval, translation by clause, equivalence and the meaning checks."""
