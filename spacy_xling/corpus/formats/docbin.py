"""spaCy's Docs, to and from CoNLL-U's columns."""

from collections.abc import Container, Iterable, Iterator
from itertools import pairwise

from spacy.tokens import Doc, DocBin, Token
from spacy.vocab import Vocab

from ...errors import XlingError
from ...text.arrays import UNKNOWN
from ...text.ud import UPOS
from ..block import FEATS, FORM, LEMMA, XPOS, Block
from ..chunks import NO_SPACE, Word
from ..sentences import sentence_starts
from ..surface import spaces_after

MAGIC = b"x\x9c"


def read(data: bytes, origin: str) -> Iterator[list[Word]]:
    try:
        docs = DocBin().from_bytes(data).get_docs(Vocab())
        for number, doc in enumerate(docs, 1):
            yield from sentences_of(doc, number)
    except Exception:
        raise XlingError(f"{origin} is damaged, or is not a DocBin. Write it again.") from None


def sentences_of(doc: Doc, number: int) -> Iterator[list[Word]]:
    """The Doc's sentences, without whitespace tokens. Every word is said to be on line `number`."""
    runs = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    for run in runs:
        tokens = [token for token in run if not token.text.isspace()]
        starts = [0]
        if not doc.has_annotation("SENT_START"):
            starts = sentence_starts([token.text for token in tokens])
        for start, end in pairwise([*starts, len(tokens)] if tokens else []):
            ids = {token.i: index for index, token in enumerate(tokens[start:end], 1)}
            yield [_word(token, ids, number) for token in tokens[start:end]]


def _word(token: Token, ids: dict[int, int], number: int) -> Word:
    head, deprel = "", token.dep_
    if deprel and token.head.i == token.i:
        head, deprel = "0", "root"
    elif deprel:
        head = str(ids.get(token.head.i, ""))
    is_joined = not token.whitespace_ and token.i + 1 < len(token.doc)
    misc = NO_SPACE if is_joined and not token.nbor().text.isspace() else ""
    cells = (token.lemma_, token.pos_, token.tag_, str(token.morph), head, deprel, "", misc)
    form = token.text.replace("\t", " ").replace("\n", " ").replace("\r", " ")
    return number, form, "\t".join(cell or "_" for cell in cells)


def docs_of(block: Block, vocab: Vocab) -> Iterator[Doc]:
    """A Doc for each sentence, with a token for each word."""
    text, spaces = block.trees(), spaces_after(block)
    heads, deprels = text.heads.tolist(), text.deprels.tolist()
    forms, *columns = (block[column].tolist() for column in (FORM, LEMMA, XPOS, FEATS))
    for start, end in text.bounds:
        words = slice(start, end)
        lemmas, tags, morphs = (
            ["" if cell == "_" else cell for cell in column[words]] for column in columns
        )
        arcs = [
            (None, None) if head == UNKNOWN else (head - 1, deprel) if head else (index, "ROOT")
            for index, (head, deprel) in enumerate(zip(heads[words], deprels[words]))
        ]
        has_tree = any(deprel for _, deprel in arcs)
        yield Doc(
            vocab,
            forms[words],
            spaces[words],
            pos=[UPOS[tag] for tag in text.tags[words]],
            tags=tags,
            morphs=[morph if "=" in morph else "" for morph in morphs],
            lemmas=lemmas,
            heads=[head for head, _ in arcs] if has_tree else None,  # type: ignore[misc]
            deps=[deprel for _, deprel in arcs] if has_tree else None,  # type: ignore[misc]
            sent_starts=None if has_tree else [True] + [False] * (end - start - 1),  # type: ignore[arg-type]
        )


def write(blocks: Iterable[Block], without: Container[str]) -> bytes:
    """A DocBin of the sentences, less those whose fingerprints are to go `without`."""
    vocab = Vocab()
    keyed = (pair for b in blocks for pair in zip(b.text.fingerprints(), docs_of(b, vocab)))
    return DocBin(docs=(doc for key, doc in keyed if key not in without)).to_bytes()
