"""FieldWorks Language Explorer's interlinear XML, or .flextext."""

import re
from collections.abc import Iterator

from .. import xml_tree
from ..input_file import InputFile
from ..interlinear import tiers
from ..interlinear.morphs import Morph, word_of
from ..punctuation import close_up, detach, is_punctuation
from ..words import Sentence, Word
from ..xml_tree import Element

# For each role, the types of item that hold it, for a word and for a morph.
_WORD_ITEMS = {"word": "txt", "gloss": "gls", "tag": "pos", "lemma": ""}
_MORPH_ITEMS = {"word": "txt", "gloss": "gls", "tag": "msa", "lemma": "cf"}
_TIMES = {"speaker": "speaker", "begin_ms": "begin-time-offset", "end_ms": "end-time-offset"}


def fit(file: InputFile) -> bool:
    is_named = b"<interlinear-text" in file.head.replace(b"\0", b"")
    return is_named and xml_tree.root_name(file.head) in ("document", "interlinear-text")


def read(file: InputFile) -> Iterator[Sentence]:
    items = _Items(file)
    for text in xml_tree.elements(file.stream(), file.origin, ["interlinear-text"], ["item"]):
        title = _first(text, "title")
        name = "_".join(_first(text, "title-abbreviation").split())
        opening = {"newdoc id": name or "_".join(title.split()), "title": title}
        # Older exports name a phrase `word`.
        for phrase in text.below("paragraphs", "paragraph", "phrases", "*"):
            if words := _words(phrase, items):
                comments = _comments(phrase, items)
                if name and comments["ref"]:
                    comments["sent_id"] = f"{name}-{comments['ref']}"
                yield Sentence(words, opening | comments)
                opening = {}
    items.finish()


def _first(element: Element, kind: str) -> str:
    return next((i.text for i in element.below("item") if i.get("type") == kind and i.text), "")


def _words(phrase: Element, items: "_Items") -> list[Word]:
    words = []
    for element in phrase.below("words", "word"):
        whole = items.morph(element, _WORD_ITEMS)
        morphs = [items.morph(m, _MORPH_ITEMS) for m in element.below("morphemes", "morph")]
        whole.form = whole.form or _first(element, "txt")
        if mark := _first(element, "punct"):  # FLEx files figures and foreign words here too.
            for form in mark.split():
                words += detach(Word(element.line, form, "PUNCT" if is_punctuation(form) else ""))
        elif form := whole.form or "".join(morph.form.strip("-=") for morph in morphs):
            whole.form = form
            words.append(word_of(element.line, whole, morphs))
    if not words:  # The phrase has not been split into words yet.
        for form in _first(phrase, "txt").split():
            words += detach(word_of(phrase.line, Morph(form)))
    close_up(words)
    return words


def _comments(phrase: Element, items: "_Items") -> dict[str, str]:
    comments = {"ref": _first(phrase, "segnum"), "text": _first(phrase, "txt")}
    comments |= {name: phrase.get(attribute) for name, attribute in _TIMES.items()}
    notes = []
    for item in items.of(phrase):
        kind, language = item.get("type"), item.get("lang")
        if items.is_named(item, "translation", "gls"):
            comments[tiers.translation_comment(language or kind)] = item.text
            items.used["translation"][_name(item)] = None
        elif kind == "lit":
            comments[tiers.translation_comment(f"lit_{language}")] = item.text
        elif kind == "note":
            notes.append(item.text)
    return comments | {"note": " ".join(notes)}


def _name(item: Element) -> str:
    return f"{item.get('type')}-{item.get('lang')}".rstrip("-")


class _Items:
    """Chooses among items, which repeat for each writing system, and remembers what it chose."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.used: dict[str, dict[str, None]] = {r: {} for r in (*_WORD_ITEMS, "translation")}
        self.examples: dict[str, list[str]] = {}

    def of(self, element: Element) -> list[Element]:
        items = [item for item in element.children if item.name == "item" and item.text]
        if self.file.columns:
            for item in items:
                if len(examples := self.examples.setdefault(_name(item), [])) < 6:
                    examples.append(item.text)
        return items

    def is_named(self, item: Element, role: str, usual: str) -> bool:
        """--columns names a type, as gls, or a type and its writing system, as gls-en."""
        name = self.file.columns.get(role, usual)
        if role == "tag" and name.startswith("pos"):  # A word with no pos takes its stem's msa.
            name = usual + name.removeprefix("pos")
        return name in (item.get("type"), _name(item))

    def morph(self, element: Element, kinds: dict[str, str]) -> Morph:
        items, values = self.of(element), []
        for role, usual in kinds.items():
            named = [item for item in items if self.is_named(item, role, usual)]
            # Keep to the writing system that came first.
            named = [item for item in named if _name(item) in self.used[role]] or named
            values.append(named[0].text if named else "")
            if named:
                self.used[role][_name(named[0])] = None
        form, gloss, tag, lemma = values
        if element.name == "morph":  # Its class and features follow the part of speech.
            tag = re.split(r" \(|  |[:\[]", tag)[0].strip()
        kind = element.get("type")
        if kind.endswith("fix"):  # An affix's msa says what it attaches to.
            tag = ""
        return Morph(form, gloss, tag, lemma, is_affix=kind.endswith(("fix", "clitic")))

    def finish(self) -> None:
        for role, name in self.file.columns.items():
            if not self.used[role] and name != tiers.NO_TAGS:
                raise tiers.ask(self.file, 1, f"no item is called {name}.", self.examples)
        self.file.say(f"FLEx; {tiers.describe({r: list(n) for r, n in self.used.items()})}")
