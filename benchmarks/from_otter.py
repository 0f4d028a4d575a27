"""One otter zip and one class of notebooks, graded by us and by `otter run`. Needs `[otter]`."""

from __future__ import annotations

import json
import tempfile
from functools import partial
from pathlib import Path

import click

from benchmarks.__main__ import require_scores
from benchmarks.measure import AUTOGRADER, run, seconds, totals
from benchmarks.peers import Otter, Scores, in_parallel
from benchmarks.workload import Student, students, write_answer


@click.command()
@click.option("--size", default=200, show_default=True, help="The class.")
@click.option("--slow-size", default=20, show_default=True, help="The class for `otter run`.")
@click.option("--venvs", default="benchmarks/.venvs", type=click.Path(path_type=Path))
def main(size: int, slow_size: int, venvs: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work, everyone = Path(folder), students(size)
        otter = Otter(venvs.resolve(), work)
        archive = next(otter.folder.glob("dist/autograder/*.zip"))
        for student in everyone:
            write_answer(work / "class" / student.id, "hw", student.source, "ipynb")
        ours = seconds(partial(run, [*AUTOGRADER, "grade", archive, "class", "--out", "out"], work))
        require_scores("ours", totals(work / "out"), everyone)

        def one(student: Student) -> Scores:
            own = work / "class" / student.id
            run([otter.bin / "otter", "run", "hw.ipynb", "-a", archive], own)
            tests = json.loads((own / "results.json").read_bytes())["tests"]
            return {student.id: sum(test.get("score", 0) for test in tests)}

        few, scores = everyone[:slow_size], {}
        theirs = seconds(lambda: scores.update(in_parallel(one, few)))
        require_scores("otter run", scores, few)
    ours, theirs = 1000 * ours / size, 1000 * theirs / slow_size
    click.echo(f"Each: ours {ours:.1f} ms, otter run {theirs:.0f} ms. Ratio {theirs / ours:.1f}.")


if __name__ == "__main__":
    main()
