"""From a corpus to its trees, and on to a first treebank."""
