import sys

from certcheck.cli import main

sys.exit(main())
