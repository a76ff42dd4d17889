"""spaCy's Examples: reading them for `spacy train`, and scoring them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..corpus.files import expand
from ..corpus.formats.docbin import docs_of
from ..corpus.reader import Corpus
from ..corpus.scores import Comparison
from ..errors import XlingError
from .docs import Tokens


def read_examples(path: Path | None, vocab: Vocab) -> Iterator[Example]:
    if path is None:
        raise XlingError("Name the treebanks, as in --paths.train a.conllu --paths.dev b.conllu.")
    for block in Corpus(expand([Path(path)])):
        for gold in docs_of(block, vocab):
            words, spaces = [t.text for t in gold], [bool(t.whitespace_) for t in gold]
            tags, morphs = [t.pos_ for t in gold], [str(t.morph) for t in gold]
            starts = [t.is_sent_start for t in gold]
            doc = Doc(vocab, words, spaces, pos=tags, morphs=morphs, sent_starts=[*starts])
            yield Example(doc, gold)


def score(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """UAS and LAS as `evaluate` counts them: by the gold tag, punctuation is left out."""
    examples = [example for example in examples if example.reference.has_annotation("DEP")]
    if not examples:
        return {"dep_uas": None, "dep_las": None}
    gold = Tokens.read([example.reference for example in examples], arcs=True, untagged=True)
    parsed = Tokens.read([example.predicted for example in examples], arcs=True, untagged=True)
    word_at = {token: word for word, token in enumerate(parsed.words.tolist())}
    match = []
    for example, offset in zip(examples, parsed.doc_starts.tolist()):
        to_predicted, to_gold = example.alignment.y2x, example.alignment.x2y
        for token in example.reference:
            found = to_predicted[token.i]
            is_same = len(found) == 1 and to_gold.lengths[found[0]] == 1
            match.append(word_at.get(offset + int(found[0]), -1) if is_same else -1)
    comparison = Comparison(gold.text, parsed.text, np.array(match)[gold.words])
    return {"dep_uas": comparison.uas / 100, "dep_las": comparison.las / 100}
