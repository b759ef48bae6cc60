import sys

from pydfs.cli import main

sys.exit(main())
