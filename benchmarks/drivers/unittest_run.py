"""As a Gradescope autograder runs: the tests on the `hw.py` of the working directory."""

import os
import sys
import unittest

from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

sys.path[:0] = [os.getcwd(), sys.argv[1]]
with open("results.json", "w") as results:
    JSONTestRunner(stream=results).run(unittest.defaultTestLoader.loadTestsFromName("test_hw"))
