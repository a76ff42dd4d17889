"""Training a parser on source treebanks, as a config describes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import repeat

from ..errors import XlingError
from ..parser import training
from ..parser.lesson import Lesson
from ..parser.oracle import lift
from ..parser.parser import Parser
from ..sources import ngrams, wals
from ..sources.names import language_of
from ..text.text import Text
from ..text.trees import with_one_root
from ..text.ud import RELATIONS, universal
from ..vectors.space import CONTEXT, NO_VECTORS, Space
from ..vectors.table import Credit, Table
from .checkpoint import Checkpoint
from .configs import Recipe

Outside = Callable[[str, Text], Table]  # A language's name and text to its table.


def choose(how: str, sources: Mapping[str, Text], lang: str, target: Text | None) -> list[str]:
    """All the sources, the nearest by `pos` or `wals`, or those that are named."""
    others = [name for name in sources if language_of(name) != lang]
    if how in ("all", "pos", "wals") and not others:
        raise XlingError(f"Every source is in the target language, {lang}. Name one with --select.")
    if how == "all":
        return others
    if how == "wals":
        return [wals.rank(lang, others, wals.load())[0].source]
    if how == "pos":
        if target is None:
            raise XlingError("--select pos compares the sources with tagged text: give --target.")
        profiles = {name: ngrams.Profile.of([sources[name]]) for name in others}
        return [ngrams.rank(ngrams.Profile.of([target]), profiles)[0][0]]
    if named := [name for name in sources if how in (name, language_of(name))]:
        return named
    raise XlingError(f"--select is all, pos, wals or one of: {', '.join(sources)}.")


def embed(
    recipe: Recipe, texts: Mapping[str, Text], outside: Outside | None = None
) -> tuple[Space, dict[str, Table]]:
    """The recipe's vector space, and the tables that are made together with it."""
    settings = dict(recipe.vectors)
    method = settings.pop("method")
    if method == "skipgram":
        space, tables = Space.of_skipgram(list(texts.values()), **settings, seed=recipe.seed)
        return space, dict(zip(texts, tables))
    if method == "outside":
        if outside is None:
            raise XlingError("This config reads outside vectors. Name them with --word2vec.")
        loaded = {name: outside(name, text) for name, text in texts.items()}
        return Space.of_outside(list(loaded.values())), loaded
    return CONTEXT if method == "context" else NO_VECTORS, {}


def train(
    recipe: Recipe,
    sources: Mapping[str, Text],
    space: Space = CONTEXT,
    tables: Mapping[str, Table] = {},
    credits: Sequence[Credit] = (),
    progress: str = "",
    checkpoint: Checkpoint | None = None,
) -> Parser:
    sources = {name: _learnable(trees) for name, trees in sources.items()}
    labels = {label for trees in sources.values() for label in trees.deprels.values} - {"root"}
    if recipe.design.constrained:  # The grammar may call for any relation.
        labels.update(RELATIONS)
    seeds = range(recipe.seed, recipe.seed + recipe.members * recipe.runs)
    parser = Parser.untrained(recipe.design, space, sorted(labels) or ["dep"], credits, seeds)
    parser, seen = checkpoint.restore(parser) if checkpoint else (parser, 0)
    words = min(recipe.schedule.words, recipe.most_epochs * sum(map(len, sources.values())))
    schedule = replace(recipe.schedule, words=words)
    for run in range(seen // words, recipe.runs):
        first, done = run * recipe.members, max(seen - run * words, 0)
        seed = seeds[first] + done  # A run that goes on must not repeat its first lessons.
        lessons = _lessons(recipe, parser, sources, tables, seed)
        if checkpoint:
            lessons = checkpoint.saving(parser, lessons, run * words + done)
        members = parser.networks[first : first + recipe.members]
        training.learn(members, lessons, schedule, seed, progress, done)
    return parser


def _lessons(
    recipe: Recipe,
    parser: Parser,
    sources: Mapping[str, Text],
    tables: Mapping[str, Table],
    seed: int,
) -> Iterator[Lesson]:
    if recipe.curriculum:
        return recipe.curriculum.lessons(parser, sources, seed)
    parts = (
        replace(parser, table=tables.get(name) or parser.space.fit([trees])).lesson(trees)
        for name, trees in sources.items()
    )
    return repeat(Lesson.join(list(parts)))


def digest(recipe: Recipe, sources: Mapping[str, Text], tables: Mapping[str, Table]) -> str:
    """A short name for all that decides what `train` makes."""
    hashed = blake2b(repr((recipe, list(sources))).encode(), digest_size=8)
    for trees in sources.values():
        strings = (column.tolist() for column in (trees.forms, trees.feats, trees.deprels))
        hashed.update(repr([*strings, trees.tags.tolist(), trees.heads.tolist()]).encode())
    for table in tables.values():
        hashed.update(table.vectors.tobytes())
    return hashed.hexdigest()


def _learnable(trees: Text) -> Text:
    """One root, no crossing arcs, and no subtypes, which belong to one language."""
    heads = lift(with_one_root(trees.heads, trees.starts), trees.starts)
    deprels = trees.deprels.rename(lambda d: "dep" if d == "_" else universal(d).lower())
    return replace(trees, heads=heads, deprels=deprels).cleared("lemmas", "xpos", "glosses")
