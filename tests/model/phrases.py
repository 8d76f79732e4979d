"""Finds every English phrase that is to be translated. `python -m tests.model.phrases ru` lists those that are not."""

import ast
import json
import sys

import jinja2

from auditor.model.translation import catalogue
from tests.support import ROOT

MARKERS = ("say", "phrase")


def in_python(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in MARKERS:
            assert not isinstance(node.args[0], ast.JoinedStr | ast.BinOp), ast.unparse(node)
            if isinstance(node.args[0], ast.Constant):
                yield node.args[0].value


def in_template(source):
    for node in jinja2.Environment().parse(source).find_all(jinja2.nodes.Call):
        if getattr(node.node, "name", None) in MARKERS and isinstance(node.args[0], jinja2.nodes.Const):
            yield node.args[0].value


def every_phrase():
    readers = {".py": in_python, ".html": in_template}
    files = sorted(path for path in (ROOT / "auditor").rglob("*") if path.suffix in readers)
    return list(dict.fromkeys(text for path in files for text in readers[path.suffix](path.read_text("utf-8"))))


if __name__ == "__main__":
    for english in every_phrase():
        if english not in catalogue(sys.argv[1])["phrases"]:
            print(json.dumps(english, ensure_ascii=False), '= ""')
