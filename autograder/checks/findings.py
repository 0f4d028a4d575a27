"""Turn the verdicts on a program into its result, with what they show when taken together."""

from __future__ import annotations

from msgspec.structs import replace

from autograder.checks.diagnosis import diagnose
from autograder.checks.helper_graph import HelperGraph
from autograder.checks.lookup_tables import hold_lookup_table
from autograder.checks.recording import Recording
from autograder.checks.retries import Retries, suspect_questions
from autograder.checks.session import Check
from autograder.checks.verdicts import Verdicts, failing_questions, unstarted_questions
from autograder.compare.clues import NO_RETURN, confirmed
from autograder.execution.protocol.messages import Loaded, Problem
from autograder.results import Outcome, Result
from autograder.source.program import Program
from autograder.source.returns import ends_in_return
from autograder.values.printing import clip

MOST_CAUSES = 3
MOST_NOTED_PROBLEMS = 5


def result_of(
    program: Program,
    loaded: Loaded,
    graph: HelperGraph,
    retries: Retries,
    recording: Recording,
    has_reference: bool,
) -> Result:
    """Build a program's result from its final verdicts, with clues and named mistakes.

    Without the reference, a question whose helper is faulty is shown as blocked by it.
    """
    verdicts = retries.verdicts
    failing = failing_questions(verdicts)
    faulty = suspect_questions(verdicts)
    unstarted = unstarted_questions(verdicts)
    blocked, suspects, diagnoses = {}, {}, {}
    for question in failing:
        if question in unstarted:
            continue
        blockers = graph.blockers(question, faulty, unstarted)
        if blockers and not has_reference:
            blocked[question] = blockers
        unreplaced = [helper for helper in failing if helper not in blockers]
        suspects[question] = graph.called_by(question, unreplaced)
        # A fault that comes in through a helper can give the very answers of a known mistake.
        if question not in blocked and not suspects[question]:
            diagnosis = diagnose(question, retries.evidence, recording)
            if diagnosis:
                diagnoses[question] = diagnosis
    outcomes = [
        _outcome(check, verdicts, loaded.problems, suspects.get(check.question, []), program)
        for check in verdicts
    ]
    outcomes = hold_lookup_table(outcomes, recording, diagnoses)
    notes = [*program.notes, *_load_notes(loaded.problems, failing), *_input_notes(verdicts, graph)]
    return Result(tuple(outcomes), diagnoses, retries.carried, blocked, program.file, tuple(notes))


def _outcome(
    check: Check, verdicts: Verdicts, problems: list[Problem], suspects: list[str], program: Program
) -> Outcome:
    """Give a check's outcome, with its clues.

    `suspects` are the failing questions that the answer calls, and that were not replaced.
    """
    verdict = verdicts[check]
    failure = verdict.failure
    if failure:
        own_problems = [problem for problem in problems if check.question in problem.questions]
        clues = [_problem_text(problem) for problem in own_problems[:MOST_CAUSES]]
        if suspects:
            clues.append(f"It calls your {' and '.join(suspects)}. Fix that first.")
        clues += _confirmed_clues(check, verdicts)
        clues += failure.clues
        if NO_RETURN in clues and ends_in_return(program, check.question):
            clues.remove(NO_RETURN)
        failure = replace(failure, clues=tuple(clues))
    return Outcome(
        check.id,
        check.question,
        check.sentence,
        check.hidden,
        check.weight,
        failure,
        partial_credit=verdict.credit if failure else 0.0,
        score=verdict.scored.score if verdict.scored else None,
        form_only=check.form_only,
    )


def _confirmed_clues(check: Check, verdicts: Verdicts) -> list[str]:
    """Give a check's clue, if the question's other checks bear it out.

    A public check is weighed against public ones only, so it reads the same in `check`.
    """
    clue = verdicts[check].clue
    if clue is None:
        return []
    peers = [other for other in verdicts if other.question == check.question]
    if not check.hidden:
        peers = [other for other in peers if not other.hidden]
    return [clue.text] if confirmed(clue, [verdicts[peer].clue for peer in peers]) else []


def _problem_text(problem: Problem) -> str:
    return clip(f"A statement did not run: {problem.place}: {problem.message}", 400)


def _load_notes(problems: list[Problem], failing: list[str]) -> list[str]:
    """Tell of the first real error, and of any that a failing question depends on."""
    real = [problem for problem in problems if problem.real]
    costly = [problem for problem in problems if set(problem.questions) & set(failing)]
    noted = dict.fromkeys(real[:1] + costly[:MOST_NOTED_PROBLEMS])
    return [_problem_text(problem) for problem in noted]


def _input_notes(verdicts: Verdicts, graph: HelperGraph) -> list[str]:
    """Tell of each question that passes but changes its input, unless its helper is the cause."""
    public = {check: verdict for check, verdict in verdicts.items() if not check.hidden}
    changed = {check.question: one.changed[0] for check, one in public.items() if one.changed}
    failing = failing_questions(public)
    notes = []
    for question, argument in changed.items():
        if question not in failing and not graph.called_by(question, changed):
            notes.append(
                f"{question} changes its input {argument}. Its own checks allow that, "
                "but other code may still need that input. Work on a copy."
            )
    return notes
