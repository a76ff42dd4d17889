"""Files to sentences and back: readers, the CoNLL-U writer, tagsets, downloads."""
