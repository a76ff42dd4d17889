"""Files to blocks of CoNLL-U, and back."""
