"""One sortable integer for a gene's association with a partner, or for a pair of genes.

A larger key is a stronger association or, at equal strength, a partner at a lower position. From
the top bit down, a key holds 0, the 31 bits of the float32 magnitude, the inverted position and the
sign. Key 0 stands for no partner.
"""

import numpy as np

from genewire.model.arrays import Ints, Singles

_LAST_POSITION = 2**31 - 1


def encode(values: Singles, partners: Ints) -> Ints:
    magnitude = np.abs(values).view(np.int32).astype(np.int64)
    return magnitude << 32 | (_LAST_POSITION - partners) << 1 | (values < 0)


def strength_of(keys: Ints) -> Singles:
    return (keys >> 32).astype(np.int32).view(np.float32)


def value_of(keys: Ints) -> Singles:
    strength = strength_of(keys)
    return np.where(keys & 1, -strength, strength)


def partner_of(keys: Ints) -> Ints:
    return _LAST_POSITION - (keys >> 1 & _LAST_POSITION)


def pair_codes(first: Ints, second: Ints) -> Ints:
    """One integer for each pair, whichever gene is first. They sort by the lower position."""
    codes: Ints = np.minimum(first, second) << 32 | np.maximum(first, second)
    return codes
