"""Whether to trust a model: repeated cross-validation, other methods, and a permutation test.

`running.evaluate` makes a `result.Evaluation`. They are apart so that reading a result does not
wait for scikit-learn.
"""

REPEATS, PERMUTATIONS = 2, 29
