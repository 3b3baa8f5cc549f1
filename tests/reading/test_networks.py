"""Reading networks: edge lists and matrices, as files and in memory."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genewire as gw
from genewire.model.messages import Journal
from genewire.reading.networks import read_network

PAIRS = [("NA", "b"), ("b", "c"), ("c", "c"), ("d", "NA")]
WEIGHTS = [0.5, 0.25, 1.0, 0.0]
BIOGRID = """#BioGRID Interaction ID\tSystematic Name Interactor A\tSystematic Name Interactor B\t\
Official Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental System Type\t\
Organism ID Interactor A\tOrganism ID Interactor B\tScore
1\tY1\tY2\tA\tB\tphysical\t7\t7\t-
2\tY1\tY3\tA\tC\tgenetic\t7\t7\t3.5
3\tY1\t-\tA\tH\tphysical\t7\t9\t-
4\tY2\tY3\tB\tC\tphysical\t7\t7\t-
"""


@pytest.fixture
def read(tmp_path):
    def read(text, name="network.txt", known=()):
        (tmp_path / name).write_text(text)
        return read_network(tmp_path / name, Journal(), known)

    return read


def pairs(network):
    return list(zip(network.edges["source"], network.edges["target"], strict=True))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{0}\t{1}\t{2}"),
        ("", "{0} {1} {2}"),
        ("", "{0};{1};{3}"),
        ("Gene1,Gene2,Score\n", "{0},{1},{2}"),
        ("My network\n\nTF,target,importance\n", "{0},{1},{2}"),
        ("one,other,pcor\n", "{0},{1},{2}"),
        ("weight\ttarget\tsource\n", "{2}\t{1}\t{0}"),
        ('"","V1","V2","V3"\n', '"7","{0}","{1}",{2}'),
        ('"from" "to" "weight"\n', '"7" "{0}" "{1}" {2}'),
        ("protein1 protein2 fusion combined_score\n", "{0} {1} 0 {4}"),
    ],
)
def test_weighted_lists(read, header, row):
    cells = [
        (*p, w, str(w).replace(".", ","), int(w * 1000))
        for p, w in zip(PAIRS, WEIGHTS, strict=True)
    ]
    network = read(header + "\n".join(row.format(*each) for each in cells))
    assert (pairs(network), network.edges["weight"].tolist()) == (PAIRS, WEIGHTS)
    assert network.rows is None


@pytest.mark.parametrize(
    ("header", "row", "name"),
    [
        ("", "{0};{1}", "n.csv"),
        ("", "{0}\t{1}\t+", "n.tsv"),
        ("Protein A,Protein B\n", "{0},{1}", "n.csv"),
        ("TF,gene\n", "{0},{1}", "n.csv"),
        ("source,target,pubmed,year\n", "{0},{1},123,2001", "n.csv"),
        ("", "{0} pp {1}", "n.sif"),
    ],
)
def test_unweighted_lists(read, header, row, name):
    network = read(header + "\n".join(row.format(*pair) for pair in PAIRS), name)
    assert pairs(network) == PAIRS
    assert set(network.edges["weight"]) == {1}


def test_numbers_as_names(read):
    assert pairs(read("7157\t1\t0.5\n7157\t672\t0.1\n1\t672\t1")) == [
        ("7157", "1"), ("7157", "672"), ("1", "672"),
    ]  # fmt: skip


def test_genes_named_like_a_header(read):
    assert pairs(read("gene1,gene2\ngene2,gene3")) == [("gene1", "gene2"), ("gene2", "gene3")]


def test_own_edges_in_a_file_and_in_memory(table, tmp_path):
    edges = gw.infer(table, method="symmetric-n", output=tmp_path / "edges.tsv").edges
    for source in (edges, tmp_path / "edges.tsv"):
        found = read_network(source, Journal()).edges
        pd.testing.assert_frame_equal(found, edges[found.columns], check_dtype=False)
        assert found.shape[1] == 5


def test_biogrid(read):
    assert pairs(read(BIOGRID)) == [("A", "B"), ("B", "C")]
    assert pairs(read(BIOGRID, known=["y1"])) == [("Y1", "Y2"), ("Y2", "Y3")]


@pytest.mark.parametrize("names", [["a", "b", "c", "d"], ["10", "20", "30", "40"]])
def test_matrices(read, names):
    values = np.array([[0, 0.5, 0, 0], [0.25, 1, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0]])
    frame = pd.DataFrame(values, names, names)
    texts = [frame.to_csv(), frame.to_csv(index_label=False), frame.to_csv(sep=";", decimal=",")]
    frames = [frame, frame.reset_index(), frame.reset_index(drop=True)]
    for network in [*map(read, texts), *(read_network(f, Journal()) for f in frames)]:
        assert pairs(network) == [(names[i], names[j]) for i, j in np.argwhere(values)]
        assert network.edges["weight"].tolist() == [0.5, 0.25, 1, 1]
        assert network.genes.tolist() == network.rows.tolist() == names
    bare = [read_network(m, Journal()) for m in (values, sparse.csr_array(values))]
    for network in [*bare, read(frame.to_csv(header=False, index=False))]:
        assert pairs(network) == [("G1", "G2"), ("G2", "G1"), ("G2", "G2"), ("G4", "G1")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\nb\nc", "found no edges"),
        ("source,target\n", "found no edges"),
        ("a,b,1\nb,c,high\nc,d,1\nd,e,1", "line 2: 'high' is not a number"),
        ("a,b,1\nb,c,\nc,d,1", "line 2: the weight is missing"),
        ("a,b\nb,\nc,d", "line 2: a gene is missing"),
        ("0.1,0.2,0.3\n0.4,0.5,0.6", "must be square"),
        (",a,b,c\na,0,1,0\na,1,0,0\nc,0,0,0", "a occurs twice"),
    ],
)
def test_mistakes(read, text, message):
    with pytest.raises(gw.GenewireError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("name", "edges", "genes", "sources"),
    [
        ("ppi/yeast_collins2007.tsv", 9070, 1622, None),
        ("dream4/size100/insilico_size100_1_goldstandard.tsv", 9900, 100, None),
        ("sos/SOS_golden.txt", 48, 9, 9),
    ],
)
def test_public_networks(data, name, edges, genes, sources):
    network = read_network(data / name, Journal())
    assert (len(network.edges), len(network.genes)) == (edges, genes)
    assert sources == (None if network.rows is None else len(network.rows))
