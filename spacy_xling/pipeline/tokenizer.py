"""Rules for spaCy's tokenizer, learned from a corpus.

A rule stays or joins if it is right about most of the distinct chunks that it matches, where a
chunk is what stands between two spaces. What the rules then get wrong becomes an exception.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ..corpus.surface import Token

Split = tuple[str, ...]

APOSTROPHES = "'’"
JOINERS = APOSTROPHES + "-"
LETTER = r"[^\W\d_]"
# Python's \w lacks the combining marks that most Indic and many African words end in.
WORD_PART = r"[\w\u0300-\u036f\u0900-\u0963\u0981-\u0df3]"
GENERAL_PREFIXES = [
    f"{LETTER}{{1,{most}}}{mark}(?=\\w)" for mark in ("['’]", "-") for most in (2, 4)
]
GENERAL_SUFFIXES = [f"(?<={WORD_PART}){mark}{LETTER}{{1,2}}" for mark in ("['’]", "-")] + [
    f"(?<={WORD_PART}{WORD_PART})\\."
]
UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


def is_unspaced(sentences: Sequence[list[Token]]) -> bool:
    """Whether the script is one that is written without spaces between words."""
    initials = [t.form[0] for sentence in sentences[:500] for t in sentence if t.form[0].isalpha()]
    unspaced = sum(unicodedata.name(letter, "").startswith(UNSPACED_SCRIPTS) for letter in initials)
    return 2 * unspaced > len(initials)


def guess_spaces(sentence: list[Token]) -> list[Token]:
    """For a corpus of words alone: clitics and punctuation lean on their neighbours."""
    spaced, quoting = [], False
    for token, following in pairwise(sentence):
        left, right = token.form, following.form
        quoting ^= left == '"'
        opens = unicodedata.category(left[-1]) in ("Ps", "Pi") or (left == '"' and quoting)
        closes = unicodedata.category(right[0]) in ("Pe", "Pf", "Po") and not _is_word(right)
        closes = quoting if right == '"' else closes and right not in "'&#*/"
        leans = (left[-1] in JOINERS or right[0] in JOINERS) and _is_word(left) and _is_word(right)
        spaced.append(token._replace(space_after=not (opens or closes or leans)))
    return spaced + sentence[-1:]


def learn(nlp: Language, sentences: Iterable[list[Token]]) -> Tokenizer:
    seen: dict[str, Counter[Split]] = defaultdict(Counter)
    for chunk in _chunks(sentences):
        for split in {chunk, _core(chunk)}:
            seen["".join(split)][split] += 1
    splits = {text: counts.most_common(1)[0][0] for text, counts in seen.items()}
    cuts = {
        text: set(accumulate(map(len, split), initial=0))
        for text, split in splits.items()
        if not text.isalpha()
    }

    joined = [split for split in splits.values() if len(split) > 1]
    prefixes = {_pattern(split[0]) for split in joined if _is_affix(split[0], -1)}
    suffixes = {_pattern(split[-1]) for split in joined if _is_affix(split[-1], 0)}
    marks = {part for split in joined for part in split[1:-1] if not _is_word(part)}
    infixes = {f"(?<={edge}){_pattern(m)}(?={edge})" for m in marks for edge in (LETTER, r"\d")}
    defaults = nlp.Defaults

    def choose(new: Iterable[str], old: Any, frame: str) -> list[str]:
        longest_first = sorted(new, key=lambda rule: (-len(rule), rule))
        kept = [rule for rule in longest_first if _margin(frame % rule, cuts) > 0]
        kept += [rule for rule in old or () if rule.strip() and _margin(frame % rule, cuts) > -3]
        return kept or ["(?!)"]

    prefix = choose([*prefixes, *GENERAL_PREFIXES], defaults.prefixes, "^%s")
    suffix = choose([*suffixes, *GENERAL_SUFFIXES], defaults.suffixes, "%s$")
    tokenizer = Tokenizer(
        nlp.vocab,
        rules=defaults.tokenizer_exceptions,
        prefix_search=util.compile_prefix_regex(prefix).search,
        suffix_search=util.compile_suffix_regex(suffix).search,
        infix_finditer=util.compile_infix_regex(choose(infixes, defaults.infixes, "%s")).finditer,
        token_match=defaults.token_match,
        url_match=defaults.url_match,
    )
    # A clitic that was only seen attached must not be cut up when it stands alone.
    alone = {part: (part,) for split in joined for part in split if _is_word(part)}
    cores = {text: split for text, split in splits.items() if split == _core(split)}
    exceptions = {}
    for text, split in (alone | cores).items():
        if tuple(token.text for token in tokenizer(text)) != split:
            for variant in _variants(split):
                spelled = "".join(variant)
                exceptions[spelled] = [{"ORTH": part} for part in splits.get(spelled, variant)]
    tokenizer.rules = {**tokenizer.rules, **exceptions}
    return tokenizer


def _chunks(sentences: Iterable[list[Token]]) -> Iterator[Split]:
    for sentence in sentences:
        chunk: list[str] = []
        for token in sentence:
            chunk.append(token.form)
            if token.space_after or token is sentence[-1]:
                if len("".join(chunk).split()) == 1:  # No rule can hold a space.
                    yield tuple(chunk)
                chunk = []


def _core(split: Split) -> Split:
    """Without the punctuation around it."""
    words = [index for index, part in enumerate(split) if _is_word(part)]
    return split[words[0] : words[-1] + 1] if words else split


def _is_word(form: str) -> bool:
    return any(map(str.isalnum, form))


def _is_affix(form: str, inner_edge: int) -> bool:
    return len(form) <= 8 and (form[inner_edge] in JOINERS or not _is_word(form))


def _pattern(form: str) -> str:
    """Matches the form in any case, with either apostrophe."""
    pattern = re.sub(f"[{APOSTROPHES}]", f"[{APOSTROPHES}]", re.escape(form.lower()))
    return f"(?i:{pattern})"


def _margin(rule: str, cuts: dict[str, set[int]]) -> int:
    """In how many more chunks the rule cuts rightly than wrongly."""
    find = re.compile(rule).finditer
    return sum(
        1 if allowed.issuperset(match.span()) else -1
        for text, allowed in cuts.items()
        for match in find(text)
        if match[0] != text
    )


def _variants(split: Split) -> set[Split]:
    cased = {split, (split[0][0].upper() + split[0][1:], *split[1:])}
    return cased | {
        tuple(re.sub(f"[{APOSTROPHES}]", mark, part) for part in variant)
        for variant in cased
        for mark in APOSTROPHES
    }
