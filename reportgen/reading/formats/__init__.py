"""From bytes to cells: delimited text, workbooks, Parquet, JSON and Python objects, each as a sheet."""
