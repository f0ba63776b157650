"""The words for what an edge does: SIF's relation, which Cytoscape calls the interaction."""

SIGNS = {
    **dict.fromkeys(["1", "+1", "+", "positive", "activates", "activation", "activate"], 1),
    **dict.fromkeys(["stimulates", "stimulation", "induces", "up-regulates", "upregulates"], 1),
    **dict.fromkeys(["-1", "-", "negative", "inhibits", "inhibition", "inhibit"], -1),
    **dict.fromkeys(["represses", "repression", "down-regulates", "downregulates"], -1),
    **dict.fromkeys(["0", "unknown", "?"], 0),
}
UNDIRECTED = ["pp", "interacts", "interacts-with", "binds", "in-complex-with"]

# The word that is written for each sign and direction.
_SAME_VISIT = {
    (1, True): "activates",
    (-1, True): "inhibits",
    (0, True): "regulates",
    (1, False): "rises with",
    (-1, False): "falls with",
    (0, False): "interacts with",
}
WORDS = {
    (sign, directed, lag): word + " later" * lag
    for (sign, directed), word in _SAME_VISIT.items()
    for lag in (0, 1)
}
# Each word that is read, with its sign, direction and lag.
RELATIONS = {
    **{word: (sign, True, 0) for word, sign in SIGNS.items()},
    **dict.fromkeys(UNDIRECTED, (0, False, 0)),
    "pd": (0, True, 0),
    **{word: meaning for meaning, word in WORDS.items()},
}
