r"""Toolbox and Shoebox texts, where each line starts with a marker, such as \tx."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from ..chunks import LONGEST_SENTENCE, TOO_LONG
from ..input_file import InputFile
from ..interlinear import tiers
from ..interlinear.alignment import align, best_width
from ..words import Sentence

SAMPLE_FIELDS = 5000  # A text may open with notes, or with records that have no analysis yet.
SAMPLE_BUNDLES = 200
_MARKER = re.compile(r"[ \t]*\\([^\s\\{]+)(?:[ \t]|$)")
_ALIGNED = ("word", "morph", "tag", "gloss", "lemma")
_TAGS = ("ps", "pos", "upos", "p")  # Two of these in one file are a question.
_SPEAKERS = ("elanparticipant", "speaker", "spkr", "spk", "sp")
_TIMES = {"elanbegin": "begin_ms", "elanend": "end_ms"}
_NOTES = ("nt", "note", "com", "cmt")
Values = dict[str, list[str]]  # By marker, in the order in which the markers first come.


@dataclass(slots=True)
class _Field:
    line: int
    marker: str
    value: str


def fit(file: InputFile) -> bool:
    lines = [line for _, line in file.sample if line.strip()]
    markers = Counter(match[1] for match in map(_MARKER.match, lines) if match)
    return "_sh" in markers or (len(markers) > 1 and 2 * markers.total() > len(lines))


def read(file: InputFile) -> Iterator[Sentence]:
    fields = _fields(file)
    sample = list(islice(fields, SAMPLE_FIELDS))
    chosen = _choose(sample, file)
    shown = {role: [f"\\{marker}" for marker in markers] for role, markers in chosen.items()}
    file.say(f"Toolbox; {tiers.describe(shown)}")
    roles = {marker: role for role, markers in chosen.items() for marker in markers}
    bundles = [bundle for _, bundle in _bundles(sample, roles)]
    width, tags = best_width(bundles[:SAMPLE_BUNDLES]), _usual_tags(bundles)
    document = ""
    for record in _records(chain(sample, fields), roles, file):
        words = []
        for line, bundle in _bundles(record, roles):
            words += align(bundle, line, file, width, tags)
        comments = _comments(record, roles)
        if words and comments.get("newdoc id", document) != document:
            document = comments["newdoc id"]
        else:
            comments.pop("newdoc id", None)
        yield Sentence(words, comments)


def _fields(file: InputFile) -> Iterator[_Field]:
    """A line with no marker goes on with the field above it."""
    first, marker, parts = 0, "", [""]
    for number, line in file.lines():
        if "\ufffd" in line:  # Toolbox can cut a letter's bytes apart, and UD forbids this mark.
            file.note(number, "a damaged letter is written as ?")
            line = line.replace("\ufffd", "?")
        if match := _MARKER.match(line):
            if marker:
                yield _Field(first, marker, " ".join(parts))
            first, marker, parts = number, match[1], [line[match.end() :]]
        elif line.strip():
            parts.append(line)
    if marker:
        yield _Field(first, marker, " ".join(parts))


def _plain(marker: str) -> str:
    """ELAN exports a speaker's tier as tx@A."""
    return marker.partition("@")[0].lower()


def _choose(sample: list[_Field], file: InputFile) -> dict[str, list[str]]:
    """The markers of each role."""
    values: Values = {}
    for field in sample:
        if field.marker[0] != "_":
            values.setdefault(field.marker, []).extend(filter(str.strip, [field.value]))
    examples = {f"\\{marker}": found for marker, found in values.items()}
    line = sample[0].line if sample else 1
    chosen = {}
    for role, name in file.columns.items():
        name = name.lstrip("\\")
        chosen[role] = [marker for marker in values if name in (marker, _plain(marker))]
        if not chosen[role] and name != tiers.NO_TAGS:
            raise tiers.ask(file, line, f"no marker is called \\{name}.", examples)
    for role, names in tiers.NAMES.items():
        taken = set(chain(*chosen.values()))
        free = [m for m in values if m not in taken and (values[m] or role == "reference")]
        found = [name for name in names if name in map(_plain, free)]
        wanted = found if role == "translation" else found[:1]
        chosen.setdefault(role, [marker for marker in free if _plain(marker) in wanted])
    taken = set(chain(*chosen.values()))
    others = {marker: found for marker, found in values.items() if marker not in taken}
    if not chosen["word"]:
        raise tiers.ask(file, line, "which marker holds the words?", examples)
    has_rival = any(found and _plain(marker) in _TAGS for marker, found in others.items())
    if (has_rival or not chosen["tag"]) and "tag" not in file.columns:
        raise tiers.ask(file, line, "which marker holds the parts of speech?", examples)
    chosen["morph"] = chosen["morph"] or _unnamed_morphs(values, others, chosen)
    chosen["reference"] = chosen["reference"] or _unnamed_reference(values, others, chosen)
    return chosen


def _unnamed_morphs(values: Values, others: Values, chosen: dict[str, list[str]]) -> list[str]:
    """The first line under the words that has as many cells as the tags."""
    if not chosen["tag"]:
        return []
    sizes = {marker: len(" ".join(found).split()) for marker, found in values.items()}
    word, tag, order = chosen["word"][0], chosen["tag"][0], list(values)
    between = order[order.index(word) + 1 : order.index(tag)]
    is_split = sizes[tag] > sizes[word] or any("-" in line for line in values[tag])
    alike = [m for m in between if m in others and abs(sizes[m] - sizes[tag]) <= sizes[tag] / 20]
    return alike[:1] if is_split else []


def _unnamed_reference(values: Values, others: Values, chosen: dict[str, list[str]]) -> list[str]:
    """The first marker above the words that numbers the records: it has many values, all new."""
    word, order = chosen["word"][0], list(values)
    for marker in order[: order.index(word)]:
        found = others.get(marker, [])
        if len(set(found)) == len(found) >= max(2, len(values[word]) / 4):
            return [marker]
    return []


def _usual_tags(bundles: list[dict[str, str]]) -> set[str]:
    """The tags of the lines that have one for each morph."""
    tags: set[str] = set()
    for bundle in bundles:
        cells = bundle.get("tag", "").split()
        if len(cells) == len(bundle.get("morph", "").split()):
            tags.update(cells)
    return tags


def _records(
    fields: Iterable[_Field], roles: dict[str, str], file: InputFile
) -> Iterator[list[_Field]]:
    """A sentence's fields. Its words may take several lines, until a reference or a translation."""
    may_wrap = "reference" in roles.values()
    record: list[_Field] = []
    has_words = is_complete = False
    opener = ""  # With no references, a record opens with the first marker that has a role.
    for field in fields:
        role = roles.get(field.marker)
        opener = opener or (field.marker if role and not may_wrap else "")
        is_heading = role == "reference" or field.marker in ("id", opener)
        if has_words and (is_heading or (role == "word" and is_complete)):
            yield record
            record, has_words, is_complete = [], False, False
        elif role == "reference":  # Of a record with no words, only the text's name carries on.
            record = [old for old in record if old.marker == "id"][-1:]
        record.append(field)
        has_words |= role == "word"
        is_translated = role == "translation" and bool(field.value.strip())
        is_complete |= has_words and (is_translated or not may_wrap)
        if len(record) > LONGEST_SENTENCE:
            raise file.error(record[0].line, TOO_LONG)
    yield record


def _bundles(record: list[_Field], roles: dict[str, str]) -> list[tuple[int, dict[str, str]]]:
    """Each line of words, with the lines under it by their roles."""
    bundles: list[tuple[int, dict[str, list[str]]]] = []
    for field in record:
        role = roles.get(field.marker, "")
        if role == "word":
            bundles.append((field.line, {}))
        if role in _ALIGNED and bundles:
            # Where the words are on one line, their analysis may still be wrapped.
            bundles[-1][1].setdefault(role, []).append(field.value)
    return [
        (line, {role: " ".join(own) for role, own in by_role.items()}) for line, by_role in bundles
    ]


def _comments(record: list[_Field], roles: dict[str, str]) -> dict[str, str]:
    found: dict[str, list[str]] = {}
    for field in record:
        role, marker, value = roles.get(field.marker), _plain(field.marker), field.value.strip()
        if role == "reference":
            name = "ref"
        elif role == "translation":
            name = tiers.translation_comment("en" if marker in ("fte", "fe") else marker)
        elif marker in _TIMES:
            name, value = _TIMES[marker], _milliseconds(value)
        elif marker == "id":
            name, value = "newdoc id", "_".join(value.split())
        else:
            name = "speaker" if marker in _SPEAKERS else "note" if marker in _NOTES else ""
        if name and value and role not in _ALIGNED:
            found.setdefault(name, []).append(value)
    comments = {name: " ".join(values) for name, values in found.items()}
    return comments | {"sent_id": comments.get("ref", "")}


def _milliseconds(time: str) -> str:
    """ELAN exports 75.5 or 00:01:15.500."""
    if not re.fullmatch(r"(\d{1,9}:){0,2}\d{1,9}(\.\d+)?", time):
        return ""
    seconds = sum(float(part) * 60**place for place, part in enumerate(time.split(":")[::-1]))
    return f"{1000 * seconds:.0f}"
