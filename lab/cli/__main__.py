"""`python -m lab.cli` is `knocklab`."""

from lab.cli import main

if __name__ == "__main__":
    main()
