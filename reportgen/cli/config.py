"""--config FILE.toml: any flag, under its own name. Flags on the command line win."""

import tomllib
from pathlib import Path
from typing import Any

import click

from reportgen import limits
from reportgen.cli.status import say
from reportgen.errors import InputError, did_you_mean
from reportgen.limits import check_limit


def _apply(context: click.Context, _: click.Parameter, path: str | None) -> None:
    if path is None:
        return
    try:
        check_limit(
            Path(path).stat().st_size, limits.CONFIG_BYTES, "bytes", path, "Give --config a TOML file of flags."
        )
        settings = tomllib.loads(Path(path).read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
    except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}.") from error
    context.meta["config"] = Path(path)
    options = _options_of(context.command)
    group = context.find_root().command
    assert isinstance(group, click.Group)
    # One file may serve several commands, as audit and then render.
    elsewhere = {name for command in group.commands.values() for name in _options_of(command)}
    context.default_map = {}
    unused = []
    for key, value in settings.items():
        name = key.replace("-", "_")
        if name in options:
            context.default_map[name] = _as_typed(value, options[name], path)
        elif name in elsewhere:
            unused.append(key)
        else:
            raise InputError(f'{path} sets "{key}", which is not a flag.{did_you_mean(name, options)}')
    if unused:
        say(f"Not used by {context.command.name}, from {path}: {', '.join(unused)}.", err=True)


def _options_of(command: click.Command) -> dict[str, click.Option]:
    return {p.name: p for p in command.params if isinstance(p, click.Option) and p.name and p.name != "config"}


def _as_typed(value: Any, option: click.Option, path: str) -> Any:
    """The value as it would be typed after the flag."""
    if isinstance(value, dict):
        value = [f"{key}={item}" for key, item in value.items()]
    if option.multiple or option.nargs > 1:
        return [str(item) for item in (value if isinstance(value, list) else [value])]
    if isinstance(value, list):
        raise InputError(f'{path} gives "{option.name}" several values, but it takes one.')
    return str(value)


def config_flag() -> click.Option:
    help = "A TOML file that holds any of these flags."
    return click.Option(["--config"], metavar="FILE", help=help, callback=_apply, is_eager=True, expose_value=False)
