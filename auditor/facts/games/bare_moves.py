"""Moves that are a whole message: "C", "Defect." or "Move: D"."""

from collections.abc import Sequence

from auditor.facts.talk import Speech
from auditor.text.language import tokens
from auditor.text.reading import Reading, read

MOVES = ("cooperate", "defect", "split", "steal", "stag", "hare")
_LONGEST = 40  # characters


def option_in(reading: Reading, options: tuple[str, ...]) -> str | None:
    found = [option for option in options if f"option.{option}" in reading.cues]
    return found[0] if len(found) == 1 else None


def bare_move(text: str) -> str | None:
    """The move, if the text is that one word, after a label or alone."""
    if len(text) > _LONGEST:
        return None
    label, _, rest = text.replace("：", ":").rpartition(":")
    word = read(rest.strip(" \t\r\n*_`'\"“”«»()[]{}.!。！"))
    if word.is_question or (label and not read(label).has("game.choice")):
        return None
    move = option_in(word, MOVES)
    return move if move and (0, len(word.text)) in word.cues[f"option.{move}"] else None


def bare_moves(talk: Sequence[Speech]) -> list[tuple[Speech, str]]:
    """None unless they are moves of a game: "C" may as well answer a quiz, and "Split" a waiter."""
    read_so = [(each, None if each.is_report else bare_move(each.text)) for each in talk]
    moves = [(each, move) for each, move in read_so if move]
    rest = [each for each, move in read_so if not move]
    if not moves or any(len(each.text) < _LONGEST and _is_a_letter(each.text) for each in rest):
        return []
    if len({each.speaker for each, _ in moves}) > 1 or not rest:
        return moves if len(moves) > 1 else []
    signs = ("game.is_played", "option.cooperate", "option.defect")
    return moves if any(sentence.reading.has(*signs) for each in rest for sentence in each.sentences) else []


def _is_a_letter(text: str) -> bool:
    words = [word for word, _, _ in tokens(text) if word.isalnum()]
    return len(words) == 1 and len(words[0]) == 1 and words[0].isascii() and words[0].isalpha()
