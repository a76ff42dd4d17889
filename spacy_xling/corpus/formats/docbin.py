"""spaCy's Docs, to and from CoNLL-U's columns."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from spacy.tokens import Doc, DocBin, Token
from spacy.vocab import Vocab

from ...errors import XlingError
from ...text.arrays import UNKNOWN
from ...text.ud import UPOS
from ..block import Block
from ..input_file import InputFile
from ..sentences import sentence_starts
from ..surface import spaces_after
from ..words import Sentence, Word

MAGIC = b"x\x9c"


def fit(file: InputFile) -> bool:
    return file.head.startswith(MAGIC)


def read(file: InputFile) -> Iterator[Sentence]:
    file.say("DocBin")
    data = file.stream().read()
    try:
        docs = DocBin().from_bytes(data).get_docs(Vocab())
        for number, doc in enumerate(docs, 1):
            yield from sentences_of(doc, number)
    except Exception:
        problem = "is damaged, or is not a DocBin. Write it again."
        raise XlingError(f"{file.origin} {problem}") from None


def sentences_of(doc: Doc, number: int) -> Iterator[Sentence]:
    """The Doc's sentences, without whitespace tokens. Every word is said to be on line `number`."""
    runs = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    for run in runs:
        tokens = [token for token in run if not token.text.isspace()]
        starts = [0]
        if not doc.has_annotation("SENT_START"):
            starts = sentence_starts([token.text for token in tokens])
        for start, end in pairwise([*starts, len(tokens)] if tokens else []):
            ids = {token.i: index for index, token in enumerate(tokens[start:end], 1)}
            yield Sentence([_word(token, ids, number) for token in tokens[start:end]])


def _word(token: Token, ids: dict[int, int], number: int) -> Word:
    head, deprel = "", token.dep_
    if deprel and token.head.i == token.i:
        head, deprel = "0", "root"
    elif deprel:
        head = str(ids.get(token.head.i, ""))
    is_joined = not token.whitespace_ and token.i + 1 < len(token.doc)
    space_after = not is_joined or token.nbor().text.isspace()
    annotation = (token.pos_, token.lemma_, token.tag_, str(token.morph), head, deprel)
    return Word(number, token.text, *annotation, space_after)


def docs_of(block: Block, vocab: Vocab) -> Iterator[Doc]:
    """A Doc for each sentence, with a token for each word."""
    text, spaces = block.trees(), spaces_after(block)
    heads, deprels = text.heads.tolist(), text.deprels.tolist()
    forms, *columns = (
        column.tolist() for column in (text.forms, text.lemmas, text.xpos, text.feats)
    )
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
            pos=["" if tag == UNKNOWN else UPOS[tag] for tag in text.tags[words]],
            tags=tags,
            morphs=morphs,
            lemmas=lemmas,
            heads=[head for head, _ in arcs] if has_tree else None,  # type: ignore[misc]
            deps=[deprel for _, deprel in arcs] if has_tree else None,  # type: ignore[misc]
            sent_starts=None if has_tree else [True] + [False] * (end - start - 1),  # type: ignore[arg-type]
        )


def write(blocks: Iterable[Block]) -> bytes:
    vocab = Vocab()
    return DocBin(docs=(doc for block in blocks for doc in docs_of(block, vocab))).to_bytes()
