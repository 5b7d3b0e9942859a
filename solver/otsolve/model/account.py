"""What a reader made of a file, which every answer for people repeats in one line."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Account:
    """How some data were read. It stays with the caller, and is no part of the data.

    Attributes:
        source: The file, as the user named it.
        winners: Where the observed winners came from, such as ``the column "frequency"``.
        passed_over: Each column or row that was not taken as data, with the reason.
        assumed: Whatever else was decided for the user, such as an encoding or turned signs.
    """

    source: str = ""
    winners: str = ""
    passed_over: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()

    def assuming(self, *clauses: str) -> "Account":
        """The same account, with more that was decided for the user."""
        return replace(self, assumed=(*self.assumed, *clauses))

    def line(self, contents: str) -> str:
        """The account of data that hold ``contents``.

        >>> Account("cv.txt", "the ☞ marks").line("2 inputs")
        'Read cv.txt: 2 inputs; winners from the ☞ marks.'
        """
        clauses = [contents]
        if self.winners:
            clauses.append(f"winners from {self.winners}")
        if self.passed_over:
            clauses.append(f"passed over {', '.join(self.passed_over)}")
        return f"Read {self.source or 'data'}: {'; '.join([*clauses, *self.assumed])}."


def counted(**numbers: int) -> str:
    """Things with their numbers, each named in the singular.

    >>> counted(input=1, candidate=1200)
    '1 input, 1,200 candidates'
    """
    return ", ".join(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in numbers.items())
