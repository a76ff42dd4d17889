"""Zero-shot accuracy on the 23 targets, beside the peers and under harder conditions."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from spacy_xling.learning import transfer, tuning
from spacy_xling.learning.configs import Recipe
from spacy_xling.learning.knowledge import Knowledge
from spacy_xling.parser.parser import Parser
from spacy_xling.text.text import Text
from spacy_xling.text.ud import TAG, UPOS

from . import peers
from .common import CONFIGS, METRICS, Score, blank, mean, publish, score, sources, stored, targets

PAPER_WORDS = 20_000_000
Parsing = Callable[[Text], Text]


def scores(parse: Parsing, prepare: Parsing = blank) -> dict[str, Score]:
    return {lang: score(gold, parse(prepare(gold))) for lang, gold in targets().items()}


def spacy_scores() -> dict[str, Score]:
    return scores(partial(peers.parse_spacy, peers.source_spacy()))


def udpipe_scores() -> dict[str, Score]:
    return scores(partial(peers.parse_udpipe, peers.source_udpipe()))


def paper_scores() -> dict[str, Score]:
    overrides = {"training.words": PAPER_WORDS, "training.batch_words": 1000}
    recipe = Recipe.load(CONFIGS / "paper.cfg", overrides)
    space, tables = transfer.embed(recipe, sources() | targets())
    parser = transfer.train(recipe, sources(), space, tables)
    return {
        lang: score(gold, parser.with_table(tables[lang]).parse(blank(gold)).trees)
        for lang, gold in targets().items()
    }


def as_the_command(text: Text) -> Text:
    return tuning.settle(text, Knowledge()).parse(text).trees


def by_the_teacher(text: Text) -> Text:
    teacher = tuning.untaught_teacher(Parser.bundled().fit([text]), text, Knowledge())
    return teacher.parse(text).trees


def in_pieces(size: int, text: Text) -> Text:
    parser = Parser.bundled()
    return Text.join([parser.fit([piece]).parse(piece).trees for piece in text.pieces(size)])


def coarse(gold: Text) -> Text:
    merged = {"AUX": "VERB", "PROPN": "NOUN", "SCONJ": "CCONJ"}
    return replace(
        blank(gold), tags=np.array([TAG[merged.get(tag, tag)] for tag in UPOS])[gold.tags]
    )


def mistagged(share: float, gold: Text) -> Text:
    """Wrong tags are drawn from the text's own, not from the confusions that training uses."""
    random, tags = np.random.default_rng(0), gold.tags.copy()
    words = np.flatnonzero(tags != TAG["PUNCT"])
    wrong = random.choice(words, int(share * len(words)), replace=False)
    while len(wrong):
        tags[wrong] = gold.tags[random.choice(words, len(wrong))]
        wrong = wrong[tags[wrong] == gold.tags[wrong]]
    return replace(blank(gold), tags=tags)


def chart(systems: Mapping[str, Mapping[str, Score]]) -> None:
    order = sorted(targets(), key=lambda lang: -systems["spacy_xling"][lang][1])
    axes = (figure := Figure(figsize=(9, 4), layout="tight")).subplots()
    for (name, found), marker in zip(systems.items(), "o^sx"):
        axes.plot(order, [found[lang][1] for lang in order], marker, label=name)
    axes.set(ylabel="LAS", title="Zero-shot parsing from tags and forms")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(METRICS / "accuracy.png", dpi=90)


def peer_scores() -> dict[str, dict[str, Score]]:
    return stored("peers", {"UDPipe": udpipe_scores, "spaCy": spacy_scores, "Paper": paper_scores})


def main() -> None:
    systems = {"spacy_xling": scores(as_the_command)} | peer_scores()
    by_language = {lang: {name: row[lang] for name, row in systems.items()} for lang in targets()}
    by_language["Mean"] = {name: mean(row.values()) for name, row in systems.items()}
    conditions = {
        "As `parse` does it": systems["spacy_xling"],
        "With features": scores(as_the_command, Text.without_trees),
        "The teacher": scores(by_the_teacher),
        "Without adapting": scores(partial(in_pieces, 10**9)),
        **{f"Vectors from {n} words": scores(partial(in_pieces, n)) for n in (2000, 500, 100)},
        "Vectors from one sentence": scores(partial(in_pieces, 1)),
        "No table": scores(lambda text: Parser.bundled().parse(text).trees),
        "No AUX, PROPN or SCONJ": scores(as_the_command, coarse),
        **{
            f"{n}% wrong tags": scores(as_the_command, partial(mistagged, n / 100)) for n in (5, 10)
        },
    }
    chart(systems)
    means = {name: {"UAS/LAS": mean(row.values())} for name, row in conditions.items()}
    publish("accuracy", {"By language, UAS/LAS": by_language, "By condition": means})


if __name__ == "__main__":
    main()
