"""What a user may say about files of ratings. None of it is usually needed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from selpref.items.columns import Columns, listed

Scale = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Which column is which, which trials count, and how the files were saved."""

    # Any of rating, sentence, item, condition, verb, role and noun. A rating may be a tool's field.
    columns: Mapping[str, str] = field(default_factory=dict)
    rater: str | None = None
    item_by: Columns = ()  # rows that agree in these are ratings of one item
    besides: Columns = ()  # columns with another use, which are never the ratings
    scale: Scale | str | None = None  # its ends, as (1, 7) or "1:7"
    skip: Columns = ()  # labels or sentences of trials to leave out
    keep: Columns = ()  # and of trials to count, though they would be left out
    encoding: str = "utf-8"  # this and the rest are as for `read_table`
    delimiter: str | None = None
    sheet: str | None = None
    header: Sequence[str] | None = None
    header_row: int | None = None

    @property
    def named(self) -> list[str]:
        """Every heading that the user gave."""
        names = [self.rater, self.item_by, self.besides]
        return [*self.columns.values(), *(name for some in names for name in listed(some))]
