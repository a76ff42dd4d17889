"""A dependency parser for languages with no treebank and no parallel text."""

__version__ = "0.1.0"
