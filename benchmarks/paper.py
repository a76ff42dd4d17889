"""Tables 1, 3, 4 and 5 of Duong et al. (2015), and their comparison of windows."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from spacy_xling.learning import transfer
from spacy_xling.learning.configs import Recipe
from spacy_xling.sources import wals
from spacy_xling.text.text import Text
from spacy_xling.vectors.space import Space
from spacy_xling.vectors.table import Table

from . import dmv, hb
from .common import CONFIGS, DOWNLOADS, METRICS, Score, files, mean, publish, read, score, stored

TEN = ("cs", "de", "en", "es", "fi", "fr", "ga", "hu", "it", "sv")
NINE = tuple(lang for lang in TEN if lang != "en")
TABLE_1 = ("da", "de", "el", "es", "it", "nl", "pt", "sv")
PARALLEL = ("de", "es", "it", "pt", "sv")
SEEDS = (0, 1, 2)
OWN_WORDS = 3_000_000  # Of training, for our recipe on nine small sources.


@cache
def trees(release: int, lang: str, test: bool | None = None) -> Text:
    """Release 1 is the paper's. Release 2 stands in for Table 1's licensed sets."""
    listed = files("ud1", lang, test) if release == 1 else files("table1", lang, test)
    return read(listed or files("source", lang, test)).without_feats()


@cache
def embedded(release: int, config: str, seed: int, window: int | None) -> tuple[Recipe, Any, Any]:
    """The recipe, and the vectors of all the release's languages, trained together."""
    overrides = {"training.seed": seed} | ({"vectors.window": window} if window else {})
    overrides |= {"training.words": OWN_WORDS} if config == "base" else {}
    recipe = Recipe.load(CONFIGS / f"{config}.cfg", overrides)
    texts = {lang: trees(release, lang) for lang in (TEN if release == 1 else ("en", *TABLE_1))}
    return recipe, *transfer.embed(recipe, texts)


def run(
    config: str,
    sources: Sequence[str],
    targets: Sequence[str],
    release: int = 1,
    seed: int = 0,
    window: int | None = None,
) -> dict[str, Score]:
    """A source trains on all its files, but never on one that is scored."""
    recipe, space, tables = embedded(release, config, seed, window)
    training = {lang: trees(release, lang, False if lang in targets else None) for lang in sources}
    parser, scores = transfer.train(recipe, training, space, tables), {}
    for lang in targets:
        table, gold = (
            tables.get(lang) or space.fit([trees(release, lang)]),
            trees(release, lang, True),
        )
        scores[lang] = score(gold, parser.with_table(table).parse(gold.without_trees()).trees)
    return scores


def run_dmv(lang: str) -> dict[str, Score]:
    gold = trees(2, lang, True)
    return {lang: score(gold, dmv.parse(dmv.train(trees(2, lang)), gold.without_trees()))}


def run_hb(lang: str) -> dict[str, Score]:
    """The vectors come from Parallel UD, which has none of the scored sentences."""
    pair = [read(files("parallel", code) or files("source", code)) for code in ("en", lang)]
    space, gold = Space("outside", 50), trees(2, lang, True)
    english, table = (
        Table.of_words(space.name, text, vectors, space.width)
        for text, vectors in zip((trees(2, "en"), gold), hb.train(*pair, space.width))
    )
    recipe = Recipe.load(CONFIGS / "outside.cfg")
    parser = transfer.train(recipe, {"en": trees(2, "en")}, space, {"en": english})
    return {lang: score(gold, parser.with_table(table).parse(gold.without_trees()).trees)}


def experiments() -> dict[str, Any]:
    jobs: dict[str, Any] = {}
    for lang in TEN:
        others = [other for other in TEN if other != lang]
        jobs[f"ours-{lang}"] = partial(run, "base", others, [lang])
        jobs[f"combined-{lang}"] = partial(run, "paper", others, [lang])
        jobs[f"from-{lang}"] = partial(run, "paper", [lang], others)
        jobs[f"own-{lang}"] = partial(run, "paper", [lang], [lang])
    for seed in SEEDS:
        jobs[f"direct-{seed}"] = partial(run, "direct", ["en"], NINE, seed=seed)
        for window in (1, 2, 3):
            jobs[f"window{window}-{seed}"] = partial(run, "paper", ["en"], NINE, 1, seed, window)
    for config in ("direct", "paper"):
        jobs[f"table1-{config}"] = partial(run, config, ["en"], TABLE_1, release=2)
    jobs |= {f"dmv-{lang}": partial(run_dmv, lang) for lang in TABLE_1}
    return jobs | {f"hb-{lang}": partial(run_hb, lang) for lang in PARALLEL}


def uas(scores: Mapping[str, Score]) -> dict[str, float]:
    return {lang: scores[lang][0] for lang in sorted(scores)}


def with_means(scores: Mapping[str, Score]) -> dict[str, Any]:
    means = mean(scores[lang] for lang in NINE)
    return dict.fromkeys(TEN) | uas(scores) | {"UAS": means[0], "LAS": means[1]}


def heat_map(pairs: Mapping[str, Mapping[str, Score]]) -> None:
    values = np.array([[pairs[source][target][0] for target in TEN] for source in TEN])
    axes = (figure := Figure(figsize=(6, 5.5), layout="tight")).subplots()
    axes.imshow(values, cmap="Blues")
    for (row, column), value in np.ndenumerate(values):
        colour = "white" if value > 62 else "black"
        axes.text(column, row, f"{value:.0f}", ha="center", va="center", color=colour)
    axes.set(xticks=range(10), yticks=range(10), xticklabels=TEN, yticklabels=TEN)
    axes.set(xlabel="Target", ylabel="Source", title="UAS with skip-gram embeddings, UD 1.0")
    figure.savefig(METRICS / "paper-table4.png", dpi=90)


def main() -> None:
    results = stored("paper", experiments())

    def merged(prefix: str) -> dict[str, Score]:
        parts = (part for name, part in results.items() if name.startswith(f"{prefix}-"))
        return {lang: value for part in parts for lang, value in part.items()}

    pairs = {lang: results[f"from-{lang}"] | results[f"own-{lang}"] for lang in TEN}
    atlas, texts = wals.load(DOWNLOADS / "wals"), {lang: trees(1, lang) for lang in TEN}
    others = {lang: [other for other in TEN if other != lang] for lang in TEN}
    choices = {
        "WALS": {lang: wals.rank(lang, others[lang], atlas)[0].source for lang in TEN},
        "POS": {lang: transfer.choose("pos", texts, lang, texts[lang])[0] for lang in TEN},
        "Oracle": {lang: max(others[lang], key=lambda s: pairs[s][lang][0]) for lang in TEN},
    }
    selected = {
        name: {lang: pairs[source][lang] for lang, source in chosen.items()}
        for name, chosen in choices.items()
    }
    selected |= {"Combined": merged("combined"), "Our recipe": merged("ours")}
    table_1 = {
        "DMV": uas(merged("dmv")),
        "Direct transfer": uas(results["table1-direct"]),
        "HB embeddings": uas(merged("hb")),
        "Syntactic embeddings": uas(results["table1-paper"]),
    }
    for row in table_1.values():
        row |= {"Mean": mean(row.values())} if len(row) == len(TABLE_1) else {}
        row["Mean of HB's five"] = mean(row[lang] for lang in PARALLEL)
    systems = {"Direct transfer": "direct"} | {f"Window ±{n}": f"window{n}" for n in (1, 2, 3)}
    seeded = {
        title: {f"Seed {seed}": mean(results[f"{name}-{seed}"].values()) for seed in SEEDS}
        for title, name in systems.items()
    }
    seeded["Gain of ±1"] = {
        seed: np.subtract(value, seeded["Direct transfer"][seed]).tolist()
        for seed, value in seeded["Window ±1"].items()
    }
    tables = {
        "Table 1: from English, UAS": table_1,
        "Table 3: from English, UD 1.0": {
            "Direct transfer": with_means(results["direct-0"]),
            "Embeddings": with_means(results["from-en"]),
        },
        "Table 4: every pair, UAS; a row is a source": {s: uas(row) for s, row in pairs.items()},
        "Table 5: choosing sources": {name: with_means(row) for name, row in selected.items()},
        "The chosen sources": choices,
        "Windows and seeds: mean UAS/LAS of nine": {
            title: row | {"Mean": mean(row.values())} for title, row in seeded.items()
        },
    }
    heat_map(pairs)
    publish("paper", tables, "\n![Table 4 as a heat map](paper-table4.png)\n")


if __name__ == "__main__":
    main()
