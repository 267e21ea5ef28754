"""Growing and walking binary trees. The children of a node are neighbours, and come after it."""

from __future__ import annotations

import numpy as np

from prpy.classifiers.tree_nodes import FISHER, GAIN_RATIO, GINI, MISCLASSIFICATION, PURITY
from prpy.core.arrays import Array, Floats, Ints
from prpy.core.compiled import compiled

# Rounding must not decide between equally good splits: the first one wins.
_TIE = 1e-9
_FEW = 40


@compiled()
def grow(
    columns: Floats, ranks: Array, labels: Ints, weights: Floats, classes: int,
    criterion: int, least_gain: float, least_chi_square: float, deepest: int, tried: int, seed: int,
) -> tuple[Ints, Floats, Ints, Floats]:  # fmt: skip
    """Each node's feature (-1 for a leaf), threshold, first child and weight per class."""
    np.random.seed(seed)  # numba's stream of this thread, not NumPy's
    rows, size = np.empty(len(weights), np.int64), 0
    for i in range(len(weights)):
        rows[size] = i
        size += weights[i] > 0
    feature, child = np.empty(2 * size, np.int64), np.empty(2 * size, np.int64)
    threshold, counts = np.zeros(2 * size), np.zeros((2 * size, classes))
    start, end, depth = np.zeros(2 * size, np.int64), np.zeros(2 * size, np.int64), np.zeros(2 * size, np.int64)
    candidates, keys, sums = np.arange(len(columns)), np.empty((3, max(size, 256)), np.int64), np.empty((4, classes))
    for i in rows[:size]:
        counts[0, labels[i]] += weights[i]
    end[0], node, nodes = size, -1, 1
    while node + 1 < nodes:
        node += 1
        feature[node], child[node] = -1, node
        members, present = rows[start[node] : end[node]], 0
        for c in range(classes):
            present += counts[node, c] > 0
        if present < 2 or depth[node] == deepest:
            continue
        best, chosen, cut, usable = 0.0, -1, 0.0, 0
        for j in range(len(columns) if criterion in (PURITY, FISHER) else 0):
            if criterion == PURITY:
                merit, at = _purest_cut(columns[j], members, labels, sums)
            else:
                merit, at = _fisher_cut(columns[j], members, labels, counts[node], sums)
            if merit > best:
                best, chosen, cut = merit, j, at
        # Where those two find no cut, information takes over.
        for j in range(len(columns) if chosen < 0 else 0):
            if tried < len(columns):
                other = j + int(np.random.random() * (len(columns) - j))
                candidates[j], candidates[other] = candidates[other], candidates[j]
            order = _sorted(ranks[candidates[j]], members, keys)
            gain, merit, below = _best_cut(order, labels, weights, counts[node], criterion, sums)
            if below < 0:
                continue
            if (gain > least_gain or node == 0) and (chosen < 0 or merit > best + _TIE):
                best, chosen = merit, candidates[j]
                cut = _between(columns[chosen, _row(order[below])], columns[chosen, _row(order[below + 1])])
            usable += 1
            if usable == tried:
                break
        if chosen < 0:
            continue
        middle = _divide(columns[chosen], cut, members, labels, weights, counts[nodes : nodes + 2])
        if least_chi_square > 0 and _chi_square(counts[nodes], counts[nodes + 1]) <= least_chi_square + _TIE:
            continue
        feature[node], threshold[node], child[node] = chosen, cut, nodes
        start[nodes], end[nodes + 1] = start[node], end[node]
        end[nodes] = start[nodes + 1] = start[node] + middle
        depth[nodes] = depth[nodes + 1] = depth[node] + 1
        nodes += 2
    return feature[:nodes], threshold[:nodes], child[:nodes], counts[:nodes]


@compiled()
def _between(low: float, high: float) -> float:
    middle = low / 2 + high / 2
    return middle if middle < high else low


@compiled()
def _divide(x: Floats, cut: float, members: Ints, labels: Ints, weights: Floats, counts: Floats) -> int:
    """Move the members up to the cut to the front, count both sides, and return the size of the first."""
    for c in range(counts.shape[1]):
        counts[0, c] = counts[1, c] = 0
    middle = 0
    for place in range(len(members)):
        i = members[place]
        side = int(x[i] > cut)
        counts[side, labels[i]] += weights[i]
        members[place], members[middle] = members[middle], i
        middle += 1 - side
    return middle


@compiled()
def _chi_square(left: Floats, right: Floats) -> float:
    left_size, right_size, total = left.sum(), right.sum(), 0.0
    for c in range(len(left)):
        if left[c] + right[c] > 0:
            total += (left[c] * right_size - right[c] * left_size) ** 2 / (left[c] + right[c])
    return float(total / (left_size * right_size))


@compiled()
def _purest_cut(x: Floats, members: Ints, labels: Ints, sums: Floats) -> tuple[float, float]:
    """The cut just outside the range of a class that has the largest product of the sizes of its sides."""
    lowest, highest = sums[0], sums[1]
    for c in range(len(lowest)):
        lowest[c], highest[c] = np.inf, -np.inf
    for i in members:
        lowest[labels[i]], highest[labels[i]] = min(lowest[labels[i]], x[i]), max(highest[labels[i]], x[i])
    best, cut = 0.0, 0.0
    for c in range(len(lowest)):
        low, high, under, over, below, above = lowest[c], highest[c], 0, 0, -np.inf, np.inf
        if low > high:
            continue
        for i in members:
            if x[i] < low:
                under, below = under + 1, max(below, x[i])
            if x[i] > high:
                over, above = over + 1, min(above, x[i])
        if under * (len(members) - under) > best:
            best, cut = under * (len(members) - under), _between(below, low)
        if over * (len(members) - over) > best:
            best, cut = over * (len(members) - over), _between(high, above)
    return best, cut


@compiled()
def _fisher_cut(x: Floats, members: Ints, labels: Ints, sizes: Floats, sums: Floats) -> tuple[float, float]:
    """The Fisher ratio of the two classes that differ most, and the point midway between their means."""
    means, variances, low, high = sums[0], sums[1], np.inf, -np.inf
    for c in range(len(sizes)):
        means[c] = variances[c] = 0
    for i in members:
        means[labels[i]] += x[i] / sizes[labels[i]]
        low, high = min(low, x[i]), max(high, x[i])
    for i in members:
        variances[labels[i]] += (x[i] - means[labels[i]]) ** 2 / max(1.0, sizes[labels[i]] - 1)
    best, cut = 0.0, 0.0
    for a in range(len(sizes)):
        for b in range(a):
            ratio, middle = (means[a] - means[b]) ** 2 / (variances[a] + variances[b]), (means[a] + means[b]) / 2
            if sizes[a] > 0 and sizes[b] > 0 and ratio > best and low <= middle < high:
                best, cut = ratio, middle
    return best, cut


@compiled()
def _row(key: int) -> int:
    return key & 0xFFFFFFFF


@compiled()
def _sorted(ranks: Array, members: Ints, keys: Ints) -> Ints:
    """Rising keys, each a member's rank in its high half and its row in the low half. Ranks allow a radix sort."""
    order: Ints
    spare: Ints
    size, order, spare, places = len(members), keys[0], keys[1], keys[2]
    for k in range(size):
        order[k] = np.int64(ranks[members[k]]) << 32 | members[k]
    if size <= _FEW:
        for k in range(size):
            place = 0
            for other in range(size):
                place += order[other] < order[k]
            spare[place] = order[k]
        return np.asarray(spare[:size])
    shift = 32
    while len(ranks) >> (shift - 32):
        for digit in range(256):
            places[digit] = 0
        for k in range(size):
            places[order[k] >> shift & 255] += 1
        total = 0
        for digit in range(256):
            places[digit], total = total, total + places[digit]
        for k in range(size):
            digit = order[k] >> shift & 255
            spare[places[digit]] = order[k]
            places[digit] += 1
        order, spare, shift = spare, order, shift + 8
    return np.asarray(order[:size])


@compiled()
def _term(weight: float, criterion: int) -> float:
    if criterion == GINI:
        return weight * weight
    return float(weight * np.log(weight) / np.log(2.0)) if weight > _TIE else 0.0


@compiled()
def _best_cut(
    order: Ints, labels: Ints, weights: Floats, counts: Floats, criterion: int, sums: Floats
) -> tuple[float, float, int]:
    """The gain and the merit of the best cut through sorted members, and the last member below it, or -1."""
    left, left_terms, right_terms = sums[0], sums[1], sums[2]
    size = left_size = left_sum = right_sum = largest = 0.0
    for c in range(len(counts)):
        left[c], left_terms[c], right_terms[c] = 0, 0, _term(counts[c], criterion)
        size, right_sum, largest = size + counts[c], right_sum + right_terms[c], max(largest, counts[c])
    before = right_sum / size if criterion == GINI else right_sum - _term(size, criterion)
    best, below, size_below, cuts, tied = -np.inf, -1, 0.0, 0, False
    for k in range(len(order) - 1):
        i = _row(order[k])
        c = labels[i]
        left[c] += weights[i]
        left_size += weights[i]
        was_tied, tied = tied, order[k] >> 32 == order[k + 1] >> 32
        cuts += not tied
        next_tied = k + 2 < len(order) and order[k + 1] >> 32 == order[k + 2] >> 32
        # No best cut lies inside a run of one class (Fayyad and Irani).
        if labels[_row(order[k + 1])] == c and not (was_tied or next_tied):
            continue
        left_term, right_term = _term(left[c], criterion), _term(counts[c] - left[c], criterion)
        left_sum, right_sum = left_sum + left_term - left_terms[c], right_sum + right_term - right_terms[c]
        left_terms[c], right_terms[c] = left_term, right_term
        if tied:
            continue
        if criterion == GINI:
            gain = left_sum / left_size + right_sum / (size - left_size) - before
        elif criterion == MISCLASSIFICATION:
            most_left = most_right = 0.0
            for c in range(len(counts)):
                most_left, most_right = max(most_left, left[c]), max(most_right, counts[c] - left[c])
            gain = most_left + most_right - largest
        else:
            gain = left_sum + right_sum - _term(left_size, criterion) - _term(size - left_size, criterion) - before
        if gain > best + _TIE:
            best, below, size_below = gain, k, left_size
    if criterion != GAIN_RATIO:
        return best, best, below
    best -= np.log(max(cuts, 1)) / np.log(2.0)
    split = _term(size, criterion) - _term(size_below, criterion) - _term(size - size_below, criterion)
    return best, best / split, below


@compiled()
def walk(X: Floats, roots: Ints, feature: Ints, threshold: Floats, child: Ints) -> Ints:
    """The leaf that each object (column) reaches in each tree (row)."""
    leaves = np.empty((len(roots), len(X)), np.int64)
    for tree in range(len(roots)):
        at = leaves[tree]
        # A few objects descend side by side, so that the processor need not wait for each one's next node.
        for first in range(0, len(X), 16):
            last, moving = min(first + 16, len(X)), True
            for i in range(first, last):
                at[i] = roots[tree]
            while moving:
                moving = False
                for i in range(first, last):
                    node = np.uint64(at[i])
                    inner = feature[node] >= 0
                    at[i] = child[node] + (inner & (X[i, np.uint64(max(feature[node], 0))] > threshold[node]))
                    moving |= inner
    return leaves
