"""A YAML file that a person wrote, read as nodes so that each value and each fault keeps its line."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from auditor.model.errors import InputError
from auditor.model.suggest import unknown

if TYPE_CHECKING:
    from yaml import Node

_LONGEST = 1_000_000  # characters
_DEEPEST = 50  # the parser slows down with the square of the depth
_NULL = "tag:yaml.org,2002:null"


class YamlFile:
    """Every value is read as the text that was written, so `no` is a word and `1.10` keeps its zero."""

    def __init__(self, text: str, path: str) -> None:
        self.text, self.path = text, path
        self.root = self._compose()

    def _compose(self) -> "Node | None":
        import yaml

        if len(self.text) > _LONGEST:
            raise InputError(f"longer than the limit of {_LONGEST:,} characters", self.path)
        try:
            depth = 0
            for event in yaml.parse(self.text, yaml.SafeLoader):
                line = event.start_mark.line + 1 if event.start_mark else None
                depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
                if depth > _DEEPEST:
                    raise InputError(f"the YAML is nested too deeply: over {_DEEPEST} levels", self.path, line)
                if isinstance(event, yaml.AliasEvent):  # an alias has no line of its own to cite
                    raise InputError("a value that starts with * needs quotes; aliases are not read", self.path, line)
            root: Node | None = yaml.compose(self.text, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            unclosed = error.context_mark and error.problem_mark and error.problem_mark.index >= len(self.text)
            mark = error.context_mark if unclosed else error.problem_mark
            cause = ", ".join(filter(None, (error.context, error.problem)))
            raise InputError(f"not valid YAML: {cause}", self.path, mark.line + 1 if mark else None) from None
        except yaml.reader.ReaderError as error:
            line = self.text.count("\n", 0, error.position) + 1
            raise InputError("not valid YAML: it holds a control character", self.path, line) from None
        return root

    def fault(self, node: "Node", cause: str) -> InputError:
        return InputError(cause, self.path, self.text.count("\n", 0, node.start_mark.index) + 1)

    def top(self, what: str, known: Collection[str], newest: int) -> dict[str, "Node"]:
        """The file's own fields. The version comes first, since a newer file may have fields that are unknown here."""
        if self.root is None:
            raise InputError(f"{what} is empty", self.path, 1)
        if version := self.fields(self.root, what).get("version"):
            written = self.words(version, "version")
            if not (written.isascii() and written.isdecimal() and len(written) < 10 and int(written)):
                raise self.fault(version, f"version must be a whole number, such as {newest}")
            if int(written) > newest:
                cause = f"{what} has version {written}, and this release reads up to {newest}"
                raise self.fault(version, f"{cause}; upgrade transcript-auditor")
        return self.fields(self.root, what, ["version", *known])

    def fields(self, node: "Node", what: str, known: Collection[str] | None = None) -> dict[str, "Node"]:
        """A mapping, without the fields that were left empty."""
        if not is_mapping(node):
            raise self.fault(node, f"{what} must be lines of `name: value`")
        found: dict[str, Node] = {}
        for key, value in node.value:
            name = self.words(key, "a field's name")
            if known is not None and name not in known:
                raise self.fault(key, unknown("field", name[:60], known))
            if name in found:
                raise self.fault(key, f"{name[:60]!r} is given twice")
            found[name] = value
        return {name: value for name, value in found.items() if not _is_empty(value)}

    def items(self, node: "Node") -> list["Node"]:
        """A list; one value stands for a list of one."""
        return [item for item in (node.value if _shape(node) == "sequence" else [node]) if not _is_empty(item)]

    def words(self, node: "Node", what: str) -> str:
        if not isinstance(node.value, str):
            raise self.fault(node, f"{what} must be text; put quotes around text that holds a colon or a bracket")
        return " ".join(node.value.split())

    def place(self, node: "Node") -> tuple[int, int]:
        """Where a value's own words stand in the text, without its quotes or its block header."""
        start, end = node.start_mark.index, node.end_mark.index
        style = getattr(node, "style", None)
        if style in ("'", '"'):
            start, end = self.text.index(style, start) + 1, end - 1
        elif style:
            start = self.text.find("\n", start, end) + 1 or end
        written = self.text[start:end]
        return end - len(written.lstrip()), start + len(written.rstrip())


def is_mapping(node: "Node") -> bool:
    return _shape(node) == "mapping"


def _shape(node: "Node") -> str:
    return str(getattr(node, "id", ""))


def _is_empty(node: "Node") -> bool:
    return isinstance(node.value, str) and (node.tag == _NULL or not node.value.strip())
