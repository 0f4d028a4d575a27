"""The app's addresses. The page posts a message of `messages.py` to each one under `/api/`."""

from __future__ import annotations

import mimetypes
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec
from flask import Flask, Response, abort, request, send_from_directory

from autograder.errors import UserError
from autograder.gradebook.history import History
from autograder.gradebook.members import Cohort
from autograder.marking import class_views, messages, question_views, rubrics, saving
from autograder.marking.access import HEADERS, Access
from autograder.marking.files_views import find_file, plain_ending
from autograder.marking.locating import locate_in_process
from autograder.marking.messages import Message, Refused
from autograder.marking.pdf_pages import draw_pages
from autograder.marking.rendering import render
from autograder.marking.session import Session
from autograder.reports.media import media_of

M = TypeVar("M", bound=Message)
# Stores a change. If that can be a conflict, it returns the keys of those for whom it is.
Save = Callable[[History, Cohort, M], list[int] | None]

STATIC = Path(__file__).with_name("static")
MAX_REQUEST_BYTES = 4_000_000


def make_app(session: Session, access: Access) -> Flask:
    """Make the web app that serves a session."""
    app = Flask(__name__, static_folder=None)
    _add_guards(app, access)
    _add_page(app, session, access)
    _add_views(app, session, access)
    _add_saving(app, session)
    _add_files(app, session, access)
    return app


def _add_guards(app: Flask, access: Access) -> None:
    """Check every request, and give every reply the headers that keep foreign code out."""

    @app.before_request
    def check_access() -> Response | None:
        objection = access.objection(request)
        return _plain(objection, 403) if objection else None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(Refused)
    @app.errorhandler(msgspec.DecodeError)
    @app.errorhandler(UnicodeDecodeError)
    def refuse(error: Exception) -> Response:
        return _plain(str(error), 400)

    @app.errorhandler(UserError)
    def ask_to_retry(error: UserError) -> Response:
        """Report trouble such as a full disk. The page keeps the change, and sends it again."""
        return _plain(str(error), 503)


def _add_page(app: Flask, session: Session, access: Access) -> None:
    """Serve the page with its styles and scripts."""

    @app.get("/")
    def page() -> str:
        config = session.snapshot.cohort.config
        return render("app.html", config=config, static=access.signed("static"))

    @app.get("/signed/<signature>/static/app.css")
    def styles(signature: str) -> Response:
        return Response(render("app.css"), mimetype="text/css")

    @app.get("/signed/<signature>/static/<name>.js")
    def script(signature: str, name: str) -> Response:
        return send_from_directory(STATIC, f"{name}.js", mimetype="text/javascript")


def _add_views(app: Flask, session: Session, access: Access) -> None:
    """Add the requests that change no mark."""

    def add(name: str, kind: type[M], view: Callable[[Session, M], object]) -> None:
        def respond() -> Response:
            message = _read(kind)
            with session.reading():
                return _json(view(session, message))

        app.add_url_rule(f"/api/{name}", name, respond, methods=["POST"])

    add("overview", Message, class_views.overview)
    add("students", Message, class_views.students)
    add("student", messages.AboutStudent, class_views.student)
    add("guide", messages.AboutQuestion, question_views.question_guide)
    add("status", messages.AboutQuestion, question_views.question_status)

    # These two render a student's work outside `reading`, where a long one holds up nobody else.

    @app.post("/api/answer")
    def answer() -> Response:
        message = _read(messages.OpenAnswer)
        with session.reading():
            reply = question_views.open_answer(session, message)
        found = reply["answer"]
        if found:
            found["html"] = question_views.answer_html(session, access, message, found["key"])
        return _json(reply)

    @app.post("/api/files")
    def files() -> Response:
        return _json(class_views.all_files(session, access, _read(messages.AboutStudent)))

    @app.post("/api/locate")
    def locate() -> Response:
        """This takes seconds, and so does not keep other markers out as the views do."""
        message = _read(messages.AboutAnswer)
        key, question = message.key, message.question
        session.member(key)
        session.question(question)
        text = locate_in_process(session.course, session.folder, key, question, message.show_names)
        return _json(text)


def _add_saving(app: Flask, session: Session) -> None:
    """Add the requests that change marks. Each replies only once its change is on the disk."""

    def add(name: str, kind: type[M], save: Save[M]) -> None:
        def respond() -> Response:
            message = _read(kind)
            _require_known(session, message)
            with session.writing() as history:
                conflicts = save(history, session.snapshot.cohort, message)
            return _json({"conflicts": conflicts or []})

        app.add_url_rule(f"/api/{name}", name, respond, methods=["POST"])

    add("save-marking", messages.SaveMarking, saving.save_marking)
    add("save-field", messages.SaveField, saving.save_field)
    add("save-item", messages.SaveItem, rubrics.save_item)
    add("save-start", messages.SaveStart, rubrics.save_start)
    add("confirm", messages.ConfirmDoubt, saving.confirm_doubt)


def _require_known(session: Session, message: Message) -> None:
    """Refuse a change to a question or a student that the class does not have."""
    match message:
        case messages.SaveMarking():
            session.question(message.question)
            for student in message.students:
                session.member(student.key)
        case messages.SaveItem() | messages.SaveStart():
            session.question(message.question)
        case messages.SaveField():
            session.member(message.student.key)
        case messages.ConfirmDoubt():
            session.member(message.key)


def _add_files(app: Flask, session: Session, access: Access) -> None:
    """Serve students' files: a picture as such, a PDF as pictures, and all else as a download."""

    def found(key: int, digest: str) -> tuple[str, bytes]:
        return find_file(session.work(key), digest) or abort(404)

    @app.get("/signed/<signature>/file/<int:key>/<digest>")
    def file(signature: str, key: int, digest: str) -> Response:
        name, data = found(key, digest)
        media = media_of(data)
        if media and media.ending != "pdf":
            return Response(data, mimetype=mimetypes.guess_type(media.file_name)[0] or "image/webp")
        disposition = f"attachment; filename={digest[:8]}{plain_ending(name)}"
        headers = {"Content-Disposition": disposition}
        return Response(data, mimetype="application/octet-stream", headers=headers)

    @app.get("/signed/<signature>/pages/<int:key>/<digest>")
    def pages(signature: str, key: int, digest: str) -> Response:
        drawn = draw_pages(found(key, digest)[1])
        indexes = range(len(drawn.pictures))
        addresses = [access.signed("page", key, digest, index) for index in indexes]
        return _json({"pictures": addresses, "total": drawn.total})

    @app.get("/signed/<signature>/page/<int:key>/<digest>/<int:index>")
    def page_picture(signature: str, key: int, digest: str, index: int) -> Response:
        return Response(draw_pages(found(key, digest)[1]).pictures[index], mimetype="image/jpeg")


def _read(kind: type[M]) -> M:
    return msgspec.json.decode(request.get_data(), type=kind)


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")


def _plain(text: str, status: int) -> Response:
    return Response(text, status, mimetype="text/plain")
