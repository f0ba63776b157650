"""The engine beside its fastest peers, on one thread each, with the answers compared.

Needs the `benchmarks` extra, and R with bnlearn and WGCNA. The variables BNLEARN_RSCRIPT and
WGCNA_RSCRIPT name each one's Rscript, if it is not the one on the path.
"""
