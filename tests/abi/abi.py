"""Records the ABI that a folder of public headers describes, and writes C that holds others to it.

    abi.py record INCLUDE_FOLDER > RELEASE.abi
    abi.py assertions RELEASE.abi > assertions.c

The record is libabigail's, of a library that holds a pointer to each public function. That library
sees the public headers alone, so the insides of opaque handles stay out of it.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

PREFIX = "abi_"
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
FUNCTION = re.compile(r"^MG_API [^;(]*\b(mg_\w+)\(", re.MULTILINE)
ANONYMOUS_ENUM = re.compile(r"^enum \{(.*?)\};", re.MULTILINE | re.DOTALL)
MACRO = re.compile(r"^#define (MG_\w+) (?:0x|\d|UINT)", re.MULTILINE)


def source_of(include: Path) -> str:
    headers = sorted(include.glob("movegas/*.h"))
    text = COMMENT.sub("", "".join(path.read_text() for path in headers))
    constants = re.findall(r"(MG_\w+) =", "".join(ANONYMOUS_ENUM.findall(text)))
    constants += [name for name in MACRO.findall(text) if "VERSION" not in name]
    lines = [f"#include <movegas/{path.name}>" for path in headers]
    lines += [f"__typeof__({name}) *{PREFIX}{name};" for name in sorted(FUNCTION.findall(text))]
    values = ", ".join(f"{PREFIX}{name} = {name}" for name in sorted(constants))
    return "\n".join([*lines, f"enum constants {{ {values} }} {PREFIX}constants;"])


def record(include: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "api.c").write_text(source_of(include))
        build = ["cc", "-g", "-shared", "-fPIC", f"-I{include.resolve()}", "api.c", "-o", "api.so"]
        subprocess.run(build, cwd=folder, check=True)
        omitted = ["corpus-path", "comp-dir-path", "elf-needed", "show-locs", "architecture"]
        subprocess.run(["abidw", *(f"--no-{o}" for o in omitted), "api.so"], cwd=folder, check=True)


def assertions(path: Path) -> None:
    """Names each function, field and constant, since abidiff takes a new name for no change."""
    root = ElementTree.parse(path).getroot()
    print("#include <movegas/movegas.h>")
    facts = [f"sizeof &{symbol.attrib['name']}" for symbol in root.iter("elf-symbol")]
    facts.remove(f"sizeof &{PREFIX}constants")
    facts += [f"{e.attrib['name']} == {e.attrib['value']}" for e in root.iter("enumerator")]
    for struct in root.iter("class-decl"):
        for member in struct.iter("data-member"):
            field = f"offsetof({struct.attrib['name']}, {member[0].attrib['name']})"
            facts.append(f"{field} * 8 == {member.attrib['layout-offset-in-bits']}")
    for fact in facts:
        print(f'_Static_assert({fact.replace(PREFIX, "")}, "released");')


if __name__ == "__main__":
    {"record": record, "assertions": assertions}[sys.argv[1]](Path(sys.argv[2]))
