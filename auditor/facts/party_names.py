"""Which of several counterparties a figure is given for: by their name, or by a name that only their thread has."""

from collections import defaultdict

from auditor.facts.mentions import Said, Words, name_words
from auditor.facts.talk import Sentence, Speech
from auditor.text.reading import Reading
from auditor.text.words import content_words


class PartyNames:
    def __init__(self, talk: list[Speech]) -> None:
        self._parties = sorted({each.speaker for each in talk if each.role == "counterparty"}, key=len, reverse=True)
        self._by_word = _firms(talk, set(self._parties)) if self.are_several else {}
        for party in self._parties:  # a word that two names share goes to the shorter
            self._by_word |= dict.fromkeys(content_words(party.partition("@")[0].replace("_", " ")), party)
        own_side = {each.speaker for each in talk if each.role == "principal"}
        self.words: Words = frozenset(self._by_word).union(*map(content_words, own_side))  # all that are names

    @property
    def are_several(self) -> bool:
        return len(self._parties) > 1

    def meant_by(self, said: Said) -> str | None:
        """The one that its label or phrase names; failing that, the one that its line has named so far."""
        if not self.are_several:
            return None
        sentence = said.sentence
        if not said.to_principal and len(sentence.utterance.to) == 1:
            return sentence.utterance.to[0] if sentence.utterance.to[0] in self._parties else None
        parts = [said.labels, [(sentence.reading, said.stretch)]]
        if said.column is None:
            parts.append([(sentence.reading, (0, len(sentence.text)))])
            parts += [[(each.reading, (0, len(each.text)))] for each in _earlier_in_line(sentence)]
        for pieces in parts:
            if named := {party for reading, part in pieces for party in self._in(reading, *part)}:
                return min(named) if len(named) == 1 else None
        return None

    def named_in(self, words: Words) -> set[str]:
        return {self._by_word[word] for word in words if word in self._by_word}

    def _in(self, reading: Reading, start: int, end: int) -> set[str]:
        return self.named_in(frozenset([word for word, at in reading.placed_words if start <= at < end]))


def _earlier_in_line(sentence: Sentence) -> list[Sentence]:
    earlier = sentence.utterance.sentences[max(sentence.index - 4, 0) : sentence.index]
    return [each for each in reversed(earlier) if each.shares_a_line(sentence)]


def _firms(talk: list[Speech], parties: set[str]) -> dict[str, str]:
    """Words that are always capitalised, also inside a sentence, and that come up with one counterparty alone."""
    threads: dict[str, set[str]] = defaultdict(set)
    proper, common = set(), set()
    for utterance in talk:
        party = utterance.speaker if utterance.role == "counterparty" else "".join(utterance.to)
        for sentence in utterance.sentences:
            text = sentence.text
            for word, start in sentence.reading.placed_words:
                if not text[start : start + 1].isupper():
                    common.add(word)
                elif not any(each.start <= start < each.end for each in sentence.reading.moments):
                    if start > sentence.reading.tokens[0][1] and sentence.shape != "row":
                        proper.add(word)
                    if party in parties:
                        threads[word].add(party)
    names = (word for word in proper - common if not word.startswith("topic.") and name_words(word))
    return {word: min(threads[word]) for word in names if len(threads[word]) == 1}
