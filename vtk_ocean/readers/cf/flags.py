"""What a flag's values mean (CF 3.5)."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from vtk_ocean.readers.dataset import Variable
from vtk_ocean.support.arrays import Bools, Floats

BAD = re.compile(r"(?<!not_)(?<!no_)(bad|fail|not_deployed|invalid|rejected)", re.IGNORECASE)


def ancillaries(variable: Variable) -> list[str]:
    return variable.text("ancillary_variables").replace(",", " ").split()


def quality_flags(variable: Variable) -> list[Variable]:
    """Those of its ancillary variables that can call each of its values bad."""
    listed = filter(None, map(variable.dataset.variables.get, ancillaries(variable)))
    return [
        flag for flag in listed if flag.sizes == variable.sizes and BAD.search(flag.text("flag_meanings"))
    ]


def meanings(flag: Variable, values: Floats, usual: Mapping[float, str]) -> Iterator[tuple[str, Bools]]:
    """Each thing that a flag can say, and where its values say it. `usual` is for one with no table."""
    if masks := named_values(flag, "flag_masks"):
        bits, wanted = np.nan_to_num(values).astype(np.int64), _numbers(flag, "flag_values")
        pairs = zip(masks.items(), wanted if len(wanted) == len(masks) else masks, strict=True)
        yield from ((meaning, bits & int(mask) == value) for (mask, meaning), value in pairs)
    else:
        yield from ((meaning, values == value) for value, meaning in (named_values(flag) or usual).items())


def named_values(flag: Variable, attribute: str = "flag_values") -> dict[float, str]:
    """What each of a flag's values means; nothing if the file does not say."""
    meanings = flag.attrs.get("flag_meanings", "")
    words = meanings.replace(",", " ").split() if isinstance(meanings, str) else list(map(str, meanings))
    values = _numbers(flag, attribute).tolist()
    return dict(zip(values, words, strict=True)) if len(values) == len(words) else {}


def _numbers(flag: Variable, attribute: str) -> Floats:
    return np.array(
        re.findall(r"-?\d+(?:\.\d*)?", " ".join(map(str, np.ravel(flag.attrs.get(attribute, ()))))), float
    )
