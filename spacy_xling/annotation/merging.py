"""Writing the user's corrected sentences in place of the parser's."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from tempfile import TemporaryFile

import numpy as np

from ..corpus import marks
from ..corpus.chunks import block_of
from ..learning.corrections import Corrections, is_annotated, name_each
from ..parser.parser import Parser
from ..tagger.guessing import Tagger
from ..text.arrays import UNKNOWN
from ..text.column import Column
from .placing import Offer, Placement, Placer, Sentence

log = logging.getLogger(__name__)


def merge(
    parsed: Iterable[bytes], corrections: Corrections, parser: Parser, guesser: Tagger
) -> Iterator[bytes]:
    """The parsed corpus, in which each corrected sentence has taken its place.

    A tree's best place is not known before the corpus ends, so the corpus waits in a file that
    has no name, and that nothing outlives.
    """
    placer = _placer(corrections)
    sizes: list[int] = []
    taken_ids: set[str | None] = set()
    with TemporaryFile() as waiting:

        def stored() -> Iterator[Sentence]:
            for piece in parsed:
                sizes.append(waiting.write(piece))
                for sentence in map(Sentence.of, _split(piece)):
                    taken_ids.add(sentence.sent_id)
                    yield sentence

        offers = list(placer.offers(stored()))
        placements = placer.choose(offers)
        _report(placements, offers, corrections)
        finished = _finished(corrections, parser, guesser)
        replacements = _replacements(placements, finished, placer.trees, taken_ids)

        waiting.seek(0)
        places = count()
        for size in sizes:
            pairs = zip(_split(waiting.read(size)), places)
            yield "".join(replacements.get(place, old) for old, place in pairs).encode()


def places_of(corrections: Corrections, sentences: Iterable[str]) -> list[int]:
    """Which of these sentences the corrected ones would replace."""
    if not corrections.sentences:
        return []
    placer = _placer(corrections)
    placements = placer.choose(placer.offers(map(Sentence.of, sentences)))
    return [place for offer, _ in placements for place in offer.places]


def _placer(corrections: Corrections) -> Placer:
    trees = [Sentence.of(s.conllu)._replace(sent_id=s.sent_id) for s in corrections.sentences]
    return Placer(trees, is_annotated(corrections.text).tolist())


def _split(conllu: bytes) -> list[str]:
    return [sentence + "\n\n" for sentence in conllu.decode().split("\n\n") if sentence]


def _finished(corrections: Corrections, parser: Parser, guesser: Tagger) -> list[str]:
    """Each sentence with its blanks filled, and marked unless all of it was blank."""
    sentences, text = [sentence.conllu for sentence in corrections.sentences], corrections.text
    is_open = (text.heads == UNKNOWN) | (text.tags == UNKNOWN) | text.deprels.map("_".__eq__, bool)
    for index in np.flatnonzero(np.logical_or.reduceat(is_open, text.starts[:-1])).tolist():
        sentences[index] = _completed(sentences[index], parser, guesser)
    pairs = zip(sentences, is_annotated(text))
    return [marks.as_corrected(sentence) if has_arcs else sentence for sentence, has_arcs in pairs]


def _completed(sentence: str, parser: Parser, guesser: Tagger) -> str:
    block = block_of(sentence.encode())
    block.set_tags(guesser(block.text))
    given = block.trees()
    is_root = (given.heads == UNKNOWN) & given.deprels.map("root".__eq__, bool)
    if is_root.sum() == 1 and not (given.heads == 0).any():
        given = replace(given, heads=np.where(is_root, 0, given.heads))
    parsed = parser.parse(given).trees
    # The parser mends a label that contradicts its head. The user's stays, and has been named.
    is_given = (given.heads != UNKNOWN) & given.deprels.map("_".__ne__, bool)
    labels = np.where(is_given, given.deprels.tolist(), parsed.deprels.tolist())
    block.set_trees(replace(parsed, deprels=Column.of(labels.tolist())))
    return block.to_conllu().decode()


def _replacements(
    placements: Sequence[Placement],
    finished: Sequence[str],
    trees: Sequence[Sentence],
    taken_ids: set[str | None],
) -> dict[int, str]:
    """What to write at each place that changes. A tree keeps its ID unless that is taken."""
    taken_ids = taken_ids.difference(*(offer.sent_ids for offer, _ in placements)) | {None}
    sent_ids = {}
    # Trees that stand where their ID stood have the first claim to it.
    claims = [(tree, offer) for offer, chosen in placements for tree in chosen]
    for tree, offer in sorted(claims, key=lambda c: trees[c[0]].sent_id not in c[1].sent_ids):
        sent_ids[tree] = _free_id([trees[tree].sent_id, *offer.sent_ids], taken_ids)
        taken_ids.add(sent_ids[tree])

    replacements: dict[int, str] = {}
    for offer, chosen in placements:
        replacements |= dict.fromkeys(offer.places, "")
        for tree in chosen:
            sentence = finished[tree]
            if sent_ids[tree] != trees[tree].sent_id:
                sentence = marks.with_comment(sentence, "sent_id", sent_ids[tree])
            replacements[offer.start] += sentence
    return replacements


def _free_id(wishes: Sequence[str | None], taken: set[str | None]) -> str:
    for wish in wishes:
        if wish and wish not in taken:
            return wish
    stem = next(filter(None, wishes[1:]), "corrected")
    return next(name for number in count(2) if (name := f"{stem}-{number}") not in taken)


def _report(
    placements: Sequence[Placement], offers: Sequence[Offer], corrections: Corrections
) -> None:
    sentences, has_arcs = corrections.sentences, is_annotated(corrections.text)
    placed = {tree for _, chosen in placements for tree in chosen}
    log.info("Wrote %d corrected sentence(s) in place of the parser's", has_arcs[[*placed]].sum())
    name_each(
        f"{sentences[chosen[0]].place()}: this tree replaces sentence {offer.sent_ids[0]}, "
        "though their words differ."
        for offer, chosen in placements
        if offer.likeness < 1
    )

    holders = {place: chosen[0] for offer, chosen in placements for place in offer.places}
    rivals = {
        tree: holders[place]
        for offer in offers
        for place in offer.places
        if place in holders
        for part in offer.parts
        for tree in part
    }
    problems = []
    for tree in sorted(set(np.flatnonzero(has_arcs).tolist()) - placed):
        reason = "no sentence, or run of sentences, has its words"
        if tree in rivals:
            reason = f"it conflicts with {sentences[rivals[tree]].place()}, which has that place"
        name = f"sentence {sentences[tree].sent_id}" if sentences[tree].sent_id else "this tree"
        problems.append(
            f"{sentences[tree].place()}: {name} has no place in the corpus, as {reason}. "
            "It is learned from, but not written."
        )
    name_each(problems)
