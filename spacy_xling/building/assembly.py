"""An empty pipeline for one language, and its parser's place in it."""

import re
from collections.abc import Sequence
from dataclasses import asdict

import spacy
from spacy.language import Language

from .. import __version__, storage
from ..errors import XlingError
from ..parser.parser import Parser
from ..pipeline.component import XlingParser
from ..pipeline.multiword import JOINER
from ..vectors.table import Credit
from . import credits
from .loading import COMPONENT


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
    nlp.meta["xling"] = {"lang": lang, "format": storage.FORMAT_VERSION}
    return nlp


def add_parser(nlp: Language, parser: Parser, corpus: Sequence[Credit] = ()) -> None:
    """`corpus` credits what the pipeline learned from, besides the parser's own treebanks."""
    model = {"@architectures": "spacy_xling.Parser.v1", **asdict(parser.design)}
    before = JOINER if nlp.has_pipe(JOINER) else None
    component = nlp.add_pipe(COMPONENT, config={"model": model}, before=before)
    assert isinstance(component, XlingParser)
    component.parser = parser
    sources = credits.distinct([*corpus, *parser.credits])
    nlp.meta.update(sources=sources, license=credits.licence_of(sources))
    nlp.meta["xling"]["corpus"] = credits.distinct(corpus)
