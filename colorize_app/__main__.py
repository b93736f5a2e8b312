import sys

from colorize_app.cli import main

sys.exit(main())
