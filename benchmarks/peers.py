"""spaCy's parser and UDPipe 1, trained on the same trees as ours."""

import random
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from ufal import udpipe

from spacy_xling import storage
from spacy_xling.pipeline.docs import Tokens
from spacy_xling.text.column import Column
from spacy_xling.text.text import Text
from spacy_xling.text.ud import UPOS, universal

from .common import TRAINING, sources, targets

SPACY_SECONDS = 15 * 60  # Of processor time.
UDPIPE_PASSES = 3
WITH_WORDS = ("POS", "NORM", "SUFFIX")


def docs_of(text: Text, vocab: Vocab, *, trees: bool = False) -> list[Doc]:
    """A tagged Doc for each sentence."""
    forms, tags = text.forms.tolist(), [UPOS[tag] for tag in text.tags]
    deprels = text.deprels.rename(lambda d: "ROOT" if d == "root" else universal(d)).tolist()
    docs, positions = [], text.head_positions
    for start, end in text.bounds:
        extra: dict[str, Any] = {"sent_starts": [True] + [False] * (end - start - 1)}
        if trees:
            heads = (positions[start:end] - start).tolist()
            extra = {"heads": heads, "deps": deprels[start:end]}
        docs.append(Doc(vocab, forms[start:end], pos=tags[start:end], **extra))
    return docs


def untrained_spacy(attributes: Sequence[str]) -> Language:
    """The parser of spaCy's efficiency preset, reading these token attributes."""
    embed = {
        "@architectures": "spacy.MultiHashEmbed.v2",
        "width": 96,
        "attrs": list(attributes),
        "rows": [2500] * len(attributes),
        "include_static_vectors": False,
    }
    encode = {
        "@architectures": "spacy.MaxoutWindowEncoder.v2",
        **{"width": 96, "depth": 4, "window_size": 1, "maxout_pieces": 3},
    }
    model = {
        "@architectures": "spacy.TransitionBasedParser.v2",
        **{"state_type": "parser", "extra_state_tokens": False, "use_upper": True},
        **{"hidden_width": 128, "maxout_pieces": 3},
        "tok2vec": {"@architectures": "spacy.Tok2Vec.v2", "embed": embed, "encode": encode},
    }
    nlp = spacy.blank("xx")
    nlp.add_pipe("parser", config={"model": model, "min_action_freq": 1 if attributes[1:] else 30})
    return nlp


def tunable_spacy(source: Language) -> Language:
    """The source-trained parser, which also reads words and endings, from weights of zero."""
    nlp, trained = untrained_spacy(WITH_WORDS), source.get_pipe("parser")
    nlp.get_pipe("parser").initialize(
        lambda: examples_of(next(iter(targets().values())).spread(1), nlp.vocab),
        labels=trained.label_data,
    )
    old, new = (
        [node for node in parser.model.walk(order="dfs_pre") if node.param_names]
        for parser in (trained, nlp.get_pipe("parser"))
    )
    for learned, node in zip(old, [new[0], *new[len(WITH_WORDS) :]], strict=True):
        for name in node.param_names:
            weights = np.zeros_like(node.get_param(name))
            weights[tuple(map(slice, learned.get_param(name).shape))] = learned.get_param(name)
            node.set_param(name, weights)
    return nlp


def examples_of(trees: Text, vocab: Vocab) -> list[Example]:
    return list(map(Example, docs_of(trees, vocab), docs_of(trees, vocab, trees=True)))


def train_spacy(
    nlp: Language, groups: Sequence[list[Example]], seconds: float, words: float, rate: float = 2e-3
) -> int:
    """Draw equally from each group until the time or the words run out. Returns the words seen."""
    spacy.util.fix_random_seed(0)
    if nlp.get_pipe("parser").labels:
        optimizer = nlp.resume_training()
    else:
        most = 400 if len(groups) > 1 else None  # A tagger must meet all its labels here.
        optimizer = nlp.initialize(lambda: [eg for group in groups for eg in group[:most]])
    size = min(32, sum(map(len, groups)) // 5 + 1)
    start, seen, done = time.process_time(), 0, 0.0
    while done < 1:
        batch = [random.choice(random.choice(groups)) for _ in range(size)]
        optimizer.learn_rate = rate * (1 - done)
        nlp.update(batch, sgd=optimizer, drop=0.1)
        seen += sum(map(len, batch))
        done = max((time.process_time() - start) / seconds, seen / words)
    return seen


def parse_spacy(nlp: Language, text: Text) -> Text:
    return Tokens.read(list(nlp.pipe(docs_of(text, nlp.vocab))), arcs=True).text


def to_conllu(text: Text) -> str:
    columns = text.forms.tolist(), text.tags, text.heads.tolist(), text.deprels.tolist()
    rows = [
        f"{form}\t_\t{UPOS[tag]}\t_\t_\t{head if head >= 0 else '_'}\t{universal(deprel)}\t_\t_\n"
        for form, tag, head, deprel in zip(*columns)
    ]
    sentences = (zip(count(1), rows[start:end]) for start, end in text.bounds)
    return "".join("".join(f"{n}\t{row}" for n, row in words) + "\n" for words in sentences)


def udpipe_sentences(conllu: str) -> Any:
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(conllu)
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    return sentences


def train_udpipe(
    name: str, conllu: str, parser: str, tokenizer: str = "none", tagger: str = "none"
) -> Any:
    path = TRAINING / "peers" / f"{name}.udpipe"
    if not path.exists():
        data = udpipe_sentences(conllu), udpipe.Sentences()
        model = udpipe.Trainer.train("morphodita_parsito", *data, tokenizer, tagger, parser)
        storage.write_bytes(path, model)
    return udpipe.Model.load(str(path))


def parse_udpipe(model: Any, text: Text) -> Text:
    pipeline = udpipe.Pipeline(model, "conllu", "none", "", "conllu")
    rows = [
        line.split("\t") for line in pipeline.process(to_conllu(text)).split("\n") if "\t" in line
    ]
    heads = np.array([int(row[6]) for row in rows])
    return replace(text, heads=heads, deprels=Column.of([row[7] for row in rows]))


def source_spacy() -> Language:
    path = TRAINING / "peers" / "spacy"
    if not path.exists():
        nlp = untrained_spacy(["POS"])
        groups = [examples_of(trees, nlp.vocab) for trees in sources().values()]
        print("spaCy saw", train_spacy(nlp, groups, SPACY_SECONDS, np.inf), "words")
        with storage.replacing(path) as scratch:
            nlp.to_disk(scratch)
    return spacy.load(path)


def source_udpipe() -> Any:
    options = f"iterations={UDPIPE_PASSES};embedding_form=0;embedding_feats=0"
    return train_udpipe("sources", "".join(map(to_conllu, sources().values())), options)
