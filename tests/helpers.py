import importlib.util
import itertools
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from spacy.tokens import Doc

from spacy_xling.corpus.reader import Corpus
from spacy_xling.nn.weights import parameters
from spacy_xling.text.arrays import starts_of
from spacy_xling.text.column import Column
from spacy_xling.text.text import Text
from spacy_xling.text.ud import RELATIONS, UPOS

ROOT = Path(__file__).parents[1]
DEMO_TEXT, DEMO_TREES = ROOT / "assets/demo-text.txt", ROOT / "assets/demo-trees.conllu"
MIRROR = Path(os.environ.get("XLING_MIRROR", ""))
needs_mirror = pytest.mark.skipif(
    not (MIRROR / "UniversalDependencies").is_dir(), reason="XLING_MIRROR names no folder"
)


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = heads[word - 1]
            if word == 0:
                return True
        return False

    in_range = all(0 <= head <= len(heads) for head in heads)
    return (
        in_range and list(heads).count(0) == 1 and all(map(reaches_root, range(1, len(heads) + 1)))
    )


def is_projective(heads):
    arcs = [sorted(arc) for arc in enumerate(heads, 1)]
    return not any(a < c < b < d for a, b in arcs for c, d in arcs)


def all_trees(length):
    return filter(is_tree, itertools.product(range(length + 1), repeat=length))


def random_tree(random, length):
    order, heads = random.permutation(length), [0] * length
    for rank, word in enumerate(order[1:], 1):
        heads[word] = int(order[random.integers(rank)]) + 1
    return heads


def random_text(seed, sentences=20, longest=12):
    random = np.random.default_rng(seed)
    lengths = random.integers(1, longest + 1, sentences)
    heads = np.concatenate([random_tree(random, length) for length in lengths])
    count = len(heads)
    forms = ["".join(random.choice(list("abÉ,."), random.integers(1, 4))) for _ in range(count)]
    feats = random.choice(["_", "Case=Nom", "Case=Acc|Number=Plur"], count).tolist()
    deprels = np.where(heads == 0, "root", random.choice(RELATIONS, count)).tolist()
    tags = random.integers(len(UPOS), size=count)
    return Text(
        starts=starts_of(lengths),
        forms=Column.of(forms),
        tags=tags,
        feats=Column.of(feats),
        heads=heads,
        deprels=Column.of(deprels),
    )


def trees_of(text):
    return [text.heads[start:end].tolist() for start, end in text.bounds]


def tagged_doc(vocab, line, **options):
    words, tags = zip(*(token.rsplit("/", 1) for token in line.split(" ")))
    return Doc(vocab, list(words), pos=list(tags), **options)


def demo_docs(vocab):
    return [tagged_doc(vocab, line) for line in DEMO_TEXT.read_text("utf-8").splitlines()[2:]]


def rows(conllu):
    return [line.split("\t") for line in conllu.split("\n") if line[:1].isdigit()]


def converted(path, **options):
    return "".join(block.to_conllu().decode() for block in Corpus([path], **options))


def assert_gradients(model, learn, loss):
    """Check every parameter in double precision. `learn` backpropagates `loss` once."""
    random = np.random.default_rng(0)
    for node, name in parameters(model).values():
        weights = node.get_param(name)
        node.set_param(name, weights + random.normal(0, 0.1, weights.shape))
    learn()
    for node, name in parameters(model).values():
        assert_gradient(loss, node.get_param(name), node.get_grad(name))


def assert_gradient(loss, array, gradient):
    """Compare with central differences along a few random directions."""
    random, step = np.random.default_rng(0), 1e-6
    for _ in range(3):
        direction, original = random.normal(size=array.shape), array.copy()
        array[...] = original + step * direction
        above = loss()
        array[...] = original - step * direction
        below = loss()
        array[...] = original
        assert (gradient * direction).sum() == pytest.approx(
            (above - below) / (2 * step), 2e-3, 1e-5
        )


def benchmark(name):
    spec = importlib.util.spec_from_file_location(
        f"benchmarks.{name}", ROOT / f"benchmarks/{name}.py"
    )
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def text_of(*lines):
    """Tagged sentences, from word/TAG or word/TAG/HEAD/DEPREL."""
    sentences = [[[*token.split("/"), "-1", "_"][:4] for token in line.split()] for line in lines]
    forms, tags, heads, deprels = zip(*(word for words in sentences for word in words))
    return Text(
        starts=starts_of(list(map(len, sentences))),
        forms=Column.of(forms),
        tags=np.array(list(map(UPOS.index, tags))),
        heads=np.array(list(map(int, heads))),
        deprels=Column.of(deprels),
    )


def level_3_errors(text, folder):
    """The names of the errors that UD's own validator finds in each tree."""
    from udtools import Validator

    columns = text.forms.tolist(), text.tags, text.feats.tolist(), text.heads, text.deprels.tolist()
    lines = [f"{w}\t_\t{UPOS[t]}\t_\t{f}\t{h}\t{d}\t_\t_\n" for w, t, f, h, d in zip(*columns)]
    with (folder / "trees.conllu").open("w", encoding="utf-8") as stream:
        for number, (start, end) in enumerate(text.bounds):
            stream.write(f"# sent_id = {number}\n# text = {' '.join(columns[0][start:end])}\n")
            stream.writelines(f"{n}\t{line}" for n, line in enumerate(lines[start:end], 1))
            stream.write("\n")
    validator = Validator(lang="ud", level=3, output=None, max_store=0)
    found = [set() for _ in text.bounds]
    for incident in validator.validate_files([str(folder / "trees.conllu")]).error_tracker:
        if incident.is_error() and incident.level == 3:
            found[int(incident.sentid)].add(incident.testid)
    return found


def validate(path):
    """UD's own validator at level 2."""
    from udtools import Validator

    state = Validator(lang="ud", level=2, output=None).validate_files([str(path)])
    assert state.passed(), [str(error) for error in state.error_tracker][:3]


def found(pattern):
    paths = sorted(MIRROR.glob(pattern))
    if not paths:
        pytest.skip(f"The mirror has no {pattern}")
    return paths
