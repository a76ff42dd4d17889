"""The running text behind a block's words."""

from collections.abc import Iterator
from typing import NamedTuple

from .block import Block
from .fields import NO_SPACE, Field
from .words import spaces_in


class Token(NamedTuple):
    """A stretch of the text, and the words that it stands for."""

    form: str
    space_after: bool
    words: range


def tokens(block: Block, split: bool = True) -> Iterator[list[Token]]:
    """Each sentence's tokens. With `split`, a multiword token that its words spell is split."""
    forms, misc = block[Field.FORM].tolist(), block[Field.MISC].tolist()
    multiwords = {token[0].start: token for token in block.multiword_tokens()}
    for sentence, (start, end) in enumerate(block.text.bounds):
        found: list[Token] = []
        word = start
        while word < end:
            words, form, notes = multiwords.get(word) or (
                range(word, word + 1),
                forms[word],
                misc[word],
            )
            stop = words.stop
            space = NO_SPACE not in notes
            if split and "".join(forms[word:stop]) == form:
                found += (
                    Token(forms[part], space and part == stop - 1, range(part, part + 1))
                    for part in words
                )
            else:
                found.append(Token(form or forms[word], space, words))
            word = stop
        yield _spaced_as(block.comment(sentence, "text"), found)


def _spaced_as(text: str | None, tokens: list[Token]) -> list[Token]:
    """Take the spaces from the `# text` comment, if the tokens spell it."""
    spaces = spaces_in(text or "", [token.form for token in tokens])
    return [token._replace(space_after=space) for token, space in zip(tokens, spaces)] or tokens


def join(tokens: list[Token]) -> str:
    return "".join(token.form + " " * token.space_after for token in tokens).rstrip(" ")


def running_text(block: Block) -> str:
    return " ".join(map(join, tokens(block)))


def spaces_after(block: Block) -> list[bool]:
    spaces = [True] * len(block)
    for sentence in tokens(block):
        for token in sentence:
            spaces[token.words[-1]] = token.space_after
    return spaces
