"""Tagged words to a table of vectors that mean the same in every language."""
