"""Which of an ELAN file's tiers hold the words, and which say what about them."""

import re
from dataclasses import dataclass
from functools import cache

from ..input_file import InputFile
from . import tiers
from .eaf import Annotation, Tier

# A tier's name has several parts, as in A_morph-gls-en. The first role that one of them names wins.
_ROLES = ("tag", "lemma", "gloss", "translation", "reference", "morph", "word")


@dataclass
class Layout:
    """One speaker's tiers."""

    utterance: Tier
    word: Tier  # The utterance's own, if the words are only split by spaces.
    roles: dict[str, list[Tier]]
    is_unbroken: bool = False  # No tier marks the utterances.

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
        name = re.sub(rf"^{re.escape(tier.speaker)}[\W_]+|[\W_]+{re.escape(tier.speaker)}$", "", name)
    return name


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name.lower()) or [""]


def _usual_role(tier: Tier) -> str:
    """By its name, or else by its type's. One letter counts only as a whole name."""
    for name in (_plain(tier), tier.kind.removesuffix("T")):
        parts = _parts(name)
        if "type" in parts or "note" in parts or "hn" in parts:
            return ""
        keys = {"".join(parts), *(part for part in parts[:3] if len(part) > 1)}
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

    def having(self, role: str) -> list[Tier]:
        return [tier for tier in self.filled if self.roles[tier] == role]

    def word_tiers(self) -> list[Tier]:
        tags = self.having("tag")
        for tag in tags:
            if not tag.parent:  # As in files from Praat, where only times link the tiers.
                alike = [t for t in self.having("word") if t.speaker == tag.speaker and _has_words(t)]
                if len(alike) != 1:
                    raise self.ask(f"whose tags are on the tier {tag.name}?", self.filled)
                tag.hang_from(alike[0])
        if "word" in self.file.columns:
            words = self.having("word")
            if tags and not any(word in tag.lineage for word in words for tag in tags):
                problem = f"the tier {tags[0].name} does not hang from {words[0].name}."
                raise self.ask(problem, self.filled)
            return words
        if not tags:
            raise self.ask("which tier holds the parts of speech?", self.filled)
        words = list(dict.fromkeys(map(self._words_above, tags)))
        roots = [word.lineage[0] for word in words]
        if len(set(roots)) < len(roots):
            raise self.ask("several tiers of words have tags.", [*words, *tags])
        # Another speaker's words may have no tags yet.
        kinds = {(word.kind, _plain(word)) for word in words}
        alike = [t for t in self.filled if (t.kind, _plain(t)) in kinds and t.lineage[0] not in roots]
        return words + alike

    def _words_above(self, tag: Tier) -> Tier:
        above = tag.lineage[:-1]
        words = [tier for tier in above if _has_words(tier) and (tier.divides or not tier.parent)]
        named = [tier for tier in words if self.roles.get(tier) == "word"]
        divided = [tier for tier in words if tier.divides]
        if found := [tier for tier in named if tier.divides] or divided or named:
            return found[0]
        return next((t for t in above[::-1] if self.roles.get(t) not in ("morph", "gloss")), above[0])

    def layout(self, word: Tier) -> Layout:
        is_split = word.divides or (not word.parent and _has_words(word))
        is_unbroken = is_split and not word.parent and not self._hang_from_utterances(word)
        utterance = word.parent if is_split and word.parent else word
        below = [tier for tier in self.filled if word in tier.lineage[:-1]]
        roles = {role: [t for t in below if self.roles[t] == role] for role in ("tag", "gloss", "lemma")}
        roles["morph"] = self._morphs(word, below, roles)
        roles["analysis"] = [
            tier for tier in below if tier.parent in roles["tag"] and "+" in "".join(tier.values)
        ]
        parents = [tag.parent for tag in roles["tag"]]
        if len(set(parents)) < len(parents):
            raise self.ask("several tiers hold tags.", [word, *roles["tag"]])

        # FLEx calls a phrase's translation its gloss.
        kin = [t for t in self.filled if t.lineage[0] is word.lineage[0]]
        beside = [t for t in kin if t.parent in utterance.lineage and t not in word.lineage]
        translating = ("translation", "gloss") if is_split and not self.file.columns.get("translation") else ("translation",)
        roles["translation"] = [t for t in beside if self.roles[t] in translating]
        named = [t for t in (*utterance.lineage, *beside) if self.roles.get(t) == "reference"]
        roles["reference"] = named[:1]
        texts = [t for t in beside if self.roles[t] == "word" and not t.divides]
        roles["text"] = [t for t in (utterance, *texts) if is_split and t not in named and t.values][:1]
        return Layout(utterance, word, roles, is_unbroken)

    def _morphs(self, word: Tier, below: list[Tier], roles: dict[str, list[Tier]]) -> list[Tier]:
        """The tier that divides the words. One of lemmas holds competing analyses instead."""
        above = [tier for own in (*roles["tag"], *roles["gloss"]) for tier in own.lineage[:-1]]
        dividing = [tier for tier in above if tier in below and tier.divides]
        named = [tier for tier in below if self.roles[tier] == "morph" and tier.parent is word]
        return [tier for tier in (*dividing, *named) if self.roles[tier] in ("morph", "word", "")][:1]

    def _hang_from_utterances(self, word: Tier) -> bool:
        """Put a top tier of words under its speaker's sentences, or else under one long one."""
        for tier in self.filled:
            is_text = self.roles[tier] in ("word", "reference", "") and not _has_words(tier)
            if is_text and not tier.parent and tier.speaker == word.speaker:
                word.hang_from(tier)
                return True
        word.hang_from(Tier("", "", word.speaker, "", 1, annotations=[Annotation(1, "")]))
        return False
