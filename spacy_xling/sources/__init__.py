"""The source treebanks: downloading them, and ranking them by likeness."""
