import sys

from threadlab.cli import main

sys.exit(main())
