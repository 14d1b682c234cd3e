import sys

from pirjax.cli import main

sys.exit(main())
