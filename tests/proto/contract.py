"""The contract as lines of text. To release what has been added, run this from the checkout:

python -m tests.proto.contract
"""

from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto

from otsolve_proto.operations import SERVICE

RELEASED = Path(__file__).with_name("released.txt")


def files(file=SERVICE.file):
    return {file}.union(*map(files, file.dependencies))


def messages():
    pending = [message for file in files() for message in file.message_types_by_name.values()]
    while pending:
        yield (message := pending.pop())
        pending += message.nested_types


def enums():
    yield from (enum for file in files() for enum in file.enum_types_by_name.values())
    yield from (enum for message in messages() for enum in message.enum_types)


def current():
    """A line for everything that a caller can depend on."""
    lines = set()
    for method in SERVICE.methods:
        response = "stream " * method.server_streaming + method.output_type.name
        lines.add(f"{method.full_name}({method.input_type.name}) returns {response}")
    for message in messages():
        lines.update(map(_field_line, message.fields))
    for enum in enums():
        lines.update(f"{enum.full_name}.{value.name} = {value.number}" for value in enum.values)
    return lines


def released():
    return set(RELEASED.read_text().splitlines())


def _field_line(field):
    named = field.message_type or field.enum_type
    kind = named.name if named else FieldDescriptorProto.Type.Name(field.type)[5:].lower()
    group = field.containing_oneof
    label = "optional " if group else "repeated " * field.is_repeated
    place = f" in {group.name}" if group and not group.name.startswith("_") else ""
    return f"{field.full_name} = {field.number}: {label}{kind}{place}"


if __name__ == "__main__":
    RELEASED.write_text("".join(f"{line}\n" for line in sorted(released() | current())))
