"""Which of an ELAN file's tiers hold the words, and which say what about them."""

import re
from dataclasses import dataclass
from functools import cache

from ..input_file import InputFile
from ..sentences import is_final
from . import tiers
from .eaf import Annotation, Tier

# A name may have several parts, as A_morph-gls-en has. The first of these roles that fits wins.
_ROLES = ("tag", "lemma", "gloss", "translation", "reference", "morph", "word")
PAUSE = 500  # Milliseconds that end an utterance, where no tier marks them.
Roles = dict[str, list[Tier]]


@dataclass
class Layout:
    """One speaker's tiers."""

    utterance: Tier
    word: Tier  # The utterance's own, if the words are only split by spaces.
    roles: Roles

    @property
    def speaker(self) -> str:
        named = (tier.speaker for tier in self.word.lineage if tier.speaker)
        return next(named, self.word.name.partition("@")[2])

    def is_of_morphs(self, tier: Tier) -> bool:
        return any(morph in tier.lineage for morph in self.roles["morph"])

    def names(self) -> dict[str, list[str]]:
        roles = {"word": [self.word], **self.roles}
        return {role: [tier.name for tier in found] for role, found in roles.items()}


def find_layouts(every_tier: list[Tier], file: InputFile) -> list[Layout]:
    finder = _Finder([tier for tier in every_tier if tier.values], file)
    return [finder.layout(word) for word in finder.word_tiers()]


def language_of(tier: Tier) -> str:
    """From the tier's settings, or from a name such as ft-eng; or else its name."""
    return _language(tier.language or _parts(_plain(tier))[-1]) or _plain(tier)


@cache
def _language(code: str) -> str:
    import langcodes

    is_code = len(code) in (2, 3) and code not in (*tiers.NAMES["translation"], "gls", "und")
    return langcodes.standardize_tag(code) if is_code and langcodes.tag_is_valid(code) else ""


def _plain(tier: Tier) -> str:
    """Its name without the speaker's."""
    name = tier.name.partition("@")[0]
    if tier.speaker:
        speaker = re.escape(tier.speaker)
        name = re.sub(rf"^{speaker}[\W_]+|[\W_]+{speaker}$", "", name)
    return name


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name.lower()) or [""]


def _usual_role(tier: Tier) -> str:
    """By its name, or else by its type's. One letter counts only as a whole name."""
    for name in (_plain(tier), tier.kind.removesuffix("T")):
        # In FLEx's names a language comes last, and its code may look like a role, as cat does.
        parts = _parts(re.sub(r"(-(?:txt|gls|pos|msa|cf|segnum))-.*", r"\1", name))
        if "type" in parts or "note" in parts or "hn" in parts:
            return ""
        keys = {"".join(parts), *(part for part in parts if len(part) > 1)}
        for role in _ROLES:
            if keys.intersection(tiers.NAMES[role]):
                return role
    return ""


def _has_words(tier: Tier) -> bool:
    """As opposed to sentences or their numbers."""
    values = tier.values
    is_phrase = _usual_role(tier) == "reference" or "phrase" in _parts(tier.name)
    return not is_phrase and 3 * sum(" " in value for value in values) < len(values)


class _Finder:
    def __init__(self, filled: list[Tier], file: InputFile) -> None:
        self.filled, self.file = filled, file
        self.roles = {tier: _usual_role(tier) for tier in filled}
        for role, name in file.columns.items():
            named = [tier for tier in filled if name in (tier.name, _plain(tier))]
            named = named or [tier for tier in filled if name == tier.kind]
            if not named and name != tiers.NO_TAGS:
                raise self.ask(f"no tier with annotations is called {name}.", filled)
            self.roles = {tier: "" if old == role else old for tier, old in self.roles.items()}
            self.roles |= dict.fromkeys(named, role)

    def ask(self, problem: str, candidates: list[Tier]) -> Exception:
        examples = {tier.name: tier.values for tier in candidates}
        return tiers.ask(self.file, candidates[0].line if candidates else 1, problem, examples)

    def having(self, role: str, among: list[Tier] | None = None) -> list[Tier]:
        candidates = self.filled if among is None else among
        return [tier for tier in candidates if self.roles[tier] == role]

    def word_tiers(self) -> list[Tier]:
        tags = self.having("tag")
        for tag in tags:
            if not tag.parent:  # As in files from Praat, where only times link the tiers.
                tag.hang_from(self._words_beside(tag))
        if "word" in self.file.columns:
            words = self.having("word")
            if tags and not any(word in tag.lineage for word in words for tag in tags):
                problem = f"the tier {tags[0].name} does not hang from {words[0].name}."
                raise self.ask(problem, self.filled)
            return words
        if not tags:
            raise self.ask("which tier holds the parts of speech?", self.filled)
        words = list(dict.fromkeys(map(self._words_above, tags)))
        roots = {word.lineage[0] for word in words}
        if len(roots) < len(words):
            raise self.ask("several tiers of words have tags.", [*words, *tags])
        # Another speaker's words may have no tags yet.
        kinds = {(word.kind, _plain(word)) for word in words}
        untagged = [tier for tier in self.filled if tier.lineage[0] not in roots]
        return words + [tier for tier in untagged if (tier.kind, _plain(tier)) in kinds]

    def _words_beside(self, tag: Tier) -> Tier:
        own = [tier for tier in self.having("word") if tier.speaker == tag.speaker]
        words = list(filter(_has_words, own))
        if len(words) != 1:
            raise self.ask(f"whose tags are on the tier {tag.name}?", self.filled)
        return words[0]

    def _words_above(self, tag: Tier) -> Tier:
        """The first tier that divides a sentence into words; or else the sentence's own."""
        above = tag.lineage[:-1]
        divided = [tier for tier in above if tier.divides and _has_words(tier)]
        named = [tier for tier in divided if self.roles.get(tier) == "word"]
        whole = [tier for tier in above if self.roles.get(tier) not in ("morph", "gloss", "lemma")]
        divided = [tier for tier in divided if tier in whole]
        return [*named, *divided, *whole[::-1], *above][0]

    def layout(self, word: Tier) -> Layout:
        if not word.parent and _has_words(word):
            word.hang_from(self._utterances_beside(word) or _between_pauses(word))
        utterance = word.parent if word.parent and (word.divides or _has_words(word)) else word
        roles = self._of_words(word) | self._of_utterances(utterance, word)
        return Layout(utterance, word, roles)

    def _of_words(self, word: Tier) -> Roles:
        below = [tier for tier in self.filled if word in tier.lineage[:-1]]
        roles = {role: self.having(role, below) for role in ("tag", "gloss", "lemma")}
        tags = roles["tag"]
        if len({tag.parent for tag in tags}) < len(tags):
            raise self.ask("several tiers hold tags.", [word, *tags])
        # A tier that divides the words holds their morphs, unless it holds competing lemmas.
        above = [tier for own in (*tags, *roles["gloss"]) for tier in own.lineage[:-1]]
        dividing = [tier for tier in above if tier in below and tier.divides]
        morphs = [tier for tier in dividing if self.roles[tier] in ("morph", "word", "")]
        morphs += [tier for tier in self.having("morph", below) if tier.parent is word]
        analyses = [tier for tier in below if tier.parent in tags and "+" in "".join(tier.values)]
        return roles | {"morph": morphs[:1], "analysis": analyses}

    def _of_utterances(self, utterance: Tier, word: Tier) -> Roles:
        above = [tier for tier in utterance.lineage if tier in self.roles]
        beside = [tier for tier in self.filled if tier.parent in above and tier not in word.lineage]
        translations, texts = self.having("translation", beside), []
        if word is not utterance:
            if "translation" not in self.file.columns:  # FLEx calls it the phrase's gloss.
                translations += self.having("gloss", beside)
            texts = [tier for tier in self.having("word", beside) if not tier.divides]
            if self.roles.get(utterance, "reference") != "reference":
                texts.insert(0, utterance)
        references = self.having("reference", above + beside)
        return {"translation": translations, "reference": references[:1], "text": texts[:1]}

    def _utterances_beside(self, word: Tier) -> Tier | None:
        tops = (tier for tier in self.filled if not tier.parent and tier.speaker == word.speaker)
        texts = (tier for tier in tops if self.roles[tier] in ("word", "reference", ""))
        return next((tier for tier in texts if not _has_words(tier)), None)


def _between_pauses(word: Tier) -> Tier:
    """Utterances for words that have none. One ends at a pause, or at a final mark."""
    found: list[Annotation] = []
    has_ended = True
    for one in word.annotations:
        if has_ended or one.start > found[-1].end + PAUSE:
            found.append(Annotation(one.line, "", one.start, is_timed=one.is_timed))
        found[-1].end, has_ended = one.end, bool(one.value) and is_final(one.value[-1])
    return Tier("", "", word.speaker, "", word.line, annotations=found)
