"""How files and settings are spelt on the command line."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, get_args

from cyclopts import App, Argument, Parameter, Token

from vtk_ocean.errors import as_flag, respelt
from vtk_ocean.support.addresses import is_address


def _path_or_address(word: str) -> Path | str:
    return word if is_address(word) else Path(word)


def _one_name(_: Any, tokens: Sequence[Token]) -> Path | str:
    return _path_or_address(tokens[0].value)


def _names(_: Any, tokens: Sequence[Token]) -> list[Path | str]:
    return [_path_or_address(token.value) for token in tokens]


File = Annotated[Path | str, Parameter(converter=_one_name)]
Files = Annotated[
    list[Path | str],
    Parameter(name="FILE", converter=_names, help="Files or addresses of ocean data, in any order."),
]

_NUMBER = r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?\s*"


def flags(title: str) -> Parameter:
    """In `Annotated[SomeSettings, flags(title)]`, this gives each setting a flag, listed under the title."""
    return Parameter(name="*", group=title)


def print_report(text: str) -> None:
    """Print text with its settings spelt as flags, and ? for each letter that the terminal lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    print(respelt(text, as_flag).encode(encoding, "replace").decode(encoding))


def tidied(words: Sequence[str], app: App) -> list[str]:
    """A command line as people type it, put as the parser wants it: the files first, and lists apart."""
    chain, apps, rest = app.parse_commands(list(words))
    if apps[-1].default_command is None or {*app.help_flags, *app.version_flags} & {*words}:
        return list(words)
    arguments = apps[-1].assemble_argument_collection()
    with_value = {name: each for each in arguments if not each.is_flag() for name in each.names}
    files: list[str] = []
    options: list[str] = []
    for previous, word in zip(["", *rest], rest, strict=False):
        is_name = is_address(word) or re.search(r"\.[a-z]\w*[/\\]?$", word, re.IGNORECASE)
        is_file = not word.startswith("-") and previous not in with_value and (is_name or not options)
        (files if is_file else options).append(word)
    lists = {name for name, argument in with_value.items() if _takes_a_list(argument)}
    return [*chain, *files, *_with_items_apart(options, lists)]


def _takes_a_list(argument: Argument) -> bool:
    """Of anything but paths, which may hold commas."""
    count, repeats = argument.token_count()
    return (count > 1 or repeats) and Path not in get_args(argument.hint)


def _with_items_apart(words: Sequence[str], lists: set[str]) -> Iterator[str]:
    """Spell `--region=-3,1,50,52`, `--current-variables u,v` and `--size 1280x720` with a word an item."""
    flag = ""
    for word in words:
        value = word
        if re.match(r"--|-[a-zA-Z]", word):
            flag, _, value = word.partition("=")
        is_size = re.fullmatch(f"{_NUMBER}(?:[x×]{_NUMBER})+", value, re.IGNORECASE)
        if flag in lists and (is_size or "," in value):
            items = re.split("[xX×]" if is_size else ",", value)
            if value != word:
                yield flag
            # A space may follow or precede a comma, but an item that is left out must not go unseen.
            yield from (item.strip() for at, item in enumerate(items) if item or 0 < at < len(items) - 1)
        else:
            yield word
