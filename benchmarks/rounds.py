"""The loop of docs/first-treebank.md through the commands, with gold trees for the corrections."""

import re
import subprocess
import sys
import time
from collections import Counter
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy_xling.corpus import marks, scores
from spacy_xling.corpus.reader import Corpus

from .common import files, paths

ROUNDS, BATCH = 3, 20
RULES = """upos=PART deprel=advmod -> mark:prt
upos=PRON deprel=det -> nmod:poss
upos=PRON deprel=obj head.upos=VERB -> nsubj
upos=NOUN deprel=xcomp -> obj
form=a upos=PART -> mark:prt
form=is upos=AUX -> cop
form=*adh upos=NOUN head.upos=VERB deprel=obl -> xcomp
upos=ADJ head.upos=VERB -> xcomp:pred
upos=ADP head.form=bhí -> obl:prep
upos=PROPN deprel=appos -> nmod
"""


def xling(*arguments: object) -> float:
    """Run a command, and return the seconds that it took."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "spacy", "xling", *map(str, arguments)]
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def sentences_in(path: Path) -> list[str]:
    return [sentence + "\n\n" for sentence in path.read_text("utf-8").split("\n\n")[:-1]]


def tagged_only(sentences: list[str]) -> str:
    """Every column blank but ID, FORM, UPOS and MISC, and no empty nodes."""
    conllu = re.sub(r"(?m)^\d+\.\d+\t.*\n", "", "".join(sentences))
    word = r"(?m)^(\d+\t[^\t]*)\t[^\t]*\t([^\t]*)(?:\t[^\t]*){5}"
    return re.sub(word, r"\1\t_\t\2" + r"\t_" * 5, conllu)


def level_3_errors(path: Path) -> Counter[tuple[str, str]]:
    """What UD's validator finds: each error's sentence and test."""
    command = [sys.executable, "-m", "udtools.cli", "--lang=ud", "--level=3", "--max-err=0", path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "PASSED" in result.stderr or "FAILED" in result.stderr, result.stderr
    error = r"Sent (\S+)\]: \[L\d (?!WARNING)\w+ ([\w-]+)\]"
    return Counter(re.findall(error, result.stdout + result.stderr))


def play(lang: str) -> dict[str, Any]:
    [gold_file] = paths(files("target", lang, test=True))
    gold = {marks.comment(sentence, "sent_id"): sentence for sentence in sentences_in(gold_file)}
    with TemporaryDirectory() as scratch:
        corpus, trees, treebank = (Path(scratch, name) for name in ("corpus", "trees", "treebank"))
        corpus.write_text(tagged_only(list(gold.values())), "utf-8")
        xling("parse", corpus, "-o", treebank)
        first_las, corrected = _las(gold_file, treebank), []
        for number in range(ROUNDS):
            batch = trees / f"{number}.conllu"
            xling("suggest", corpus, "--trees", trees, "-n", BATCH, "-o", batch)
            corrected += [gold[marks.comment(found, "sent_id")] for found in sentences_in(batch)]
            batch.write_text("".join(corrected[-BATCH:]), "utf-8")
        xling("parse", corpus, "--trees", trees, "-o", treebank)

        marked = filter(marks.is_corrected, sentences_in(treebank))
        written = {sentence.replace(marks.CORRECTED + "\n", "") for sentence in marked}
        errors = level_3_errors(treebank)
        return {
            "First LAS": first_las,
            "Last LAS": _las(gold_file, treebank),
            "Corrected": len(corrected),
            "Byte for byte": len(written.intersection(corrected)),
            "Level 3 errors": errors.total(),
            "Not in the gold": (errors - level_3_errors(gold_file)).total(),
        }


def timings() -> dict[str, dict[str, float]]:
    """Whole processes on Irish, the best of two."""
    sentences = [s for path in paths(files("target", "ga")) for s in sentences_in(path)]
    words = accumulate(len(re.findall(r"(?m)^\d+\t", sentence)) for sentence in sentences)
    sentences = [sentence for sentence, count in zip(sentences, words) if count <= 50_000]
    with TemporaryDirectory() as scratch:
        corpus, trees, rules, output = (Path(scratch, name) for name in "ctro")
        corpus.write_text(tagged_only(sentences), "utf-8")
        trees.write_text("".join(sentences[:: len(sentences) // 100][:100]), "utf-8")
        rules.write_text(RULES, "utf-8")

        def timed(*arguments: object) -> float:
            output.unlink(missing_ok=True)
            return xling(*arguments, corpus, "-o", output)

        options = {
            "Tags alone": (),
            "10 rules": ("--rules", rules),
            "100 trees": ("--trees", trees),
        }
        return {
            f"`{command}`": {
                name: min(timed(command, *more) for _ in range(2)) for name, more in options.items()
            }
            for command in ("parse", "suggest")
        }


def _las(gold: Path, parsed: Path) -> float:
    return scores.compare(list(Corpus([gold])), list(Corpus([parsed]))).las
