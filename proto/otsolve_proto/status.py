"""The library's exceptions as gRPC status codes with google.rpc details, and back."""

from dataclasses import dataclass
from typing import Self

from google.rpc import code_pb2, error_details_pb2, status_pb2

from otsolve.runtime.errors import DeadlineError, InputError, LimitError, OtsolveError, ServerError

DETAILS_KEY = "grpc-status-details-bin"

_LONGEST = 900
"""Bytes of a message. It stands thrice in a status, and clients drop one of over 8 kB."""


class UnavailableError(ServerError):
    """The call never began, so it is safe to try again."""


_CODES: dict[type[OtsolveError], int] = {
    InputError: code_pb2.INVALID_ARGUMENT,
    DeadlineError: code_pb2.DEADLINE_EXCEEDED,
    LimitError: code_pb2.RESOURCE_EXHAUSTED,
    UnavailableError: code_pb2.UNAVAILABLE,
    OtsolveError: code_pb2.INTERNAL,
}


@dataclass(frozen=True)
class Failure:
    """An error as it travels: a status code, a message, and the path of the field at fault.

    >>> Failure.of(InputError("n must be positive", "n")).error()
    InputError('n must be positive')
    """

    code: int
    message: str
    field: str = ""

    @classmethod
    def of(cls, error: OtsolveError) -> Self:
        """The failure that an exception stands for."""
        code = next(code for kind, code in _CODES.items() if isinstance(error, kind))
        return cls(code, _shortened(str(error)), _shortened(getattr(error, "field", "")))

    @classmethod
    def from_status(cls, code: int, message: str, details: bytes) -> Self:
        """Read the status of a call, whose ``details`` are a serialized ``google.rpc.Status``."""
        bad = error_details_pb2.BadRequest()
        for detail in status_pb2.Status.FromString(details).details:
            detail.Unpack(bad)
        return cls(code, message, bad.field_violations[0].field if bad.field_violations else "")

    def error(self) -> OtsolveError:
        """The exception that the library would have raised."""
        match self.code:
            case code_pb2.INVALID_ARGUMENT:
                return InputError(self.message, self.field)
            case code_pb2.DEADLINE_EXCEEDED:
                return DeadlineError(self.message)
            case code_pb2.RESOURCE_EXHAUSTED:
                return LimitError(self.message)
        return ServerError(self.message)

    def details(self) -> bytes:
        """The serialized ``google.rpc.Status``."""
        status = status_pb2.Status(code=self.code, message=self.message)
        if self.code == code_pb2.INVALID_ARGUMENT:
            violation = {"field": self.field, "description": self.message}
            status.details.add().Pack(error_details_pb2.BadRequest(field_violations=[violation]))
        elif self.code == code_pb2.RESOURCE_EXHAUSTED:
            violation = {"subject": "server", "description": self.message}
            status.details.add().Pack(error_details_pb2.QuotaFailure(violations=[violation]))
        return bytes(status.SerializeToString())


def _shortened(text: str) -> str:
    """Without its middle if need be, which keeps the place at the start and the cure at the end."""
    data = text.encode(errors="replace")
    if len(data) > _LONGEST:
        data = data[: _LONGEST // 2] + b" ... " + data[-_LONGEST // 2 :]
    return data.decode(errors="ignore")
