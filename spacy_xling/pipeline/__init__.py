"""The spaCy side: components, reader, scorer, building and packaging."""
