"""Terms with parameters: finding the one that several terms share, and finding where one occurs."""
