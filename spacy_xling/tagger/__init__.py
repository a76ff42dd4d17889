"""Tags, lemmas and sentences, from arrays of words."""
