"""The operations, read from the service: the RPC ``FitMaxent`` is ``otsolve.fit_maxent``."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, make_dataclass
from functools import cached_property
from types import GenericAlias
from typing import Any, get_args, get_type_hints

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

import otsolve
from otsolve_proto.codec import converter
from otsolve_proto.converter import Converter
from otsolve_proto.v1 import service_pb2

SERVICE = service_pb2.DESCRIPTOR.services_by_name["Otsolve"]
RUN, BATCH = "Run", "Batch"
"""The two RPCs that carry calls of the others."""


@dataclass(frozen=True)
class Operation:
    """A library function and its RPC. ``name`` is also its field in ``Call`` and ``Answer``.

    >>> OPERATIONS["t_order"].method.name
    'TOrder'
    """

    name: str
    method: MethodDescriptor

    @cached_property
    def function(self) -> Callable[..., Any]:
        """What the RPC runs."""
        function: Callable[..., Any] = getattr(otsolve, self.name)
        return function

    @cached_property
    def request_class(self) -> type[Message]:
        """The message that holds the arguments."""
        return GetMessageClass(self.method.input_type)

    @cached_property
    def response_class(self) -> type[Message]:
        """The message that holds the result, or one page of a stream."""
        return GetMessageClass(self.method.output_type)

    @cached_property
    def result_type(self) -> Any:
        """What a response holds. For a stream it is a page: ``items`` and ``complete``."""
        returned = get_type_hints(self.function, include_extras=True)["return"]
        if not self.method.server_streaming:
            return returned
        items = GenericAlias(tuple, (*get_args(returned), ...))
        return make_dataclass("Page", [("items", items), ("complete", bool, field(default=False))])

    @cached_property
    def arguments(self) -> Converter:
        """Between a dict of arguments and a request."""
        return converter(self.function, self.method.input_type)

    @cached_property
    def result(self) -> Converter:
        """Between a ``result_type`` and a response."""
        return converter(self.result_type, self.method.output_type)


def _snake_case(name: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", name).lower()


OPERATIONS = {
    _snake_case(method.name): Operation(_snake_case(method.name), method)
    for method in SERVICE.methods
    if method.name not in (RUN, BATCH)
}
