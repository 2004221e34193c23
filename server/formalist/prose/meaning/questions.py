"""Questions with their answers, as contests put them."""
