"""Rules for spaCy's tokenizer, learned from a corpus.

A rule stays or joins if it is right about most of the distinct chunks that it matches, where a
chunk is what stands between two spaces. What the rules then get wrong becomes an exception.
Nothing is learned from what the corpus shows only once.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise, product
from typing import Any

from spacy import util
from spacy.lang.char_classes import ALPHA_UPPER
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from ..corpus.surface import Token
from ..tagger.embedding import LEAST

Split = tuple[str, ...]

APOSTROPHES = "'’"
HYPHENS = r"\-\u2010\u2011\u05be"
JOINERS = APOSTROPHES + "-"
LETTER = r"[^\W\d_]"
# Python's \w lacks the combining marks that most Indic and many African words end in.
COMBINING = r"\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3"
WORD_PART = rf"[\w{COMBINING}]"
NO_ADDRESS = r"(?!\S*@\w)"
CLITIC_PREFIXES = [
    f"{LETTER}{{1,{most}}}{mark}(?=\\w)" for mark in ("['’]", "-") for most in (2, 4)
]
CLITIC_SUFFIXES = [f"(?<={WORD_PART}){mark}{LETTER}{{1,2}}" for mark in ("['’]", "-")]
FULL_STOP = f"(?<={WORD_PART}{WORD_PART})\\."
# What stays whole unless the corpus says otherwise: numbers, addresses and abbreviations.
NUMBER_MARKS = ".,:/-"
WHOLE = [
    r"(?:https?://|www\.)\S*[\w/]",
    r"\w[\w.+-]*+@\w[\w-]*+(?:\.\w[\w-]*+)+",
    rf"(?:{LETTER}{{1,2}}\.){{2,}}",
    rf"[{ALPHA_UPPER}]\.",
    rf"(?=.*{LETTER}){LETTER}*+(?:\[[.…]++\]{LETTER}*+)+",  # A word with a gap, in an edition.
]
LIST_MARKER = r"\((?:\d{1,2}|[a-z]|[ivx]+)\)"  # Whole only if the corpus says so.
PLAIN_WORD = f"(?:{LETTER}|[{COMBINING}])++"  # Saves trying each rule on most chunks.
MARK_NAMES = re.compile("FULL STOP|COMMA$|DANDA|COLON|WORDSPACE|^(?!ARMENIAN).*(QUESTION|EXCLAM)")
LEAST_AGAINST = 4  # The margin that removes one of spaCy's own rules.
UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


def is_unspaced(forms: Sequence[str]) -> bool:
    """Whether the script is one that is written without spaces between words."""
    letters = [letter for form in forms[:2000] for letter in form if letter.isalpha()]
    unspaced = sum(unicodedata.name(letter, "").startswith(UNSPACED_SCRIPTS) for letter in letters)
    return 2 * unspaced > len(letters)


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


class Evidence:
    """How a corpus cuts its chunks, and their cores: the same without punctuation around."""

    def __init__(self, sentences: Iterable[list[Token]]) -> None:
        chunks, cores = Counter(_chunks(sentences)), Counter[Split]()
        for chunk, count in chunks.items():
            cores[_core(chunk)] += count
        self.chunks, self.cores = _by_text(chunks), _by_text(cores)
        self._cuts = [
            [
                (text, _spans(split), min(count, LEAST))
                for text, (split, count) in seen.items()
                if not text.isalpha()
            ]
            for seen in (self.chunks, self.cores)
        ]

    def margins(self, rule: str) -> list[int]:
        """How much more often the rule cuts rightly than wrongly, in chunks and in cores."""
        find = re.compile(rule).finditer
        return [
            sum(
                weight if match.span() in spans else -weight
                for text, spans, weight in cuts
                for match in find(text)
                if match[0] != text
            )
            for cuts in self._cuts
        ]

    def choose(self, new: Iterable[str], old: Iterable[str], frame: str) -> list[str]:
        """The new rules that it bears out, then the old ones that it does not refute."""
        longest_first = sorted(new, key=lambda rule: (-len(rule), rule))
        scored = ((rule, self.margins(frame % rule)) for rule in longest_first)
        kept = [rule for rule, margins in scored if sum(margins) > 0 and max(margins) >= LEAST]
        kept += [r for r in old if r.strip() and self._bears(frame % r)]
        return kept or ["(?!)"]

    def _bears(self, rule: str) -> bool:
        margins = self.margins(rule)
        return sum(margins) > -LEAST_AGAINST or max(margins) > 0

    def whole_margin(self, pattern: str) -> int:
        """How much more often what matches is one token than several."""
        matches = re.compile(pattern).fullmatch
        votes = (
            sum(w if (0, len(text)) in spans else -w for text, spans, w in cuts if matches(text))
            for cuts in self._cuts
        )
        return max(votes, key=abs)

    def keeps_whole(self, pattern: str) -> bool:
        return self.whole_margin(pattern) > -LEAST

    def refutes(self, exception: str) -> bool:
        """Whether a mark merely follows a word of the corpus, as in `i.` where `i` is one."""
        _, count = self.cores.get(exception[:-1], ((), 0))
        return count >= LEAST and not _is_word(exception[-1]) and exception not in self.cores


def learn(nlp: Language, sentences: Iterable[list[Token]]) -> Tokenizer:
    """The rules of nlp's language, mended by the corpus. Its words stay out of nlp's vocabulary."""
    evidence = Evidence(sentences)
    patterns = _patterns(evidence, nlp.Defaults)
    rules = nlp.Defaults.tokenizer_exceptions or {}
    given = {text: rule for text, rule in rules.items() if not evidence.refutes(text)}
    learned = _exceptions(evidence, Tokenizer(Vocab(), given, **patterns))
    return Tokenizer(nlp.vocab, given | learned, **patterns)


def _patterns(evidence: Evidence, defaults: Any) -> dict[str, Any]:
    splits = [split for split, _ in (evidence.chunks | evidence.cores).values() if len(split) > 1]
    leading = {split[0] for split in splits if _is_affix(split[0], -1)}
    prefixes = [_pattern(form) + NO_ADDRESS * _is_word(form) for form in leading]
    prefixes += [rule + NO_ADDRESS for rule in CLITIC_PREFIXES]
    suffixes = {_pattern(split[-1]) for split in splits if _is_affix(split[-1], 0)}
    inner = {part for split in splits for part in split[1:-1] if not _is_word(part)}
    edges = list(product([LETTER, f"^{LETTER}", r"\d"], [LETTER, LETTER * 2, r"\d"]))
    infixes = [f"(?<={left}){_pattern(m)}(?={right})" for m in inner for left, right in edges]

    marks = _other_scripts_marks()
    prefix = evidence.choose(prefixes, [*(defaults.prefixes or ()), marks], "^%s")
    old_suffixes = [*(defaults.suffixes or ()), marks, FULL_STOP]
    suffix = evidence.choose([*suffixes, *CLITIC_SUFFIXES], old_suffixes, "%s$")
    infix = evidence.choose(infixes, [*(defaults.infixes or ()), marks], "%s")

    joining = [m for m in NUMBER_MARKS if evidence.keeps_whole(rf"\d+(?:[{m}]\d+)+")]
    numbers = [rf"\d++(?:[{''.join(joining)}]\d++)+"] if joining else []
    markers = [LIST_MARKER] * (evidence.whole_margin(LIST_MARKER) >= LEAST)
    whole = "|".join([PLAIN_WORD, *numbers, *markers, *filter(evidence.keeps_whole, WHOLE)])
    return {
        "prefix_search": util.compile_prefix_regex(prefix).search,
        "suffix_search": util.compile_suffix_regex(suffix).search,
        "infix_finditer": util.compile_infix_regex(infix).finditer,
        "token_match": re.compile(f"(?:{whole})$").match,
        "url_match": defaults.url_match,
    }


def _exceptions(evidence: Evidence, tokenizer: Tokenizer) -> dict[str, list[dict[str, str]]]:
    # A clitic that was only seen attached must not be cut up when it stands alone.
    parts: Counter[Split] = Counter()
    for split, count in evidence.cores.values():
        parts.update({(part,): count for part in split if _is_word(part)})
    exceptions = {}
    for text, (split, count) in (_by_text(parts) | evidence.cores).items():
        if count >= LEAST and tuple(token.text for token in tokenizer(text)) != split:
            for variant in _variants(split):
                spelled = "".join(variant)
                best, times = evidence.cores.get(spelled, (variant, 0))
                exceptions[spelled] = [{"ORTH": p} for p in (best if times >= LEAST else variant)]
    return exceptions


def _spans(split: Split) -> set[tuple[int, int]]:
    """What a rule may match: a token, or the empty stretch between two."""
    cuts = list(accumulate(map(len, split), initial=0))
    return {*pairwise(cuts), *zip(cuts, cuts)}


def _by_text(splits: Counter[Split]) -> dict[str, tuple[Split, int]]:
    """Each text's commonest split, with its count."""
    return {"".join(split): (split, count) for split, count in reversed(splits.most_common())}


@cache
def _other_scripts_marks() -> str:
    """The commas and stops outside ASCII, of which spaCy knows only some."""
    marks = (mark for mark in map(chr, range(0x80, 0x10000)) if unicodedata.category(mark) == "Po")
    return f"[{''.join(mark for mark in marks if MARK_NAMES.search(unicodedata.name(mark)))}]"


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
    """Matches the form in any case, with any apostrophe or hyphen."""
    pattern = re.sub(f"[{APOSTROPHES}]", f"[{APOSTROPHES}]", re.escape(form.lower()))
    pattern = pattern.replace(r"\-", f"[{HYPHENS}]")
    return f"(?i:{pattern})"


def _variants(split: Split) -> set[Split]:
    cased = {split, (split[0][0].upper() + split[0][1:], *split[1:])}
    return cased | {
        tuple(re.sub(f"[{APOSTROPHES}]", mark, part) for part in variant)
        for variant in cased
        for mark in APOSTROPHES
    }
