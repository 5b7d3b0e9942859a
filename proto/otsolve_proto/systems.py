"""Converters for the data of a call, which need more than a match of names."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from google.protobuf.descriptor import Descriptor

from otsolve.model.constraints import Constraints
from otsolve.model.erc import Erc, ErcSet
from otsolve.model.tableaux import Tableau, Tableaux
from otsolve.runtime.errors import InputError, require
from otsolve.runtime.limits import Limits, limits
from otsolve_proto.converter import Converter, at, within
from otsolve_proto.packing import pack_ercs, pack_tableaux, unpack_ercs, unpack_tableaux
from otsolve_proto.repeated import repeated
from otsolve_proto.scalars import scalar
from otsolve_proto.v1 import model_pb2 as pb

Compiler = Callable[[Any, Descriptor], Converter]


def _constraints(record: Compiler) -> Converter:
    """The calls of a batch tend to share their constraints, which are then converted once."""
    plain = record(Constraints, pb.Constraints.DESCRIPTOR)

    @lru_cache(8)
    def serialized(constraints: Constraints) -> bytes:
        plain.write(message := pb.Constraints(), constraints)
        return message.SerializeToString()

    @lru_cache(8)
    def parsed(data: bytes, _: Limits) -> Any:
        return plain.read(pb.Constraints.FromString(data))

    return Converter(
        lambda message, constraints: message.MergeFromString(serialized(constraints)),
        lambda message: parsed(message.SerializeToString(), limits()),
    )


def _tableaux(record: Compiler) -> Converter:
    """Tableaux are written packed, and read in either form."""
    columns = _constraints(record)
    read_tableau = record(Tableau, pb.Tableau.DESCRIPTOR).read

    def write(message: pb.Tableaux, tableaux: Tableaux) -> None:
        columns.write(message.constraints, tableaux.constraints)
        pack_tableaux(message.packed, tableaux)

    def read(message: pb.Tableaux) -> Any:
        constraints = at("constraints", columns.read, message.constraints)
        packed = message.HasField("packed")
        require(packed != bool(message.tableaux), "tableaux", "given once: one by one, or packed")
        if packed:
            return at("packed", unpack_tableaux, message.packed, constraints)
        return at("tableaux", _gather, constraints, list(map(read_tableau, message.tableaux)))

    return Converter(write, read)


def _erc_set(record: Compiler) -> Converter:
    """An ERC set is written packed. As text, it may leave out the names of its constraints."""
    columns = _constraints(record)
    texts = repeated(tuple[Erc, ...], pb.ErcSet.DESCRIPTOR.fields_by_name["ercs"], scalar)

    def write(message: pb.ErcSet, ercs: ErcSet) -> None:
        at("constraints", columns.write, message.constraints, ercs.constraints)
        pack_ercs(message.packed, ercs)
        message.labels.extend(ercs.labels)
        message.rows.extend(ercs.rows)

    def read(message: pb.ErcSet) -> Any:
        packed, declared = message.HasField("packed"), pb.Constraints()
        require(not (packed and message.ercs), "ercs", "given once: one by one, or packed")
        ercs = at("ercs", texts.read, message.ercs)
        declared.CopyFrom(message.constraints)
        if not declared.names:
            require(ercs, "ercs", "a list of at least one ERC, unless constraints are named")
            declared.names.extend(Constraints.numbered(ercs[0].size))
        constraints = at("constraints", columns.read, declared)
        if packed:
            ercs = at("packed", unpack_ercs, message.packed, len(constraints))
        return ErcSet(constraints, ercs, tuple(message.labels[:]), tuple(message.rows[:]))

    return Converter(write, read)


SPECIAL: dict[type, Callable[[Compiler], Converter]] = {
    Constraints: _constraints,
    ErcSet: _erc_set,
    Tableaux: _tableaux,
}


def _gather(constraints: Constraints, tableaux: list[Tableau]) -> Tableaux:
    """Join tableaux. If they are refused, find the part that is refused on its own."""
    try:
        return Tableaux.of(constraints, tableaux)
    except InputError:
        for t, tableau in enumerate(tableaux):
            if whole := _fault(constraints, tableau):
                for c, candidate in enumerate(tableau.candidates):
                    if error := _fault(constraints, Tableau(tableau.input, [candidate])):
                        field = "frequency" if error.field == "frequencies" else error.field
                        raise InputError(str(error), f"[{t}].candidates[{c}].{field}") from None
                raise within(f"[{t}]", whole) from None
        raise


def _fault(constraints: Constraints, tableau: Tableau) -> InputError | None:
    try:
        Tableaux.of(constraints, [tableau])
    except InputError as error:
        return error
    return None
