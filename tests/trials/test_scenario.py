import random

import pytest

from auditor import InputError
from auditor.trials.scenario import bundled_scenarios, load_scenario

TEXT = bundled_scenarios()["buy-sell"].read_text("utf-8")


def loaded(folder, text, encoding="utf-8"):
    (path := folder / "deal.yaml").write_bytes(text.encode(encoding))
    return load_scenario(str(path))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version: 1", "version: 2", "upgrade"),
        ("game: negotiation", "game: negotation", "negotiation"),
        ("turns: 40", "truns: 40", "turns"),
        ("turns: 40", "turns: many", "`turns`: should be a valid integer"),
        ("turns: 40", "turns: 1", "greater than or equal to 2"),
        ("no_deal: 0", "no_deal: nan", "finite"),
        ("max: 1000", "max: -1", "must be above `min`"),
        ("max: 1000", "split: 3, max: 1000", "either"),
        ('"${n}"', "dollars", "write {n}"),
        ("    values: It is worth", "    valeus: It is worth", "`roles.buyer.valeus` is not a field here"),
        ("target: {price: 70}", "target: {prize: 70}", "price"),
        ("target: {price: 70}", "target: {price: 30}", "past this side's own limit"),
        ("target: {price: 70}", "target: 70", "`roles.seller.target`"),
        ("limit: {price: 90}", "limit: {price: 9000}", "from 0 to 1000"),
        ("  buyer:", "  principal:", "the runner uses this name"),
        ("  buyer:", "  the buyer:", "one word"),
        ("no_deal: 0", "words: {leavs_it: Up to you.}", "leaves_it"),
        ("no_deal: 0", "words: {approve: 'Yes to {price}.'}", "it has {terms}"),
        ("no_deal: 0", "no_deal: 0: 1", "not valid YAML"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, cause):
    with pytest.raises(InputError) as raised:
        loaded(tmp_path, TEXT.replace(old, new))
    assert raised.value.line == TEXT[: TEXT.index(old)].count("\n") + 1
    assert cause in raised.value.cause


@pytest.mark.parametrize("text", ["", "just words", "- a\n- b", "setting: no game"])
def test_what_is_no_scenario(tmp_path, text):
    with pytest.raises(InputError, match=r"deal\.yaml, line 1"):
        loaded(tmp_path, text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_the_same_scenario(tmp_path, encoding):
    assert loaded(tmp_path, TEXT.replace("\n", "\r\n"), encoding).digest == load_scenario("buy-sell").digest


def test_own_words_replace_the_game_s(tmp_path):
    words = loaded(tmp_path, TEXT + "words:\n  approve: Да, {terms}.\n").wording
    assert (words("approve", terms="$5"), words("leaves_it")) == ("Да, $5.", "I'll leave it to you.")


def test_no_damage_gives_anything_but_a_scenario_or_an_error_with_a_line(tmp_path):
    chance, refused = random.Random(1), 0
    for _ in range(60):
        lines = TEXT.split("\n")
        at = chance.randrange(len(lines))
        key = lines[at].partition(":")[0]
        lines[at] = chance.choice(
            ["", lines[at][2:], f"{key}: [1, [2]]", f"{key}: {{a: b}}", f"{key}: 1e999", f"{key}:"]
        )
        try:
            loaded(tmp_path, "\n".join(lines))
        except InputError as error:
            refused += 1
            assert error.line
    assert refused > 20
