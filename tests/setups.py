"""Command prefixes that imitate other machines."""

import sys

_WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.set_attr(pyseccomp.Attr.CTL_NNP, os.geteuid() != 0)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execvp(sys.argv[1], sys.argv[1:])
"""

# As on a kernel from before Landlock, such as Gradescope's.
WITHOUT_LANDLOCK = [sys.executable, "-c", _WITHOUT_LANDLOCK]
