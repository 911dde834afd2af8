"""Prints the topics that latent semantic analysis finds in the output of `dumpmill terms`.

    dumpmill terms dump.xml.bz2 -o terms --vocab 20000 --max-df 0.2
    python examples/topics.py terms 10

It needs scikit-learn, pandas and pyarrow.
"""

import sys
from pathlib import Path

import pandas as pd
from scipy.sparse import load_npz
from sklearn.decomposition import TruncatedSVD


def print_topics(folder: Path, count: int) -> None:
    tfidf = load_npz(folder / "tfidf.npz")
    # "null" and "nan" are terms like any other.
    terms = pd.read_csv(folder / "vocabulary.tsv", sep="\t", keep_default_na=False)["term"]
    titles = pd.read_parquet(folder / "documents.parquet")["title"]

    svd = TruncatedSVD(min(count, min(tfidf.shape) - 1), random_state=0)
    documents = svd.fit_transform(tfidf)
    for topic, weights in enumerate(svd.components_):
        print(f"{topic + 1:>2}.", " ".join(terms[(-weights).argsort()[:8]]))
        print("   ", " | ".join(titles[(-documents[:, topic]).argsort()[:3]]))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    print_topics(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) == 3 else 10)
