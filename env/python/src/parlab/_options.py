"""The options of an environment, and their translation for the library."""

from __future__ import annotations

import base64
import difflib
import itertools
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict

from ._library import encode, library

Band: TypeAlias = int | tuple[int, int] | str
"""One number, or ``(low, high)`` or ``"low-high"`` with both ends included."""

Puzzle: TypeAlias = str | Mapping[str, Any]
"""A puzzle as text, or a record with a ``"puzzle"`` such as `generate` returns."""

Puzzles: TypeAlias = Puzzle | os.PathLike[str] | Iterable[Puzzle | os.PathLike[str]]
"""One puzzle, several, a table with a ``puzzle`` column, or puzzle files: the path of a file,
a folder or a pattern, a list of such, or ``{"file": path}``."""


class Reading(TypedDict, total=False):
    """What the text of given puzzles cannot say, and the budget for their par."""

    game: str | None
    """``"tiles"`` or ``"tidy"``. For an environment, the id given to ``gymnasium.make`` sets it."""
    capacity: int | None
    """The items that a shelf holds. Presets are dealt by it too."""
    goal: str | None
    """``"gap-first"`` for boards that are written for that goal, or ``"spiral"``."""
    top_first: bool
    """Shelves are listed from the top down."""
    zero: Literal["empty", "kind"] | None
    """What 0 stands for, in a file that could mean either."""
    variant: str | Iterable[str] | None
    """Variants of the rules, such as ``"lift=one"`` or ``["hidden", "spare=3"]``."""
    select: str | None
    """A jq expression that picks the levels out of files."""
    encoding: str | None
    """That of files which are neither UTF-8 nor UTF-16, such as ``"windows-1252"``."""
    nodes: int | None
    """The budget for proving the par of each given puzzle."""


class Options(Reading, total=False):
    """The keyword arguments of `Env` and `VectorEnv`. None stands for the default."""

    preset: str | Sequence[str] | None
    """The family of puzzles, or several to mix. Without it or a pool, ``tiles-easy`` or
    ``tidy-daily``."""
    par: Band | None
    """Keeps only puzzles whose par is proved to lie in the band."""
    level: int | None
    """Keeps only that level of a ladder or pack."""
    pool: Puzzles | None
    """Puzzles to draw from, in place of fresh deals."""
    scramble: Band | None
    """Starts that many random moves from the goal: cheap, but with no par."""
    exclude: Puzzles | None
    """Bars these puzzles and their relabelled twins."""
    fits: Puzzles | None
    """Widens the spaces to hold these puzzles too, and deals none of them."""
    taps: bool
    undo: bool
    restart: bool
    hints: bool
    extra_shelf: bool
    max_hints: int | None
    hint_source: Literal["route", "search"] | None
    max_steps: int | None
    """Truncates after that many actions; -1 never does."""
    move_limit: int | str | None
    """The game allows only so many moves: a number, or ``"par+N"``."""
    reward: Literal["per-move", "sparse", "shaped"] | None
    tables: Literal["small", "large"] | None
    one_hot: bool
    """Gives observations one more axis, with a 1 at the place of each value."""


class Difficulty(TypedDict, total=False):
    """The options that ``configure`` can change."""

    preset: str | Sequence[str] | None
    par: Band | None
    level: int | None
    scramble: Band | None


def translate(options: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the options as the library reads them, with the contents of their files."""
    return {
        name: _CONVERTERS[name](value) if name in _CONVERTERS else value
        for name, value in options.items()
        if value is not None
    }


def check_names(
    what: str, names: Iterable[str], known: Collection[str], error: type[Exception]
) -> None:
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(str(name), known, n=1)
            remedy = f"did you mean {near[0]!r}?" if near else f"use one of: {', '.join(known)}"
            raise error(f"unknown {what} {name!r:.80}; {remedy}")


def band(value: Band) -> str:
    return "-".join(map(str, value)) if isinstance(value, tuple | list) else str(value)


def file_of(puzzles: object) -> str | None:
    """Returns the path, if one is meant. Text is if it exists, or ends as a puzzle file does."""
    if isinstance(puzzles, str):
        endings = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".yaml", ".yml", ".xml", ".asset")
        exists = os.path.exists(puzzles)  # noqa: PTH110 - Path raises for a long puzzle's text
        return puzzles if exists or puzzles.lower().endswith(endings) else None
    if isinstance(puzzles, Mapping) and set(puzzles) == {"file"}:
        puzzles = Path(puzzles["file"])
    return os.fspath(puzzles) if isinstance(puzzles, os.PathLike) else None


def files_of(puzzles: object) -> list[str]:
    """Returns the paths, if one or a list of them is meant."""
    given = puzzles if isinstance(puzzles, list | tuple) else [puzzles]
    paths = list(itertools.takewhile(bool, (file_of(one) or "" for one in given)))
    return paths if len(paths) == len(given) else []


def source(puzzles: Puzzles) -> dict[str, Any]:
    """Returns the puzzles as named puzzle files, so that one reader serves every form."""
    paths = files_of(puzzles)
    if not paths:
        return _file("", "".join(map(_line, _several(puzzles))).encode())
    if found := library().run("find", {"names": paths})["files"]:
        parts = [_file(name, Path(name).read_bytes()) for name in found]
        return {"name": paths[0], "paths": paths, "parts": parts}
    return _file(paths[0], Path(paths[0]).read_bytes())


def _file(name: str, data: bytes) -> dict[str, str]:
    return {"name": name, "data": base64.b64encode(data).decode()}


def _several(puzzles: Any) -> Iterable[Puzzle]:
    if isinstance(puzzles, str | Mapping):
        return [puzzles]
    # Iterating over a table gives its columns or their names, so ask it for rows.
    if hasattr(puzzles, "to_pylist"):  # pyarrow
        puzzles = puzzles.to_pylist()
    elif hasattr(puzzles, "to_dicts"):  # Polars
        puzzles = puzzles.to_dicts()
    elif hasattr(puzzles, "columns") and hasattr(puzzles, "to_dict"):  # pandas
        puzzles = puzzles.to_dict("records")
    if not isinstance(puzzles, Iterable):
        raise TypeError(f"expected puzzles or a file's path, not {type(puzzles).__name__}")
    return puzzles


def texts_of(puzzles: Puzzle | Iterable[Puzzle]) -> list[str]:
    """Returns the text of each puzzle, without a record's other fields."""
    return [str(_record(puzzle)["puzzle"]) for puzzle in _several(puzzles)]


def _record(puzzle: Puzzle) -> Mapping[str, Any]:
    if isinstance(puzzle, str):
        return {"puzzle": puzzle}
    if not isinstance(puzzle, Mapping) or "puzzle" not in puzzle:
        raise TypeError(f'a puzzle is text or a dict with a "puzzle", not {puzzle!r:.80}')
    return puzzle


def _line(puzzle: Puzzle) -> str:
    # Only NaN differs from itself: it is how pandas spells a missing value.
    return encode({key: value for key, value in _record(puzzle).items() if value == value}) + "\n"


def _names(given: str | Iterable[str]) -> object:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else given


_CONVERTERS: dict[str, Callable[[Any], object]] = {
    "par": band,
    "move_limit": str,
    "preset": _names,
    "variant": _names,
    "scramble": band,
    "pool": source,
    "exclude": source,
    "fits": source,
    "puzzle": source,
}
