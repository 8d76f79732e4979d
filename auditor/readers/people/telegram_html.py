"""Telegram Desktop's HTML export of one chat. A message that follows its sender's last one does not name them again."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser

from auditor.readers.io import limits
from auditor.readers.io.json_values import printable
from auditor.readers.log_input import LogInput
from auditor.readers.people.conversation import write_conversation
from auditor.readers.people.saved_message import SavedMessage
from auditor.readers.saved_chat import SavedChat

_NESTING = ("div", "span", "table")
# Within a message, what these hold is no part of its words.
_APPARATUS = frozenset(("userpic_wrap", "details", "reactions", "reply_to", "bot_buttons_table", "signature"))
_LINE_BREAK = "\0"  # those of the markup itself are only its layout


def read(log: LogInput) -> Iterator[SavedChat]:
    page = _Page()
    page.feed(log.file.text().replace("<![", "<!-"))
    chat = SavedChat(meta={"chat": _plain(page.title)} if page.title else None)
    if len(page.posts) > limits.SESSION_EVENTS:
        raise log.file.error(limits.TOO_LONG)
    write_conversation(chat, _messages(page.posts, chat), log.options)
    if page.is_in_message:
        chat.damaged(page.posts[-1].line, "the file is cut off within a message")
    yield chat


@dataclass
class _Post:
    line: int
    id: str
    date: str | None = None
    is_forwarded: bool = False
    has_media: bool = False
    sender: list[str] = field(default_factory=list)
    author: list[str] = field(default_factory=list)  # of what is forwarded
    text: list[str] = field(default_factory=list)
    other: list[str] = field(default_factory=list)


def _messages(posts: list[_Post], chat: SavedChat) -> Iterator[SavedMessage]:
    sender = author = ""
    for post in posts:
        sender, author = _plain(post.sender).partition(" via @")[0] or sender, _plain(post.author) or author
        speaker, text = author if post.is_forwarded else sender, _plain(post.text)
        for unread in filter(None, (_plain(post.other), "" if speaker else text)):
            chat.pass_over(post.line, post.id, unread, speaker or None)
        if speaker:
            yield SavedMessage(speaker, text, line=post.line, ref=post.id, ts=post.date, has_media=post.has_media)


def _plain(pieces: list[str]) -> str:
    lines = "".join(pieces).split(_LINE_BREAK)
    return str(
        printable("\n".join(" ".join(filter(None, line.replace("\n", " ").split(" "))) for line in lines).strip())
    )


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.title: list[str] = []
        self.posts: list[_Post] = []
        self._open: list[frozenset[str]] = []  # for each open element, its classes and those around it

    @property
    def _classes(self) -> frozenset[str]:
        return self._open[-1] if self._open else frozenset()

    @property
    def is_in_message(self) -> bool:
        return bool(self.posts) and {"message", "default"} <= self._classes

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("br", "blockquote", "pre"):
            self.handle_data(_LINE_BREAK)
        if tag not in _NESTING:
            return
        named = dict(attrs)
        own = set((named.get("class") or "").split()[:8])
        starts_message = "message" in own
        self._open.append(frozenset(own) if starts_message or len(self._classes) > 50 else self._classes | own)
        if starts_message and "default" in own:
            self.posts.append(_Post(self.getpos()[0], (named.get("id") or "").removeprefix("message")))
        elif self.is_in_message:
            post = self.posts[-1]
            post.is_forwarded |= {"forwarded", "body"} <= own
            post.has_media |= "media_wrap" in own
            if "date" in own and "forwarded" not in self._classes:
                post.date = named.get("title")

    def handle_endtag(self, tag: str) -> None:
        if tag in _NESTING and self._open:
            self._open.pop()
        elif tag in ("blockquote", "pre"):
            self.handle_data(_LINE_BREAK)

    def handle_data(self, data: str) -> None:
        classes = self._classes
        if {"page_header", "text"} <= classes and not self.posts:
            self.title.append(data)
        if not self.is_in_message or classes & _APPARATUS or "media_wrap" in classes:
            return
        post = self.posts[-1]
        if "from_name" in classes:
            (post.author if "forwarded" in classes else post.sender).append(data)
        else:
            (post.text if "text" in classes else post.other).append(data)
