"""Session -> Result, in code alone."""

from auditor.options import CheckOptions
from auditor.result import Result, Roles
from auditor.session import Session


def check_session(session: Session, options: CheckOptions, *, with_view: bool = False) -> Result:
    return Result(session=session.id, path=session.path, status="incomplete", meta=session.meta, roles=Roles())
