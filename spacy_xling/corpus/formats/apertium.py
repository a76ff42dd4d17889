"""Apertium's stream: ^dogs/dog<n><pl>$."""

import re
from collections.abc import Iterator

from .. import sentences
from ..analyses import COMPETING, analysed, tokens
from ..input_file import InputFile
from ..punctuation import close_up, detach, is_punctuation
from ..sentences import Breaks, is_final
from ..words import Sentence, Word

_ITEM = re.compile(
    r"\^(?P<unit>(?:\\.|[^\\^$])*+)(?P<end>\$?)"
    r"|\[(?:\\.|[^\\\]])*+(?P<closed>\]*)"  # Formatting.
    r"|(?P<text>(?:\\.|[^\\^\[\s])++)"
    r"|(?P<space>\s+)"
)
_TAGGED_UNIT = re.compile(r"\^[^^$]+[>}]\$|\^[^^$/]+/\*[^^$]+\$")
_ANALYSIS = re.compile(r"(?:\\.|[^\\/])++")
_PART = re.compile(r"\+?((?:\\.|[^\\<])*+)((?:<[^<>]*>)*+)((?:\\.|[^\\+])*+)")


def fit(file: InputFile) -> bool:
    lines = [line[:10_000] for _, line in file.sample if "^" in line]
    units = sum(len(_TAGGED_UNIT.findall(line)) for line in lines)
    is_most_of_file = 16 * units > len(file.sample)  # The rest may be formatting.
    return is_most_of_file and 2 * units > sum(line.count("^") for line in lines)


def read(file: InputFile) -> Iterator[Sentence]:
    file.say("Apertium's stream")
    for sentence in sentences.group(_words(file), file, Breaks.SENTENCES):
        if all(word.space_after for word in sentence.words):  # As with a unit on each line.
            close_up(sentence.words)
        yield sentence


def _words(file: InputFile) -> Iterator[Word | None]:
    """A sentence ends after its <sent> marks. Only where there are none does a line end one."""
    has_marks = any("<sent>" in line for _, line in file.sample)
    has_unit_lines = all(line.count("^") < 2 for _, line in file.sample)
    held: list[Word] = []  # Until we know whether a space follows.
    has_ended = is_in_blank = is_spaced = False
    for number, line in file.lines():
        for item in _ITEM.finditer("[" + line if is_in_blank else line):
            is_in_blank = item["closed"] == ""
            if item["unit"] is None and item["text"] is None:
                is_spaced |= item[0][-1].isspace() or " " in item[0]
                continue
            if item["unit"] is not None and not item["end"]:
                raise file.error(number, f"the unit {item[0][:40]!r} has no $ at its end. Add it.")
            words = _unit(item["unit"], number, file) if item["end"] else _loose(item[0], number)
            if not words:
                continue
            if held:
                held[-1].space_after = is_spaced
            yield from held
            form = words[0].form
            is_trailing = is_final(form) or (not is_spaced and is_punctuation(form))
            if has_ended and not is_trailing:
                yield None
            has_ended = words[-1].xpos == "sent" or (has_ended and is_trailing)
            held, is_spaced = words, False
        is_spaced = True
        has_ended |= not has_marks and not (has_unit_lines and line.strip())
    yield from held
    yield None


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text) if "\\" in text else text


def _loose(text: str, number: int) -> list[Word]:
    """What the analyser passed over, such as a quotation mark."""
    form = _unescaped(text)
    return detach(Word(number, form, "PUNCT" if is_punctuation(form) else ""))


def _unit(unit: str, number: int, file: InputFile) -> list[Word]:
    form, *readings = _ANALYSIS.findall(unit) or [""]
    if not readings or (form.endswith(">") and re.search(r"(?<!\\)<", form)):
        form, readings = "", [form, *readings]  # The tagger leaves out the surface form.
    if len(readings) > 1:
        file.note(number, COMPETING)
    form, reading = _unescaped(form).strip(), readings[0]
    if reading.startswith("*") and "<" not in reading:
        return [Word(number, form or _unescaped(reading[1:]) or "*")]
    parts = []
    for lemma, tags, tail in filter(any, _PART.findall(f"+{reading}")):
        # The fixed tail of a multiword, as in take<vblex># out, belongs to the first word's lemma.
        lemma = _unescaped(re.sub(r"(?<=[^\\])#", "", lemma)).strip()
        parts.append(analysed(number, lemma or "_", lemma, re.findall("<([^<>]+)>", tags)))
        if tail.startswith("#"):
            parts[0].form = parts[0].lemma = parts[0].lemma + _unescaped(tail[1:])
    if not parts:
        return [Word(number, form)] if form else []
    return tokens(form or " ".join(part.form for part in parts), parts)
