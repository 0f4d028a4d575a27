"""Grade with an otter autograder zip, as `otter run` would, but in confined workers.

The trusted side is `engine`, `bundle`, `settings`, `suite`, `submission` and `proctor`.
The worker's side is `server`, `shell` and `verdicts`. `survey` has a process of its own.
"""
