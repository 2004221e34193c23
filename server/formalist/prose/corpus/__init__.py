"""Notes, papers and records as passages of prose, whatever their markup."""
