import sys

from lanes.step import main

sys.exit(main("knowledge-distiller"))
