"""The attributes that we add to tokens."""

from typing import Any

from spacy.tokens import Token

HEAD_CONFIDENCE, ARC_CONFIDENCE, WORDS = "head_confidence", "arc_confidence", "words"
WORD_FIELDS = ("text", "lemma_", "pos_", "tag_", "morph", "dep_")


class TokenWord(str):
    """A word that a token stands for. It is its own text, and has the WORD_FIELDS as strings.

    `head` is the token that holds its head word, which may be its own token.
    """

    head: Token


def register() -> None:
    for name in (HEAD_CONFIDENCE, ARC_CONFIDENCE):
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
    if not Token.has_extension(WORDS):
        Token.set_extension(WORDS, getter=_words_of)


def key(name: str, offset: int) -> Any:
    """Where `doc.user_data` has this attribute of the token at this character offset."""
    return "._.", name, offset, None


def _words_of(token: Token) -> list[TokenWord]:
    """Stored as plain values, which survive a DocBin and `n_process`."""
    doc, words = token.doc, []
    own = *(str(getattr(token, name)) for name in WORD_FIELDS), token.head.i - token.i
    for *fields, to_head in doc.user_data.get(key(WORDS, token.idx), [own]):
        word = TokenWord(fields[0])
        head = doc[token.i + to_head] if 0 <= token.i + to_head < len(doc) else token
        vars(word).update(zip(WORD_FIELDS, fields), head=head)
        words.append(word)
    return words
