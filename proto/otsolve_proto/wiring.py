"""The lines that list the operations, derived from their messages and the library's source.

An operation is a pair of messages ``NameRequest`` and ``NameResponse``, and a function ``name``.
Lines are only ever added to the service, so an operation keeps the number that it was given.
"""

import re
from pathlib import Path

import click

from otsolve_proto.names import BATCH, RUN, snake_case

_IMPORT = re.compile(r"from (\S+) import \(?\s*(\w+)")


def fresh_wiring(checkout: Path) -> dict[Path, str]:
    """The text that the service, the clients' methods and the library's exports should have."""
    service = checkout / "proto/otsolve_proto/v1/service.proto"
    methods = checkout / "client/otsolve_client/methods.py"
    exports = checkout / "solver/otsolve/__init__.pyi"
    text = _service(service)
    rpcs = re.findall(r"^  rpc (\w+)", text, re.MULTILINE)
    names = [snake_case(rpc) for rpc in rpcs if rpc not in (RUN, BATCH)]
    return {service: text, methods: _methods(methods, names), exports: _exports(exports, names)}


def _service(service: Path) -> str:
    text = service.read_text("utf-8")
    for path in sorted(service.parent.glob("*.proto")):
        messages = path.read_text("utf-8")
        for comment, rpc in re.findall(r"((?://.*\n)*)message (\w+)Request \{", messages):
            if f"rpc {rpc}(" not in text:
                is_paged = re.search(rf"\nmessage {rpc}Response \{{[^}}]* items = ", messages)
                text = _with_operation(text, rpc, comment, "stream " if is_paged else "")
                if (line := f'import "otsolve_proto/v1/{path.name}";\n') not in text:
                    text = re.sub(r"(import .*\n)+", rf"\g<0>{line}", text)
    return text


def _with_operation(text: str, rpc: str, comment: str, stream: str) -> str:
    number = 1 + max(map(int, re.findall(r"Request \w+ = (\d+);", text)))
    field = f"{snake_case(rpc)} = {number};"
    additions = {
        "service Otsolve {": f"{comment}rpc {rpc}({rpc}Request) returns ({stream}{rpc}Response);",
        "  oneof request {": f"// See {rpc}.\n{rpc}Request {field}",
        "  oneof response {": f"// See {rpc}.\n{rpc}Response {field}",
    }
    for opening, lines in additions.items():
        margin = opening.removesuffix(opening.lstrip())
        end = text.index(f"\n{margin}}}", text.index(opening))
        added = "".join(f"\n{margin}  {line}" for line in lines.splitlines())
        text = text[:end] + added + text[end:]
    return text


def _methods(methods: Path, names: list[str]) -> str:
    head = re.sub(r"(?s)    \w+ = Method\(.*", "", methods.read_text("utf-8"))
    return head + "".join(f"    {name} = Method(lambda: otsolve.{name})\n" for name in names)


def _exports(exports: Path, operations: list[str]) -> str:
    """What is exported already, with every operation and every class of a result."""
    library = exports.parent
    sources = {
        "." + ".".join(path.relative_to(library).with_suffix("").parts): path.read_text("utf-8")
        for path in library.rglob("*.py")
    }
    listed = _IMPORT.findall(exports.read_text("utf-8"))
    pairs = {(module, name) for module, name in listed if not module.startswith(".model.results.")}
    for name in set(operations) - {name for _, name in pairs}:
        homes = [module for module, source in sources.items() if f"\ndef {name}(" in source]
        if len(homes) != 1:
            raise click.ClickException(
                f"{len(homes)} functions are called {name} (export the right one in {exports})"
            )
        pairs.add((homes[0], name))
    for module, source in sources.items():
        if module.startswith(".model.results."):
            pairs.update((module, name) for name in re.findall(r"\nclass ([A-Z]\w*)", source))
    ordered = sorted(pairs, key=lambda pair: (pair[0], pair[1].islower(), pair[1].lower()))
    return "".join(_export(module, name) for module, name in ordered)


def _export(module: str, name: str) -> str:
    """An import as the formatter would set it."""
    line = f"from {module} import {name} as {name}"
    return (
        f"{line}\n" if len(line) <= 100 else f"from {module} import (\n    {name} as {name},\n)\n"
    )
