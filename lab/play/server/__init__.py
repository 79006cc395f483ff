"""A `Visit` answers one page. It finds its table in the `Club`, which keeps tables in the `Store`."""
