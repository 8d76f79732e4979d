"""The review page: one file that needs no network, for one session or for a batch."""

from auditor.render.html.overview import render_overview
from auditor.render.html.session import render_page

__all__ = ["render_overview", "render_page"]
