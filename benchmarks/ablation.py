"""The recipe without each of its parts, in short runs that hold out source families in turn."""

from functools import partial
from typing import Any

from spacy_xling.learning import transfer
from spacy_xling.learning.configs import Recipe
from spacy_xling.sources.names import family_of
from spacy_xling.text.text import Text

from .accuracy import Parsing, coarse, mistagged
from .common import CONFIGS, Score, blank, mean, publish, score, sources, stored, targets

WORDS = 4_000_000
FOLDS = (
    ("Turkic", "Sino-Tibetan", "Uto-Aztecan", "Kartvelian", "Austronesian", "Tupian"),
    ("Semitic", "Egyptian", "Cushitic", "Chadic", "Koreanic", "Japonic", "Austroasiatic"),
)
CHANGES: dict[str, dict[str, Any]] = {
    "The recipe": {},
    "No made-up languages": {"curriculum.made_up": 0},
    "No balance by family": {"curriculum.family_balance": 0},
    "No tag noise": {f"curriculum.{kind}_tags": 0 for kind in ("coarse", "disputed", "wrong")},
    "Windows in place of scans": {"network.encoder": [1, 1, 2, 4]},
    "No vectors": {"curriculum.no_table": 1},
}


def run(changes: dict[str, Any], fold: int) -> dict[str, Score]:
    overrides = {"training.words": WORDS, "training.seed": fold, **changes}
    recipe = Recipe.load(CONFIGS / "base.cfg", overrides)
    held = {n: trees.spread(200) for n, trees in sources().items() if family_of(n) in FOLDS[fold]}
    parser = transfer.train(recipe, {n: trees for n, trees in sources().items() if n not in held})

    def measure(prepare: Parsing, gold: Text) -> Score:
        text = prepare(gold)
        fitted = parser if "curriculum.no_table" in changes else parser.fit([text])
        return score(gold, fitted.parse(text).trees)

    conditions = {
        "Held-out families": (blank, held),
        "Targets": (blank, targets()),
        "Targets, coarse tags": (coarse, targets()),
        "Targets, 10% wrong tags": (partial(mistagged, 0.1), targets()),
    }
    return {
        name: mean(measure(prepare, gold) for gold in group.values())
        for name, (prepare, group) in conditions.items()
    }


def main() -> None:
    folds = range(len(FOLDS))
    jobs = {
        f"{name} {k}": partial(run, change, k) for name, change in CHANGES.items() for k in folds
    }
    results = stored("ablation", jobs)
    rows = {
        name: {
            part: mean(results[f"{name} {k}"][part] for k in folds) for part in results[f"{name} 0"]
        }
        for name in CHANGES
    }
    publish("ablation", {"Mean UAS/LAS of two folds": rows})


if __name__ == "__main__":
    main()
