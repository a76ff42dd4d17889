"""A spaCy pipeline for one language."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language

from .. import __version__, storage
from ..corpus import surface
from ..corpus.block import Block
from ..corpus.surface import Token
from ..errors import XlingError
from ..parser.parser import FILE_NAME, Parser
from ..pipeline import tokenizer
from ..pipeline.component import XlingParser
from ..text.text import Text
from . import card, front

log = logging.getLogger(__name__)

COMPONENT = "xling_parser"
MOST_WORDS = 500_000  # For the tokenizer and the tagger, whose gains end well before.
HELD_OUT = 20  # One sentence in so many tests the tagger.
LAST_EPOCHS = 8  # Once it is tested, it learns from those too.


class Material(NamedTuple):
    """Tagged words, and the tokens that they are written as."""

    text: Text
    tokens: list[list[Token]]

    @classmethod
    def read(cls, blocks: Iterable[Block]) -> "Material":
        texts, tokens, count = [], [], 0
        for block in blocks:
            texts.append(block.text)
            for sentence in surface.tokens(block):
                shifted = [range(count + t.words.start, count + t.words.stop) for t in sentence]
                tokens.append([Token(t.form, t.space_after, w) for t, w in zip(sentence, shifted)])
            count += len(block)
            if count >= MOST_WORDS:
                break
        if tokenizer.is_unspaced(tokens):
            tokens = [[token._replace(space_after=True) for token in found] for found in tokens]
        elif all(token.space_after for found in tokens for token in found):
            tokens = [tokenizer.guess_spaces(found) for found in tokens]
        return cls(Text.join(texts), tokens)


def blank(lang: str, name: str | None = None) -> Language:
    """spaCy's own class for the language, if it has one that tokenizes by rule."""
    code, name = (re.sub("-", "_", given.lower()) for given in (lang, name or lang))
    for given in (code, name):
        if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", given):
            raise XlingError(f"{given!r} cannot name a package. Use a code such as ga or kpv.")
    try:
        settings = spacy.util.get_lang_class(code).default_config["nlp"]
    except (ImportError, AttributeError):
        settings = None
    has_rules = settings and settings["tokenizer"]["@tokenizers"] == "spacy.Tokenizer.v1"
    chunker = {"@callbacks": "spacy_xling.NounChunks.v1"}
    config = {"nlp": {"after_creation": chunker, "batch_size": 256}}
    nlp = spacy.blank(code if has_rules else "xx", config=config)
    requirement = f"spacy_xling>={__version__}"
    nlp.meta.update(
        lang="xx", name=f"xling_{name}", version=__version__, requirements=[requirement]
    )
    nlp.meta["description"] = f"A dependency parser for the language {lang}, made by spacy_xling."
    nlp.meta["xling"] = {"lang": lang}
    return nlp


def add_front(nlp: Language, material: Material, dev: Material | None, with_tagger: bool) -> None:
    """What comes before the parser: a tokenizer and, `with_tagger`, sentences and tags."""
    facts = nlp.meta["xling"]
    facts["segmented"] = tokenizer.is_unspaced(material.tokens)
    if facts["segmented"]:
        log.warning("This script has no spaces between words, so input must come segmented by them")
    nlp.tokenizer = tokenizer.learn(nlp, material.tokens)
    if not with_tagger:
        return
    sentences = front.label_sentences(*material)
    nlp.add_pipe("xling_whitespace")
    front.add_senter(nlp, sentences)
    front.add_tagger(nlp, sentences)
    if dev:
        learned, held_out = sentences, front.label_sentences(*dev)
    else:
        learned = [sentence for number, sentence in enumerate(sentences, 1) if number % HELD_OUT]
        held_out = sentences[HELD_OUT - 1 :: HELD_OUT]
    front.train_tagger(nlp, learned)
    if held_out:
        accuracy, count = front.accuracy(nlp, held_out), sum(len(s.tokens) for s in held_out)
        log.info("The tagger is right on %.1f%% of %d held-out tokens", 100 * accuracy, count)
        nlp.meta["performance"] = {"pos_acc": accuracy}
    if len(learned) < len(sentences):
        front.train_tagger(nlp, sentences, LAST_EPOCHS)


def add_parser(nlp: Language, parser: Parser) -> None:
    model = {"@architectures": "spacy_xling.Parser.v1", **asdict(parser.network.attrs["design"])}
    component = nlp.add_pipe(COMPONENT, config={"model": model})
    assert isinstance(component, XlingParser)
    component.parser = parser
    nlp.meta["sources"] = parser.credits


def check_replaceable(folder: Path) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        ours = spacy.util.load_meta(folder / "meta.json")["xling"]["files"]
    except (OSError, ValueError, KeyError):
        raise XlingError(
            f"{folder} is not a pipeline that we built. Choose a new folder."
        ) from None
    if others := [name for name in _files(folder) if name not in ours]:
        raise XlingError(f"{folder} also holds {others[0]}. Move that, or choose a new folder.")


def _files(folder: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != ".DS_Store")
    return sorted(path.relative_to(folder).as_posix() for path in found)


def save(nlp: Language, folder: Path) -> None:
    check_replaceable(folder)
    with storage.replacing(folder) as scratch:
        nlp.to_disk(scratch)
        card.write(nlp.meta, scratch)
        nlp.meta["xling"]["files"] = _files(scratch)
        card.write(nlp.meta, scratch)


def locate(model: str | Path) -> Path:
    """The folder of a pipeline that is given as a folder or as an installed package's name."""
    folder = Path(model)
    if not (folder / "config.cfg").is_file() and spacy.util.is_package(str(model)):
        package = spacy.util.get_package_path(str(model).replace("-", "_"))
        folder = next(package.glob("*/config.cfg"), package).parent
    if not (folder / "config.cfg").is_file():
        raise XlingError(
            f"{model} is neither a pipeline's folder nor an installed pipeline. "
            "Make one with `python -m spacy xling build`."
        )
    return folder


def load_parser(model: str | Path | None) -> Parser:
    """A pipeline's parser, without the cost of loading the rest. None is the bundled one."""
    if model is None:
        return Parser.bundled()
    folder = locate(model)
    return Parser.load(next(folder.glob(f"*/{FILE_NAME}"), folder / COMPONENT / FILE_NAME))


def load(model: str | Path, exclude: Sequence[str] = ()) -> Language:
    try:
        return spacy.load(locate(model), exclude=exclude)
    except XlingError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise XlingError(f"{model} is damaged or too new ({cause}). Build it again.") from None


def facts_of(model: str | Path) -> dict[str, Any]:
    """What `build` noted about a pipeline."""
    return spacy.util.load_meta(locate(model) / "meta.json").get("xling", {})
