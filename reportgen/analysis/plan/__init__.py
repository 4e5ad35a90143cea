"""What one analysis will compute, decided from the options and the table before anything is measured."""
