"""The definitions, written for plainness rather than speed."""

from itertools import combinations

import numpy as np
from scipy.stats import rankdata


def pearson(x, y):
    return np.corrcoef(x, y)[0, 1]


def spearman(x, y):
    return pearson(rankdata(x), rankdata(y))


def bicor(x, y, max_p_outliers=1):
    def weighted(values):
        deviations = values - np.median(values)
        if (spread := np.median(np.abs(deviations))) == 0:
            return values - values.mean()
        u = deviations / (9 * spread)
        low, high = np.quantile(u, [max_p_outliers, 1 - max_p_outliers])
        u /= np.where(u < 0, max(1, -2 * low), max(1, 2 * high))
        return deviations * (1 - u**2) ** 2 * (np.abs(u) < 1)

    a, b = weighted(x), weighted(y)
    return a @ b / np.sqrt((a @ a) * (b @ b))


def binned_information(x, y, bins=None):
    bins = min(bins, len(x)) if bins else int(np.sqrt(len(x)))
    width, spare = divmod(len(x), bins)

    def binned(values):
        cuts = [np.sort(values)[k * width + (k <= spare) - 1] for k in range(1, bins)]
        return np.searchsorted(cuts, values)

    def entropy(codes):
        shares = np.unique(codes, return_counts=True)[1] / len(codes)
        return -shares @ np.log(shares)

    a, b = binned(x), binned(y)
    return entropy(a) + entropy(b) - entropy(a * bins + b)


def dcor(x, y):
    def centred(values):
        distances = np.abs(values[:, None] - values)
        return distances - distances.mean(0) - distances.mean(1)[:, None] + distances.mean()

    a, b = centred(x), centred(y)
    return np.sqrt(max(0, np.sum(a * b)) / np.sqrt(np.sum(a * a) * np.sum(b * b)))


def pairwise(measure, values):
    """The measure on each pair's shared samples, with a zero diagonal."""
    matrix = np.zeros((len(values), len(values)))
    for i, j in combinations(range(len(values)), 2):
        shared = ~np.isnan(values[i] + values[j])
        x, y = values[i, shared], values[j, shared]
        if len(x) >= 3 and np.ptp(x) > 0 and np.ptp(y) > 0:
            matrix[i, j] = matrix[j, i] = measure(x, y)
    return matrix


def overlap(network):
    degree = np.abs(network).sum(axis=1)
    result = np.abs(network + network @ network)
    result /= np.minimum.outer(degree, degree) + 1 - np.abs(network)
    np.fill_diagonal(result, 0)
    return result


def conformity(network):
    degree = network.sum(axis=1)
    values = degree / np.sqrt(degree.sum())
    for _ in range(3000):
        eigenvalues, eigenvectors = np.linalg.eigh(network + np.diag(values**2))
        previous, values = values, np.sqrt(eigenvalues[-1]) * np.abs(eigenvectors[:, -1])
        if np.abs(values - previous).max() < 1e-13:
            break
    return values


def concepts(matrix):
    """Equation 21 of Dong and Horvath, for a matrix with a zero or a positive diagonal."""
    n, degree = len(matrix), matrix.sum(axis=1)
    density = degree.sum() / (n * (n - 1))
    repeated = 0 if matrix.trace() else np.sum(matrix**2, axis=1)
    return {
        "density": density,
        "centralization": n / (n - 2) * (degree.max() / (n - 1) - density),
        "heterogeneity": np.sqrt(n * np.sum(degree**2) / degree.sum() ** 2 - 1),
        "clustering": np.mean(np.diag(matrix @ matrix @ matrix) / (degree**2 - repeated)),
    }


def mutual_rank(matrix, neighbours):
    genes = range(len(matrix))
    kept = [
        sorted((j for j in genes if j != i and matrix[i, j]), key=lambda j: -abs(matrix[i, j]))
        for i in genes
    ]
    kept = [set(partners[:count]) for partners, count in zip(kept, neighbours, strict=True)]
    return {(i, j) for i, j in combinations(genes, 2) if j in kept[i] and i in kept[j]}


def clr(matrix):
    others = np.abs(matrix[~np.eye(len(matrix), dtype=bool)]).reshape(len(matrix), -1).astype(float)
    spread = others.std(axis=1, ddof=1, keepdims=True)
    z = (np.abs(matrix) - others.mean(axis=1, keepdims=True)) / np.where(spread > 0, spread, np.inf)
    return np.hypot(z.clip(0), z.T.clip(0)) * (1 - np.eye(len(matrix)))


def aracne(matrix, sources, tolerance):
    m = np.abs(matrix)
    scores = np.zeros(m.shape)
    for i, j in combinations(range(len(m)), 2):
        if i < sources and all(
            min(m[i, k], m[j, k]) - m[i, j] <= tolerance for k in range(sources)
        ):
            scores[i, j] = m[i, j]
    return scores + scores.T


def mrnet(matrix, sources):
    m = np.abs(matrix).astype(float)
    scores = np.zeros(m.shape)
    for target in range(len(m)):
        picked, left = [], [gene for gene in range(sources) if gene != target]
        while left:
            count = max(1, len(picked))
            merits = (count * m[target, left] - m[np.ix_(picked, left)].sum(axis=0)) / count
            if merits.max() < 0:
                break
            picked.append(left.pop(merits.argmax()))
            scores[target, picked[-1]] = merits.max()
    return np.maximum(scores, scores.T)


def dcntc(matrix, theta=None, alpha=0.2, regulators=None):
    matrix = np.abs(matrix)
    pairs = matrix[np.triu_indices(len(matrix), 1)]
    if theta is None:
        edges = (np.arange(11) / 10).astype(np.float32)
        theta = edges[np.histogram(pairs, edges)[0].argmax()]
    matrix = np.where(matrix >= theta, matrix, 0)
    surviving = np.sort(pairs[(pairs >= theta) & (pairs > 0)])[::-1]
    if not len(surviving):
        return set()
    neighbours = matrix >= surviving[max(1, round(alpha * len(surviving))) - 1]
    degree = neighbours.sum(axis=1)
    centrality = zip(degree, neighbours @ degree, matrix.sum(axis=1, dtype=float), strict=True)
    order = sorted(range(len(matrix)), key=list(centrality).__getitem__, reverse=True)
    links = set()
    regulators = order if regulators is None else [gene for gene in order if gene in regulators]
    for gene in order:
        earlier = regulators[: regulators.index(gene)] if gene in regulators else regulators
        partner = max(sorted(earlier), key=lambda other: matrix[gene, other], default=gene)
        if matrix[gene, partner]:
            links.add((min(gene, partner), max(gene, partner)))
    return links
