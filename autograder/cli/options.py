"""Options that several commands share."""

from pathlib import Path

import click


def _course(ctx: click.Context, _: click.Parameter, value: Path | None) -> Path:
    """The option may stand before the command's name as well as after it."""
    return value or Path(ctx.find_root().params.get("course") or ".")


course_option = click.option(
    "--course",
    type=click.Path(path_type=Path),
    callback=_course,
    metavar="DIR",
    help="The course's folder, if it is not this one or above it.",
)
