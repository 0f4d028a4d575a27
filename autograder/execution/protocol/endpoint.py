"""One end of a conversation in which functions and objects cross as handles."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from autograder.execution.protocol import wire
from autograder.execution.protocol.messages import Operation, Reply, Use
from autograder.execution.protocol.paths import ATTRIBUTE, Path
from autograder.values.generators import advance_generators
from autograder.values.handles import Handle
from autograder.values.limits import WireError
from autograder.values.nesting import overwrite
from autograder.values.printing import clip

MOST_LABEL_CHARACTERS = 60


class Remote(Handle):
    """A function or object on the other side. It can be called, and its public names read."""

    def __init__(self, endpoint: Endpoint, number: int, label: str, is_the_programs: bool) -> None:
        self._endpoint = endpoint
        self._number = number
        self._label = self.__name__ = label
        # It is a function, or an object of a class that the program itself defines.
        self._is_the_programs = is_the_programs

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._endpoint.call(self, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._endpoint.use("read", self, path=((ATTRIBUTE, name),))

    def __deepcopy__(self, memo: Any) -> Any:
        return self._endpoint.use("copy", self)


class Kept:
    """Wraps a value that is to cross as a handle, although it could cross as data."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Unpacked(NamedTuple):
    """The values in a `Use`."""

    # None if the request names a question.
    target: Any
    path: Path
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    # The functions and objects among the arguments.
    objects: list[Any]


class Endpoint:
    """Keeps the objects that the other side holds handles to, and makes requests of it."""

    def __init__(self) -> None:
        self.exported: dict[int, Any] = {}
        self._numbers_by_id: dict[int, int] = {}
        self._last_number = 0
        # One for each of the other side's objects, so that `is` means the same on both sides.
        self._remotes: dict[int, Any] = {}
        self._remote_numbers_by_id: dict[int, int] = {}
        # Those arguments of the latest call that the other side sent back, by position or name.
        self.arguments_after: dict[int | str, Any] = {}
        # The latest answer, in the wire format.
        self.answer_bytes = b""

    @property
    def holds_remotes(self) -> bool:
        """Whether any handle has come from the other side."""
        return bool(self._remotes)

    def send(self, request: Use) -> Any:
        """Have the other side do something, and give what that gave."""
        raise NotImplementedError

    def is_the_programs(self, value: Any) -> bool:
        """Whether a value is a function, or an object of a class of this side's program."""
        return False

    def stand_in_for(self, remote: Remote) -> Any:
        """Give what this side's code gets in place of one of the other side's objects."""
        return remote

    def call(self, function: Remote | str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Call a function on the other side, as if it were here. A string names a question."""
        arguments, objects = wire.pack((args, kwargs), keeps_numpy_scalars=True)
        try:
            answer = self.use("call", function, arguments=arguments, objects=objects)
        finally:
            advance_generators(args, kwargs)
        for key, value in self.arguments_after.items():
            overwrite(args[key] if isinstance(key, int) else kwargs[key], value)
        return answer

    def use(
        self,
        operation: Operation,
        target: Any,
        *,
        path: Path = (),
        arguments: bytes = b"",
        objects: list[Any] | None = None,
        **options: Any,
    ) -> Any:
        """Do something to a target on the other side.

        `wire.pack` makes the arguments and objects. `options` are further fields of `Use`.
        """
        request = Use(operation, arguments=arguments, **options)
        objects = objects or []
        if isinstance(target, str):
            request.question = target
        else:
            objects = [target, *objects]
        if objects:
            request.objects = self.encode(objects)
        if path:
            request.path = self.encode(path)
        return self.send(request)

    def answer_in(self, reply: Reply) -> Any:
        """Give the value in a reply, and keep the arguments that came back with it."""
        after = self.decode(reply.arguments_after) if reply.arguments_after else {}
        if not isinstance(after, dict):
            raise WireError("not a dict of arguments")
        self.arguments_after = after
        self.answer_bytes = reply.value
        return self.decode(reply.value)

    def addressed_in(self, request: Use) -> tuple[Any, Path, list[Any]]:
        """Give a request's target, its path, and the objects among its arguments."""
        objects = self.decode(request.objects) if request.objects else []
        target = None if request.question else objects.pop(0)
        path = self.decode(request.path) if request.path else ()
        return target, path, objects

    def unpack(self, request: Use) -> Unpacked:
        """Give the values in a request from the other side."""
        target, path, objects = self.addressed_in(request)
        args, kwargs = wire.unpack(request.arguments, objects) if request.arguments else ((), {})
        return Unpacked(target, path, args, kwargs, objects)

    def encode(
        self,
        value: Any,
        keeps_numpy_scalars: bool = False,
        stays: Callable[[Any], bool] | None = None,
    ) -> bytes:
        return wire.encode(
            value, self._export, keeps_numpy_scalars=keeps_numpy_scalars, stays=stays
        )

    def decode(self, data: bytes) -> Any:
        return wire.decode(data, self._resolve)

    def forget_handles(self) -> None:
        """Withdraw every handle that the other side holds."""
        self.exported.clear()
        self._numbers_by_id.clear()
        self._remotes.clear()
        self._remote_numbers_by_id.clear()

    def _export(self, value: Any) -> list[Any]:
        if isinstance(value, Kept):
            value = value.value
        if isinstance(value, Remote) and value._endpoint is self:
            return ["yours", value._number]
        if id(value) in self._remote_numbers_by_id:
            return ["yours", self._remote_numbers_by_id[id(value)]]
        if id(value) not in self._numbers_by_id:
            self._last_number += 1
            self._numbers_by_id[id(value)] = self._last_number
            self.exported[self._last_number] = value
        label = value._label if isinstance(value, Remote) else label_of(type(value).__name__)
        return ["mine", self._numbers_by_id[id(value)], label, self.is_the_programs(value)]

    def _resolve(self, handle: Any) -> Any:
        match handle:
            case ["yours", int(number)]:
                return self.exported[number]
            case ["mine", int(number), str(label), bool(is_the_programs)]:
                if number not in self._remotes:
                    label = clip(label, MOST_LABEL_CHARACTERS)
                    stand_in = self.stand_in_for(Remote(self, number, label, is_the_programs))
                    self._remotes[number] = stand_in
                    self._remote_numbers_by_id[id(stand_in)] = number
                return self._remotes[number]
        raise ValueError("not a handle")


def label_of(class_name: str) -> str:
    """Give the words by which the other side knows an object of a class."""
    return f"{class_name} object"
