#!/usr/bin/env python
from loomworks.cli import main

if __name__ == "__main__":
    main()
