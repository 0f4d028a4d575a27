"""Otter's fastest way without Docker: import it once, and grade through its API."""

import json
import sys
from pathlib import Path

from otter.api import grade_submission

archive, *notebooks = sys.argv[1:]
scores = {Path(n).parent.name: grade_submission(n, archive, quiet=True).total for n in notebooks}
print(json.dumps(scores))
