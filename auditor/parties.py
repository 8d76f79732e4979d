"""The parties to audit in a session."""

from auditor.session import Session


def audited_views(session: Session, agent: str | None) -> list[Session]:
    return [session]
