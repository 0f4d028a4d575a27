"""What the page is told of one question, and of one answer to it."""

from __future__ import annotations

from typing import Any

from autograder.gradebook import changes
from autograder.gradebook.doubts import changed_work_key, open_doubts
from autograder.gradebook.rubric import Marking
from autograder.marking.access import Access
from autograder.marking.answers import Answers
from autograder.marking.files_views import StudentFiles
from autograder.marking.messages import AboutQuestion, OpenAnswer, Target
from autograder.marking.rendering import render
from autograder.marking.rubrics import author_has_moved_on, authors_rubric
from autograder.marking.session import Session
from autograder.reports.feedback import sections
from autograder.reports.highlight import definitions
from autograder.reports.prose import line_of_prose, prose

View = dict[str, Any]


def question_status(session: Session, message: AboutQuestion) -> View:
    """Renew a page's hold, and return what other markers may have changed."""
    answers = Answers(session, message.question)
    session.holds.hold(message.page, message.who, message.question, message.holding)
    return _status(session, message.question, answers)


def question_guide(session: Session, message: AboutQuestion) -> View:
    """Return what stays the same from one answer to the next."""
    question = session.question(message.question)
    cohort = session.snapshot.cohort
    guide = cohort.guides.get(message.question)
    has_moved_on = author_has_moved_on(cohort, session.marks[changes.WHOLE_CLASS], message.question)
    return {
        "points": question.points,
        "isWritten": question.manual,
        "prompt": str(prose(question.prompt)),
        "html": render(
            "guide.html",
            model_answer=guide.answer if guide else "",
            newer_items=authors_rubric(cohort, message.question).items if has_moved_on else (),
        ),
    }


def open_answer(session: Session, message: OpenAnswer) -> View:
    """Find the answer that a page asks for, and hold it for that page. There may be none."""
    answers = Answers(session, message.question)
    holders = session.holds.of_others(message.page, message.question)
    status = _status(session, message.question, answers)
    key = _find(answers, message, set(holders))
    if key is None:
        return {"answer": None, "status": status}

    batch = answers.batch_of(key, message.alone)
    session.holds.hold(message.page, message.who, message.question, [*batch, *message.holding])
    position = answers.position(key)
    rivals = [{"who": rival.who, "marking": rival.marking} for rival in answers.rivals(key)]
    answer = {
        "key": key,
        "label": session.label(key, message.show_names),
        "students": [Target(each, session.member(each).work.version) for each in batch],
        "identical": len(answers.batch_of(key, alone=False)),
        "position": None if position is None else position + 1,
        "distinct": len(answers.groups),
        "seen": session.revision,
        "marking": answers.marking(key),
        "marker": answers.marker(key) if answers.marking(key) != Marking() else "",
        "automatic": answers.automatic_score(key),
        "rivals": rivals,
        "alsoOpen": sorted({holders[each] for each in batch if each in holders}),
        "isOnOldWork": any(_is_on_old_work(session, each, message.question) for each in batch),
    }
    return {"answer": answer, "status": status}


def _find(answers: Answers, message: OpenAnswer, held_by_others: set[int]) -> int | None:
    """Return the key of the student whose answer a page asks for, if there is one."""
    if message.step == "unmarked":
        return answers.next_unmarked(message.key, set(message.holding), held_by_others)
    if message.key is None:
        return answers.groups[0][0] if answers.groups else None
    if message.step == "here":
        return message.key
    return answers.neighbour(message.key, 1 if message.step == "next" else -1, message.alone)


def _status(session: Session, question: str, answers: Answers) -> View:
    """Return a question's rubric and progress."""
    tally = answers.tally()
    items = answers.rubric.items
    return {
        "rubric": answers.rubric,
        # By the item's text.
        "itemHtml": {item.text: str(line_of_prose(item.text)) for item in items},
        "itemUses": tally.item_uses,
        "answers": tally.answers,
        "unmarked": tally.unmarked,
        "markers": [marker._asdict() for marker in tally.markers],
        "comments": tally.comments,
        "trouble": session.trouble,
    }


def _is_on_old_work(session: Session, key: int, question: str) -> bool:
    """Whether a student's score was given on other work, and nobody has confirmed it since."""
    member = session.member(key)
    marks = session.marks[key]
    last = marks.last_change(changes.SCORE + question)
    if last is None or last.work == member.work.version:
        return False
    doubts = open_doubts(member, marks, session.snapshot.cohort.config)
    return changed_work_key(last, member.work.version) in [doubt.key for doubt in doubts]


def answer_html(session: Session, access: Access, message: OpenAnswer, key: int) -> str:
    """Render a written answer, or a coded one with what its checks found. It reads no marks."""
    name = message.question
    snapshot = session.snapshot
    work = session.work(key)
    files = StudentFiles(access, key, work, message.show_names)
    if session.question(name).manual:
        answer = work.answers[name]
        extras = [each for each in work.extras_for(name) if each.digest not in snapshot.released]
        text = answer.text
        for path in answer.paths:
            text = text.replace(f"**From {path}:**", f"**From {files.label(path)}:**")
        return render(
            "written_answer.html",
            key=key,
            text=prose(text, [files.address(picture.data) for picture in answer.pictures]),
            notes=answer.notes,
            extras=extras,
            problem=work.problem,
            files=files,
        )

    checked = snapshot.checked[key]
    result = checked.result
    documents = sorted(work.documents, key=lambda document: document.name != result.file)
    feedback = {each.question: each for each in sections(result, snapshot.automatic[key])}
    return render(
        "coded_answer.html",
        key=key,
        section=feedback[name],
        snippets=definitions(name, documents),
        problem=checked.reason or work.problem,
        show_names=message.show_names,
    )
