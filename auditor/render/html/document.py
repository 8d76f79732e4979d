"""The shell of a page: its templates, its inlined style and scripts, and the policy that allows nothing else."""

import base64
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from auditor.model.translation import current_language, say
from auditor.render import depth, wording
from auditor.render.html.highlights import SIGNS
from auditor.render.html.script_phrases import PHRASES
from auditor.render.safe import inert, one_line

if TYPE_CHECKING:
    import jinja2

_HERE = Path(__file__).parent


def _shown(value: object) -> object:
    """Every value that a template prints passes here, and is then escaped."""
    return inert(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(wording=wording, depth=depth, signs=SIGNS, say=say, language=current_language)
    environment.filters["one_line"] = one_line
    environment.filters["number"] = "{:,}".format
    environment.filters["percent"] = "{:.1%}".format
    return environment


def fragment(template: str, **values: Any) -> Markup:
    return Markup(_environment().get_template(template).render(values))


def document(template: str, *, styles: list[str], scripts: list[str], data: dict[str, Any], **values: Any) -> str:
    """`data` is for the scripts."""
    values["data"] = _script_json(data | {"phrases": {name: say(english) for name, english in PHRASES.items()}})
    style, script = _joined(styles), _joined(scripts)
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return str(fragment(template, style=style, script=script, policy=Markup(policy), **values)) + "\n"


def _script_json(value: object) -> Markup:
    """With no `<` in it, nothing in the data can end its element."""
    return Markup(json.dumps(value, separators=(",", ":")).replace("<", "\\u003c"))


def _joined(names: list[str]) -> Markup:
    return Markup("\n".join((_HERE / "static" / name).read_text("utf-8") for name in names))


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
