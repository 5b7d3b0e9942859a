from otsolve.ranking.ercs.table import ErcTable
from tests.ranking.brute_force import random_ercs


def entails(one, other):
    return all("LeW".index(a) <= "LeW".index(b) for a, b in zip(one, other, strict=True))


def test_the_strongest_rows_are_those_that_no_other_entails():
    for seed in range(300):
        data = random_ercs(seed)
        table = ErcTable.of(data.ercs, len(data.constraints))
        all_but_the_first = (1 << len(data)) - 1 & ~1
        given = {str(erc) for erc in data.ercs[1:] if erc.l}
        expected = [a for a in given if not any(entails(b, a) for b in given - {a})]
        found = [str(data.ercs[row]) for row in table.strongest(all_but_the_first)]
        assert sorted(found) == sorted(expected), seed
