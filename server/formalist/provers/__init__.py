"""The provers, behind one small protocol per capability."""
