"""How alike the modules are."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.spatial.distance import squareform


def module_tree(activities: pd.DataFrame) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Ward's tree of samples × modules, on the distance √(1 - r²).

    Gives the modules in the order of the leaves, and for each join (joins × 4 corners) its places
    along the leaves and its heights.
    """
    if activities.shape[1] < 2:
        return list(activities), np.zeros((0, 4)), np.zeros((0, 4))
    distances = np.sqrt((1 - activities.corr().fillna(0).to_numpy() ** 2).clip(0))
    tree = dendrogram(linkage(squareform(distances, checks=False), "ward"), no_plot=True)
    places = (np.array(tree["icoord"]) - 5) / 10  # SciPy puts leaves at 5, 15, 25...
    return list(activities.columns[tree["leaves"]]), places, np.array(tree["dcoord"])
