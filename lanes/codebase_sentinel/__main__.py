import sys

from lanes.step import main

sys.exit(main("codebase-sentinel"))
