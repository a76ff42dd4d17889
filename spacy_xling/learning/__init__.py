"""How parsers are made: from source treebanks, and then from what a user has."""
