import sys

from lanes.runner.step import main

sys.exit(main("action-items"))
