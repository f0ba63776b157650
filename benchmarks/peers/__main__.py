import sys

from threadpoolctl import threadpool_limits

from benchmarks.peers import discovery, fitting, inference
from benchmarks.peers.contest import print_contests

JOBS = (
    fitting.gaussian,
    fitting.conditional_gaussian,
    inference.outcome_posterior,
    inference.means_and_variances,
    discovery.modules,
    discovery.structure,
)

with threadpool_limits(1):
    print_contests(job() for job in JOBS if job.__name__ in (sys.argv[1:] or [job.__name__]))
