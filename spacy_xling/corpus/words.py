"""What a format yields: sentences of words, with all that has a place in CoNLL-U."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from . import features
from .fields import NO_SPACE, Field

_SPACES = re.compile(r"[ \t\r\n]+")


@dataclass(slots=True)
class Word:
    """A word as the file gives it. What is empty is written as `_`."""

    line: int  # Where it is in the file, for messages.
    form: str
    tag: str = ""  # A universal tag, or the corpus's own, which the tag map then moves to XPOS.
    lemma: str = ""
    xpos: str = ""
    feats: str = ""  # Those that are not in UD's style go to MISC.
    head: str = ""
    deprel: str = ""
    space_after: bool = True
    misc: dict[str, str] = field(default_factory=dict)  # Such as Gloss and MSeg.
    parts: Sequence["Word"] = ()  # With these, it is a multiword token, and they are its words.

    def to_conllu(self, number: int | str) -> str:
        feats, misc = "_", "_"
        if self.feats or self.misc or not self.space_after:
            feats, others = features.split(self.feats)
            misc = "|".join([*others, *self._misc_entries()]) or "_"
        lemma, tag, xpos = self.lemma or "_", self.tag or "_", self.xpos or "_"
        head, deprel = self.head or "_", self.deprel or "_"
        cells = (str(number), self.form or "_", lemma, tag, xpos, feats, head, deprel, "_", misc)
        if (joined := "".join(cells)).isprintable() and " " not in joined:  # As nearly always.
            return "\t".join(cells)
        tidied = [one_line(cell) or "_" for cell in cells]
        tidied[Field.XPOS] = tidied[Field.XPOS].replace(" ", "_")
        return "\t".join(tidied)

    def _misc_entries(self) -> Iterator[str]:
        for name, value in self.misc.items():
            if value := one_line(value):
                yield f"{name}={value.replace('|', ',')}"
        if not self.space_after:
            yield NO_SPACE


@dataclass(slots=True)
class Sentence:
    """Words, and comments by name, such as `text_en`. `sent_id` and `text` are made if missing."""

    words: list[Word]
    comments: dict[str, str] = field(default_factory=dict)

    def to_conllu(self, sent_id: str) -> Iterator[tuple[int, str]]:
        """Its lines, with the blank one at the end, and where each comes from in the file."""
        for name, value in self._all_comments(sent_id).items():
            if value := one_line(value):
                yield self.words[0].line, f"# {name} = {value}"
        count = 0
        for token in self.words:
            if token.parts:
                yield token.line, token.to_conllu(f"{count + 1}-{count + len(token.parts)}")
            for word in token.parts or (token,):
                count += 1
                yield word.line, word.to_conllu(count)
        yield self.words[-1].line, ""

    def _all_comments(self, sent_id: str) -> dict[str, str]:
        """A given text sets the spaces if the words spell it, and is otherwise kept beside them."""
        others = {name: value for name, value in self.comments.items() if name != "sent_id"}
        if given := one_line(others.pop("text", "")):
            spaces = spaces_in(given, [word.form for word in self.words])
            for word, space_after in zip(self.words, spaces):
                word.space_after = space_after
            if not spaces:
                others = {"text_orig": given, **others}
        text = "".join([word.form + " " if word.space_after else word.form for word in self.words])
        openings = {name: value for name, value in others.items() if name.startswith("new")}
        return {**openings, "sent_id": sent_id, "text": text, **others}


def one_line(text: str) -> str:
    """With single spaces between its words, and none around them."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    return _SPACES.sub(" ", text).strip()


def spaces_in(text: str, forms: Sequence[str]) -> list[bool]:
    """Whether a space follows each form in the text; nothing, if the forms do not spell it."""
    spaces, position = [], 0
    for form in forms:
        if not text.startswith(form, position):
            return []
        end = position = position + len(form)
        while text[position : position + 1].isspace():
            position += 1
        spaces.append(position > end or end == len(text))
    return spaces if position == len(text) else []
