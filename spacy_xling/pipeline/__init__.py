"""spaCy's side: the registry, the components, Docs to arrays, and the tokenizer."""
