"""A stand-in for a linguist with a grammar sketch: the rules that mend most of some gold trees."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from spacy_xling.corpus.scores import Comparison
from spacy_xling.learning.rules import quoted
from spacy_xling.parser import binding
from spacy_xling.parser.parser import Parser
from spacy_xling.text.text import Text
from spacy_xling.text.ud import UPOS, universal

CAUTION = 0.7  # Each condition must pay for itself with so many mended words.
TRIED = 10


def pick(gold: Text, parser: Parser, text: Text, count: int) -> list[str]:
    """Greedily, each rule by what it adds to those before it. `text` is `gold` without trees."""
    own = parser.complete(text)
    candidates, rules, best = _candidates(gold, own), [], Comparison.of(gold, own)
    while len(rules) < count and candidates:
        is_right = best.arcs.tolist()
        gains = {
            rule: right - sum(is_right[word] for word in words) - CAUTION * rule.count("=")
            for rule, (words, right) in candidates.items()
        }
        # The gains overlook the arcs that would give way, so the best few are tried in earnest.
        tried = {}
        for rule in sorted(gains, key=gains.__getitem__, reverse=True)[:TRIED]:
            trees, _ = binding.bind([*rules, rule], text, own, parser.grammar)
            tried[rule] = Comparison.of(gold, trees)
        worth = {r: c.arcs[c.scored].sum() - CAUTION * r.count("=") for r, c in tried.items()}
        rule = max(worth, key=worth.__getitem__)
        if worth[rule] <= best.arcs[best.scored].sum():
            break
        rules.append(rule)
        best = tried[rule]
    return rules


def _candidates(gold: Text, own: Text) -> dict[str, tuple[list[int], int]]:
    """Rules that mend something, each with the words that it matches and how many it gets right."""
    comparison = Comparison.of(gold, own)
    # A label counts only where the head is right.
    words = np.flatnonzero(comparison.heads & comparison.scored & (gold.heads > 0)).tolist()
    matches = defaultdict(list)
    for word, descriptions in zip(words, _descriptions(own, words)):
        for conditions in descriptions:
            matches[conditions].append(word)
    wanted, candidates = gold.deprels.rename(universal).tolist(), {}
    for conditions, found in matches.items():
        if len(found) > 1 and not comparison.arcs[found].all():
            [(label, right)] = Counter(wanted[word] for word in found).most_common(1)
            candidates[f"{conditions} -> {label}"] = found, right
    return candidates


def _descriptions(parsed: Text, words: list[int]) -> Iterator[list[str]]:
    """For each word, the conditions of every rule that we would consider for it."""
    forms, deprels, feats = (c.tolist() for c in (parsed.words, parsed.deprels, parsed.feats))
    heads = parsed.head_positions
    for word in words:
        form, head = forms[word], heads[word]
        tag = f"upos={UPOS[parsed.tags[word]]}"
        own = [f"form={quoted(form)}"]
        own += [f"form=*{quoted(form[-size:])}" for size in (1, 2, 3) if len(form) > size]
        own += [feature for feature in feats[word].split("|") if "=" in feature]
        deprel, head_tag = f"deprel={deprels[word]}", f"head.upos={UPOS[parsed.tags[head]]}"
        contexts = [
            "",
            deprel,
            head_tag,
            f"{deprel} {head_tag}",
            f"head.form={quoted(forms[head])}",
        ]
        contexts.append(f"{deprel} {contexts[-1]}")
        contexts += [f"head.deprel={deprels[head]}", f"{deprel} head.deprel={deprels[head]}"]
        kinds = ["", tag, own[0], *(f"{condition} {tag}" for condition in own)]
        yield [f"{kind} {context}".strip() for kind in kinds for context in contexts][1:]
