"""Dedukti in the encoding of Informath, which Formalist reads and writes but does not check."""
