"""The thinc layers, one a file. Each maps n words in one array to n rows."""
