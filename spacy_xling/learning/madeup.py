"""Made-up languages: a real treebank under another grammar (after Wang and Eisner, 2016).

Each function draws one language's habits, and applies them to all the trees that it is given.
"""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ..compiled import kernel
from ..text.arrays import Array, starts_of
from ..text.column import Column
from ..text.text import Text
from ..text.ud import TAG

# Relations that move together, and how far they side with objects across the world's languages.
HARMONY = {
    "nsubj csubj": 0.0,
    "obj iobj": 1.0,
    "obl": 1.0,
    "ccomp xcomp": 1.0,
    "nmod": 1.0,
    "advcl": 0.5,
    "advmod": 0.5,
    "acl": 0.5,
    "amod": 0.3,
    "det": 0.0,
    "nummod": 0.0,
    "aux cop": -1.0,
    "mark": -1.0,
    "case": -1.0,
}
_GROUP = {relation: group for group, names in enumerate(HARMONY) for relation in names.split()}
OUTERMOST = ("conj", "parataxis", "appos", "cc", "punct")
# The chance that a language has no separate word for each of these.
LACKING = {"det": 0.25, "case": 0.3, "cop": 0.25, "aux": 0.2, "mark": 0.15}
FUSING = ("case", "mark", "aux")


def reorder(trees: Text, random: Generator) -> Text:
    """Move some groups of relations to one side of their heads, always or often."""
    count, harmony = len(HARMONY), np.array([*HARMONY.values()])
    goes_right = 0.5 + 0.45 * harmony * random.choice([-1, 1])
    goes_right[_GROUP["nsubj"]] = 0.3
    side = np.where(random.random(count) < goes_right, 1, -1)
    moves = random.random(count) < random.choice([0.2, 0.5, 0.9])
    rate = moves * np.where(random.random(count) < 0.5, 1, random.uniform(0.3, 1, count))

    parents = trees.head_positions
    offsets = (np.arange(len(trees)) - parents).astype(float)
    group = trees.deprels.map(lambda relation: _GROUP.get(relation, -1))
    flips = (group >= 0) & (random.random(len(trees)) < rate[group]) & (offsets * side[group] < 0)
    flips |= flips[parents] & trees.forms.map(",".__eq__, bool)  # A clause's comma faces its head.
    offsets[flips] *= -1.001
    offsets[trees.deprels.map(OUTERMOST.__contains__, bool)] *= 50
    last = trees.starts[1:] - 1
    offsets[last[(trees.tags[last] == TAG["PUNCT"]) & (offsets[last] > 0)]] = np.inf
    return _rearranged(trees, _linearise(parents, offsets, trees.starts))


def drop_function_words(trees: Text, random: Generator) -> Text:
    """Do without some kinds of small word, or turn them into endings of their heads."""
    parents, relations = trees.head_positions, trees.deprels
    lacking = {relation for relation, chance in LACKING.items() if random.random() < chance}
    is_det, is_case = (relations.map(name.__eq__, bool) for name in ("det", "case"))
    is_article = np.bincount(trees.words.ids)[trees.words.ids] > 0.05 * is_det.sum()
    dropped = relations.map(lacking.__contains__, bool) & (~is_det | is_article)
    dropped &= ~is_case | (trees.tags == TAG["ADP"]) | (random.random() < 0.5)
    if random.random() < 0.15:
        dropped |= (trees.tags == TAG["PRON"]) & relations.map("nsubj".__eq__, bool)
    if random.random() < 0.05:
        dropped |= trees.tags == TAG["PUNCT"]
    dropped &= np.bincount(parents, minlength=len(trees)) == 0

    fused = dropped & relations.map(FUSING.__contains__, bool)
    if fused.any() and random.random() < 0.8:
        forms, words = trees.forms.tolist(), trees.words.tolist()
        for word, head in zip(np.flatnonzero(fused).tolist(), parents[fused].tolist()):
            forms[head] += words[word]
        trees = replace(trees, forms=Column.of(forms))
    return _rearranged(trees, np.flatnonzero(~dropped))


def _rearranged(trees: Text, positions: Array) -> Text:
    sentences = np.repeat(np.arange(trees.sentence_count), trees.lengths)[positions]
    starts = starts_of(np.bincount(sentences, minlength=trees.sentence_count))
    numbers = np.zeros(len(trees), int)
    numbers[positions] = np.arange(len(positions)) - starts[sentences] + 1
    heads = np.where(trees.heads > 0, numbers[trees.head_positions], 0)
    return replace(trees, heads=heads).keep(positions, starts)


@kernel
def _linearise(parents: Array, offsets: Array, starts: Array) -> Array:
    """The words' order if each head has its dependents' phrases around it in order of offset."""
    sizes = np.ones(len(parents), np.int64)
    for word in range(len(parents)):
        ancestor = word
        while parents[ancestor] != ancestor:
            ancestor = parents[ancestor]
            sizes[ancestor] += 1
    # Where each phrase starts in its parent's, and where each word stands in its own.
    phrase_at, word_at, filled = np.zeros_like(sizes), np.zeros_like(sizes), np.zeros_like(sizes)
    for word in np.argsort(offsets, kind="mergesort"):
        parent = parents[word]
        if parent != word:
            phrase_at[word] = filled[parent] + (offsets[word] > 0)
            filled[parent] += sizes[word]
            if offsets[word] < 0:
                word_at[parent] = filled[parent]
    order = np.empty_like(sizes)
    for sentence in range(len(starts) - 1):
        for word in range(starts[sentence], starts[sentence + 1]):
            position, ancestor = starts[sentence] + word_at[word], word
            while parents[ancestor] != ancestor:
                position += phrase_at[ancestor]
                ancestor = parents[ancestor]
            order[position] = word
    return order
