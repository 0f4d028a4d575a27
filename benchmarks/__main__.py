"""Time this project beside its peers, in one run, and print the ratios."""

from __future__ import annotations

import platform
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import click

from benchmarks import workload
from benchmarks.measure import (
    AUTOGRADER,
    CORES,
    medians,
    run,
    seconds,
    time_and_memory,
    totals,
    watching,
)
from benchmarks.peers import GradescopeUtils, Nbgrader, Otter, Peer, Pytest
from benchmarks.workload import Student, students, write, write_answer


class Ours:
    def __init__(self, work: Path) -> None:
        self.course = shutil.copytree(workload.COURSE, work / "ours")
        self.release()
        self.folder = shutil.copytree(self.course / "release/hw", self.course / "own")
        write(self.folder / "hw.py", workload.SOLUTION)

    def release(self) -> None:
        run([*AUTOGRADER, "release", "hw", "--out", "release"], self.course)

    def check(self) -> None:
        run([*AUTOGRADER, "check"], self.folder)

    def pytest(self) -> None:
        run([sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"], self.folder)

    def batch(self, everyone: list[Student], form: str) -> tuple[list[str], Path]:
        """Hand the class in. Returns the command that grades it, and where the grades go."""
        name = f"{form}-{len(everyone)}"
        for student in everyone:
            write_answer(self.course / name / student.id, "hw", student.source, form)
        out = self.course / f"{name}-grades"
        return [*AUTOGRADER, "grade", "hw", name, "--out", str(out)], out

    def grade(self, everyone: list[Student], form: str) -> float:
        command, out = self.batch(everyone, form)
        shutil.rmtree(out, ignore_errors=True)
        taken = seconds(partial(run, command, self.course))
        require_scores("ours", totals(out), everyone)
        return taken

    def regrade(self, everyone: list[Student]) -> float:
        command, out = self.batch(everyone, "py")
        config = self.course / "assignments/hw/assignment.toml"
        before = config.read_text()
        config.write_text(before.replace("points = 4", "points = 8"))
        taken = seconds(partial(run, command, self.course))
        config.write_text(before)
        require_scores("regrade", {id: total / 2 for id, total in totals(out).items()}, everyone)
        return taken


def require_scores(tool: str, scores: dict[str, float], everyone: list[Student]) -> None:
    if scores != {student.id: student.score for student in everyone}:
        raise click.ClickException(f"The scores from {tool} are not the right ones: {scores}")


def per_submission(peer: Peer, everyone: list[Student]) -> float:
    peer.hand_in(everyone)
    graded: dict[str, float] = {}
    taken = seconds(lambda: graded.update(peer.grade(everyone)))
    require_scores(peer.name, peer.scores(graded), everyone)
    return taken / len(everyone)


def row(work: str, ours: float, other: str, theirs: float, least: float) -> None:
    """`least` is the target for how many times as long the other takes."""
    ratio = theirs / ours
    cells = (
        work,
        f"{1000 * ours:.1f}",
        other,
        f"{1000 * theirs:.1f}",
        f"{ratio:.2f}",
        f"{least:.2g}",
    )
    click.echo(f"| {' | '.join(cells)} | {'yes' if ratio >= least else 'NO'} |")


@click.command()
@click.option("--size", default=500, show_default=True, help="The class.")
@click.option("--slow-size", default=200, show_default=True, help="The class for otter, nbgrader.")
@click.option("--repeats", default=7, show_default=True, help="Runs of each short command.")
@click.option("--venvs", default="benchmarks/.venvs", type=click.Path(path_type=Path))
def main(size: int, slow_size: int, repeats: int, venvs: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work, venvs = Path(folder), venvs.resolve()
        ours, everyone = Ours(work), students(size)
        utils, pytest = GradescopeUtils(venvs, work), Pytest(venvs, work)
        otter, nbgrader = Otter(venvs, work), Nbgrader(venvs, work)
        versions = ", ".join(f"{p.name} {p.version()}" for p in (utils, pytest, otter, nbgrader))
        click.echo(f"{CORES} cores, Python {platform.python_version()}, {versions}\n")
        click.echo("| Work | Ours, ms | Against | Theirs, ms | Ratio | Target | Met |")
        click.echo("|---|--:|---|--:|--:|--:|---|")

        ours.grade(everyone[:4], "py")
        batch = {form: ours.grade(everyone, form) / size for form in ("py", "ipynb")}
        label = f"Batch of {size}, each"
        row(label, batch["py"], utils.name, per_submission(utils, everyone), 5)
        row(label, batch["py"], pytest.name, per_submission(pytest, everyone), 5)
        for peer in (otter, nbgrader):
            taken = per_submission(peer, everyone[:slow_size])
            row(f"{label}, notebooks", batch["ipynb"], peer.name, taken, 50)
        row("Regrade, new points", ours.regrade(everyone), "our first run", batch["py"] * size, 5)

        command, out = ours.batch(crowd := students(10 * size), "py")
        taken, megabytes = time_and_memory(command, ours.course)
        require_scores("ours", totals(out), crowd)
        label = f"Batch of {len(crowd)}, each ({megabytes:.0f} MB in all)"
        row(label, taken / len(crowd), f"our {size}", batch["py"], 1 / 1.2)

        with watching(ours.folder, ours.folder / "hw.py") as save:
            quick = {"check": ours.check, "ours": ours.pytest, "pytest": pytest.check, "save": save}
            times = medians(quick, 3 * repeats)
        times |= medians({"otter": otter.check}, repeats)
        row("`check`, cold", times["check"], "pytest", times["pytest"], 1 / 1.3)
        row("`pytest` in a release, cold", times["ours"], "pytest", times["pytest"], 1 / 1.3)
        row("`check`, cold", times["check"], "otter", times["otter"], 8)
        row("`check --watch`, save to verdict", times["save"], "pytest", times["pytest"], 2)

        releases = {"ours": ours.release, "otter": otter.release, "nbgrader": nbgrader.release}
        times = medians(releases, repeats)
        for name in ("otter", "nbgrader"):
            row("Release, solution checked", times["ours"], name, times[name], 4)


if __name__ == "__main__":
    main()
